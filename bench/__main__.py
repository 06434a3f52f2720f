import argparse
import importlib

from bench import BENCH


def main() -> None:
    names = sorted(path.parent.name.replace("_", "-") for path in BENCH.glob("*/benchmark.py"))
    parser = argparse.ArgumentParser(
        prog="./run bench", description="Checks answers, times whole processes, prints Markdown."
    )
    parser.add_argument("name", nargs="?", choices=names, help="default: all of them")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="see NAME --help")
    arguments = parser.parse_args()
    # The audit benchmark ends with the S3 one.
    for name in [arguments.name] if arguments.name else sorted(set(names) - {"s3"}):
        importlib.import_module(f"bench.{name.replace('-', '_')}.benchmark").main(arguments.options)


if __name__ == "__main__":
    main()

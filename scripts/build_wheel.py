"""Builds a wheel that carries its shared libraries, and so needs no conda. See ./run wheel.

`auditwheel repair` would not do: it never bundles libstdc++, of which we need a newer one than
systems have, and it puts a Python script in the place of the command.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from bundled_libraries import Bundle, own_folders_of
from bundled_licences import write_licences

PROJECT = Path(__file__).resolve().parent.parent
LIBRARIES = "finetooth.libs"


def run_module(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def only(folder: Path, pattern: str) -> Path:
    (match,) = folder.glob(pattern)
    return match


def build_wheel(python: str, output: Path, scratch: Path) -> None:
    prefix = Path(os.environ["CONDA_PREFIX"])
    run_module("pip", "--python", python, "wheel", "--no-deps", "--wheel-dir", scratch, PROJECT)
    run_module("wheel", "unpack", "--dest", scratch / "unpacked", only(scratch, "*.whl"))
    tree = only(scratch, "unpacked/*")

    bundle = Bundle(prefix, tree / LIBRARIES)
    for module in tree.glob("finetooth/*.so"):
        bundle.serve(module, [f"../{LIBRARIES}"])
    command = only(tree, "*.data/scripts/finetooth")
    bundle.serve(command, own_folders_of(command))
    write_licences(prefix, bundle.sources, only(tree, "*.dist-info") / "licenses/bundled")

    description = only(tree, "*.dist-info/WHEEL")
    tag = f"-manylinux_2_{bundle.glibc_minor}_{platform.machine()}"
    description.write_text(description.read_text().replace(f"-linux_{platform.machine()}", tag))
    output.mkdir(parents=True, exist_ok=True)
    run_module("wheel", "pack", "--dest-dir", output, tree)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter to build for")
    parser.add_argument("output", type=Path, help="the folder for the wheel")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            build_wheel(arguments.python, arguments.output, Path(scratch))
        except subprocess.CalledProcessError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()

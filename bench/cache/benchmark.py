"""The command line of `./run bench cache`."""

import argparse
import filecmp
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from bench import BUILD
from bench.audit.shapes import SPEED_SHAPES, Shape
from bench.measure import run_once
from bench.report import print_setting, print_table, say

SHAPES = {shape.name: shape for shape in SPEED_SHAPES if shape.files >= 100}
ROUNDS = 3
# Results of files that changed more recently are not stored, which would flatter the second run.
SETTLE_SECONDS = 2.1


def point(links: dict[Path, Path]) -> None:
    for link, target in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(target)


def time_shape(shape: Shape, scratch: Path) -> list[str]:
    """The data set is a folder of links, so that files can change without copying the rest."""
    source, data, cache = shape.folder(), scratch / "data", scratch / "audit.cache"
    originals = {
        data / path.relative_to(source): path for path in sorted(source.rglob("*.parquet"))
    }
    changed = {link: scratch / link.name for link in list(originals)[::100]}
    for link, path in changed.items():
        pq.write_table(pq.ParquetFile(originals[link]).read().slice(1), path)
    point(originals)
    shape.warm_page_cache()
    time.sleep(SETTLE_SECONDS)

    def audit(report: str, *options: str | Path, reading: int | None = None) -> float:
        command = ["finetooth", "audit", data, "--fail-on", "never", "-o", scratch / report]
        timing, summary = run_once([*map(str, command), *options])
        if reading is not None and f" reused, {reading:,} read" not in summary:
            raise SystemExit(f"bench: finetooth should have read {reading:,} files:\n{summary}")
        return timing.seconds

    rounds = []
    for _ in range(ROUNDS):
        cache.unlink(missing_ok=True)
        point({link: originals[link] for link in changed})
        first = audit("first.csv", "--cache", cache, reading=len(originals))
        point(changed)
        second = audit("second.csv", "--cache", cache, reading=len(changed))
        rounds.append((audit("plain.csv"), first, second))
        if not filecmp.cmp(scratch / "second.csv", scratch / "plain.csv", shallow=False):
            raise SystemExit(f"bench: the cache changes the report of {shape.label()}")
    plain, first, second = map(min, zip(*rounds, strict=True))
    say(f"{shape.name}: {first:.2f} s, then {second:.2f} s")
    return [
        shape.label(),
        *(f"{seconds:.2f}" for seconds in (plain, first, second)),
        f"{second / first:.0%}",
        f"{cache.stat().st_size / 1e6:,.0f}",
        f"{sum(path.stat().st_size for path in originals.values()) / 1e6:,.0f}",
    ]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="./run bench cache")
    parser.add_argument("--case", nargs="+", choices=SHAPES, default=list(SHAPES))
    rows = []
    for name in parser.parse_args(arguments).case:
        with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
            rows.append(time_shape(SHAPES[name], Path(scratch)))
    print("## Cache\n")
    print_setting({})
    print_table(
        ["Data", "No cache", "First run", "1% changed", "Of the first", "Cache MB", "Data MB"], rows
    )

"""Time and memory at two sizes, so that whatever grows faster than its input shows."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.audit import events
from bench.audit.shapes import Shape
from bench.audit_width import tables
from bench.measure import Timing, measure
from bench.report import print_table, say

FACTOR = 10
# Arrow's own copy of the schema cannot nest deeper than 64.
DEEP = {"store_schema": False}

# What grows, how many of it the smaller input has, and the input with any number.
CASES: dict[str, tuple[int, Callable[[str, int], Shape]]] = {
    "columns": (2000, lambda name, n: Shape(name, "", 8, 50, tables.features(n))),
    "row groups": (1000, lambda name, n: Shape(name, "", 2, 50 * n, row_group_rows=50)),
    "files": (1000, lambda name, n: Shape(name, "", n, 50)),
    "schemas": (200, lambda name, n: Shape(name, "", n, 50, tables.own_column)),
    "levels": (20, lambda name, n: Shape(name, "", 2, 500_000, tables.nested(n), writer=DEEP)),
    "rows": (1_000_000, lambda name, n: Shape(name, "", 1, n, events.unique_strings)),
}


def time_size(what: str, count: int) -> Timing:
    shape = CASES[what][1](f"growth-{what.replace(' ', '-')}-{count}", count)
    shape.warm_page_cache()

    def check(summary: str) -> None:
        if f"{shape.files * shape.rows_per_file:,} rows" not in summary:
            raise SystemExit(f"bench: the summary does not count the rows of {shape.name}")

    with tempfile.TemporaryDirectory() as scratch:
        # A row for each file and column: the other form has a cell for a column that a file lacks.
        outputs: list[str | Path] = ["--long", "-o", Path(scratch, "report.csv")]
        command = ["finetooth", "audit", str(shape.folder()), "--fail-on", "never"]
        timing = measure([*command, *outputs], check, runs=3, budget_seconds=1)
    say(f"{count:,} {what}: {timing.time_text()}")
    return timing


def print_growth() -> None:
    rows = []
    for what, (count, _) in CASES.items():
        small, large = time_size(what, count), time_size(what, FACTOR * count)
        rows.append(
            [
                f"{count:,} to {FACTOR * count:,} {what}",
                f"{small.time_text(3)} to {large.time_text(3)}",
                f"{large.seconds / small.seconds:.1f}x",
                f"{small.memory_text()} to {large.memory_text()}",
            ]
        )
    print_table([f"{FACTOR} times the input", "Seconds", "Growth", "Peak MB"], rows)

"""Each format and form of the report, beside the time of only reading the pages."""

import csv
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from bench.audit import speed
from bench.audit.shapes import FILES_PER_FOLDER, SPEED_SHAPES, Shape
from bench.measure import measure
from bench.report import print_table, say

COLUMNS = 8
(MANY,) = (shape for shape in SPEED_SHAPES if shape.name == "tiny")

ROW_COUNTERS: dict[str, Callable[[Path], int]] = {
    "csv": lambda path: len(list(csv.DictReader(path.read_text().splitlines()))),
    "json": lambda path: len(json.loads(path.read_text())),
    "jsonl": lambda path: len(path.read_text().splitlines()),
    "parquet": lambda path: int(pq.read_metadata(path).num_rows),
}
FORMS = {"": [], "--long": ["--long"], "--by partition": ["--by", "partition"]}


def check(shape: Shape, form: str, report: Path, summary: str) -> None:
    rows = {
        "": shape.files,
        "--long": shape.files * COLUMNS,
        "--by partition": -(-shape.files // FILES_PER_FOLDER),
    }
    count_rows = ROW_COUNTERS.get(report.suffix[1:])
    if count_rows and (found := count_rows(report)) != rows[form]:
        raise SystemExit(f"bench: {report.name} {form} has {found} rows, not {rows[form]}")
    if report.suffix == ".html" and "</html>" not in report.read_text():
        raise SystemExit("bench: the page is not whole")
    if f"{shape.files * shape.rows_per_file:,} rows" not in summary:
        raise SystemExit(f"bench: the summary does not count the rows of {shape.label()}")


def time_output(shape: Shape, format_name: str, form: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, f"report.{format_name}")
        output = [] if format_name == "terminal" else ["-o", str(report)]
        command = ["finetooth", "audit", str(shape.folder()), "--fail-on", "never"]
        timing = measure(
            [*command, *FORMS[form], *output], partial(check, shape, form, report), runs=2
        )
    say(f"{shape.name}, {format_name} {form}: {timing.time_text()}")
    return timing.seconds


def print_outputs(size: str) -> None:
    shape = MANY if size == "large" else MANY.sample()
    shape.warm_page_cache()
    rows = [
        [name, *(f"{time_output(shape, name, form):.3f}" for form in FORMS)]
        for name in ["terminal", *ROW_COUNTERS, "html"]
    ]
    floor = speed.time_floor(shape, "full")
    print(f"Seconds for {shape.label()}. The floor is {floor.time_text(3)}.\n")
    print_table(["Output", *(f"`{form}`" if form else "A row a file" for form in FORMS)], rows)

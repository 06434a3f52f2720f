"""Each check takes the size, what a run printed and the file that it may have written."""

import json
from collections.abc import Callable
from pathlib import Path

import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from bench.log_width import inputs
from bench.log_width.inputs import SIZES
from bench.logs.answers import MOST_CONTINUATION_LINES, pairs_in, require

Check = Callable[[str, str, Path], None]
Answer = Callable[[str], int]


def nothing(_size: str, _printed: str, _output: Path) -> None:
    """For a floor, which has no answer."""


def errors(size: str) -> int:
    return inputs.groups("level", size)["error"]


def groups(by: str) -> Check:
    def check(size: str, printed: str, _output: Path) -> None:
        right = inputs.groups(by, size)
        if by == "path":
            right = dict(sorted(right.items(), key=lambda item: (-item[1], item[0]))[:20])
        # Peers leave levels in capitals, and minutes as they were written.
        found = {str(value).lower(): count for value, count in pairs_in(printed)}
        if by == "minute":
            found = {f"{time[:10]}T{time[11:16]}": count for time, count in found.items()}
        require(found == right, f"the lines by {by}")

    return check


def lustre_pids(size: str, printed: str, _output: Path) -> None:
    found = {str(value): count for value, count in pairs_in(printed)}
    off = sum(abs(found.get(pid, 0) - count) for pid, count in inputs.lustre_pids(size).items())
    require(off <= MOST_CONTINUATION_LINES, "the lines by pid")


def words(name: str) -> Check:
    def check(size: str, printed: str, _output: Path) -> None:
        require(pairs_in(printed) == inputs.words(name, size), f"the words of {name}")

    return check


def matched(right: Answer) -> Check:
    def check(size: str, printed: str, _output: Path) -> None:
        value = json.loads(printed)
        found = value if isinstance(value, int) else value[0]["matched"]
        require(found == right(size), "the number of matches")

    return check


def shown(size: str, printed: str, _output: Path) -> None:
    require(printed.count("\n") == printed.count(" ERROR ") == errors(size), "the lines shown")


def in_order(size: str, printed: str, output: Path) -> None:
    times = [
        line[:23] for line in (output.read_text() if output.exists() else printed).splitlines()
    ]
    require(len(times) == SIZES[size] and times == sorted(times), "the lines in order of time")


def templates(size: str, printed: str, _output: Path) -> None:
    lines = sum(row["count"] for row in json.loads(printed))
    require(lines == SIZES[size], "the lines of all templates")


def summary(size: str, printed: str, _output: Path) -> None:
    levels = {row["name"]: row["count"] for row in json.loads(printed) if row["section"] == "level"}
    require(levels == inputs.groups("level", size), "the levels of the summary")


def table_in(output: Path) -> pyarrow.Table:
    if output.suffix == ".parquet":
        return pyarrow.parquet.read_table(output).flatten()
    if output.suffix == ".csv":
        return pyarrow.csv.read_csv(output)
    if output.suffix == ".jsonl":
        return pyarrow.json.read_json(output).flatten()
    # pyarrow reads no array of objects, but does read them one after another.
    objects = output.read_bytes().strip()[1:-1].replace(b"},{", b"}\n{").replace(b"},\n", b"}\n")
    return pyarrow.json.read_json(pyarrow.BufferReader(objects))


def rows(by: str, *names: str) -> Check:
    """The first of these columns that the output has, or `number`, holds each event's value."""

    def check(size: str, _printed: str, output: Path) -> None:
        table = table_in(output)
        right = inputs.lustre_pids(size) if by == "lustre" else inputs.groups(by, size)
        name = next(name for name in (*names, by, "number") if name in table.column_names)
        found = {
            str(each["values"]): each["counts"] for each in table[name].value_counts().tolist()
        }
        off = sum(abs(found.get(value, 0) - count) for value, count in right.items())
        require(off <= (MOST_CONTINUATION_LINES if by == "lustre" else 0), f"the column {name}")

    return check

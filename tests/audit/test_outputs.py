"""Each output format, read back."""

import csv
import io
import math
import os
import re
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.audit import audit_exactly, write
from support.command import finetooth, json_rows, strict_json
from support.terminal import shown_by

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def data(tmp_path):
    columns = {
        "id": [2**63 - 1, 2**63 - 2, None],
        "price": [0.1, math.inf, math.nan],
        "amount": [Decimal("1.50"), Decimal("-2.25"), None],
        "at": [NOON, NOON, None],
        "note": ['a,"b"\nc', "é\t\\", None],
        "flag": [True, False, None],
    }
    write(tmp_path / "data" / "a.parquet", columns)
    write(tmp_path / "data" / "b.parquet", pa.table(columns).slice(2))
    return tmp_path / "data"


def printed(data, *options):
    return finetooth("audit", data, "--fail-on", "never", *options).stdout


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_json_lines_are_the_rows_of_the_json(data):
    lines = printed(data, "--format", "jsonl").splitlines()
    assert list(map(strict_json, lines)) == list(audit_exactly(data).values())


def test_csv_has_the_values_of_the_json(data):
    rows = csv_rows(printed(data, "--format", "csv"))
    for row, expected in zip(rows, audit_exactly(data).values(), strict=True):
        assert list(row) == list(expected)
        for field, value in expected.items():
            if isinstance(value, bool | int | float):
                assert strict_json(row[field]) == value
            else:
                assert row[field] == (value or "")


def test_parquet_keeps_the_types(data, tmp_path):
    printed(data, "-o", tmp_path / "report.parquet")
    first, second = pq.read_table(tmp_path / "report.parquet").to_pylist()
    assert list(first) == list(audit_exactly(data)["a.parquet"])
    expected = {
        "file": str(data / "a.parquet"),
        "rows": 3,
        "id.max": 2**63 - 1,
        "id.sum": 2**64 - 3,
        "price.min": 0.1,
        "price.sum": math.inf,
        "amount.sum": Decimal("-0.75"),
        "at.min": NOON,
        "note.max": "é\t\\",
        "flag.max": True,
    }
    assert {field: first[field] for field in expected} == expected
    assert (second["id.null_rate"], second["id.max"]) == (1.0, None)


def test_files_hold_what_stdout_would(data, tmp_path):
    formats = ("csv", "json", "jsonl")
    summary = printed(data, *(f"-o{tmp_path}/report.{ending}" for ending in formats))
    assert "2 files" in summary
    for ending in formats:
        written = (tmp_path / f"report.{ending}").read_bytes().decode()
        assert written == printed(data, "--format", ending)
    assert len(list(tmp_path.iterdir())) == 1 + len(formats)


def test_a_report_inside_the_data_is_not_audited_next_time(data):
    before = printed(data, "--format", "csv", "-o", data / "report.parquet")
    assert printed(data, "--format", "csv") == before
    assert printed(data, "--format", "csv", "-o", data / "report.parquet") == before


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "'x"])
def test_csv_defuses_text_that_a_spreadsheet_would_run(tmp_path, text):
    write(tmp_path / "a.parquet", {"x": [text], text: [1]})
    (row,) = csv_rows(printed(tmp_path, "--format", "csv"))
    assert row["x.max"] == f"'{text}"
    assert row[f"'{text}.max"] == "1"
    assert json_rows("audit", tmp_path)[0]["x.max"] == text


def test_csv_leaves_numbers_alone(tmp_path):
    write(
        tmp_path / "a.parquet", {"i": [-1], "f": [-0.5], "d": [Decimal("-1.5")], "e": [-math.inf]}
    )
    (row,) = csv_rows(printed(tmp_path, "--format", "csv"))
    assert [row[f"{column}.sum"] for column in "ifde"] == ["-1", "-0.5", "-1.5", "-Infinity"]


def test_csv_tells_empty_text_from_a_missing_value(tmp_path):
    write(tmp_path / "a.parquet", {"empty": [""], "missing": pa.nulls(1, pa.string())})
    header, line = printed(tmp_path, "--format", "csv").splitlines()
    raw = dict(zip(header.split(","), line.split(","), strict=True))
    assert (raw["empty.max"], raw["missing.max"]) == ('""', "")


def test_colour_is_only_for_a_terminal_that_wants_it(data):
    command = "audit", data, "--fail-on", "never"
    coloured = shown_by(*command, env={"NO_COLOR": ""})
    assert "\x1b[32m2 ok" in coloured
    assert shown_by(*command, env={"NO_COLOR": "1"}) == re.sub(r"\x1b\[\d+m", "", coloured)
    assert "\x1b" not in finetooth(*command, env={"NO_COLOR": ""}).stdout


def test_control_characters_in_data_never_reach_the_terminal(tmp_path):
    clear_screen = "\x1b[2J"
    write(tmp_path / f"a{clear_screen}.parquet", {f"x{clear_screen}": [clear_screen]})
    (tmp_path / f"b{clear_screen}.parquet").touch()
    done = finetooth("audit", tmp_path, status=1)
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize("command", [["audit"], ["logs", "count"]])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_output_is_an_input_by_any_link(tmp_path, command, link):
    data = write(tmp_path / "a.parquet", {"id": [1]})
    link(data, tmp_path / "b.parquet")
    done = finetooth(*command, data, "-o", tmp_path / "b.parquet", status=2)
    assert "one of the inputs" in done.stderr

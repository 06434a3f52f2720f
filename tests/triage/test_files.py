"""Findings about schemas, whole files and partitions."""

import hashlib
from datetime import date
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from support.audit import write
from support.parquet_editor import Footer, edited_footer

from triage.sets import daily, day, events, findings, found, name, summary


def test_the_example_has_its_four_faults_and_no_other(project, tmp_path):
    (tmp_path / "events").symlink_to(project / "examples/events")
    rows = findings(tmp_path / "events")
    assert [(row["partition"], row["column_name"], row["kind"]) for row in rows] == [
        *[("date=2025-03-11", "user_id", "null_spike")] * 3,
        *[("date=2025-03-18", "ts", "timestamp_unit")] * 3,
        ("date=2025-03-24", None, "writer_change"),
        ("date=2025-03-27", None, "unreadable"),
    ]
    text = summary(tmp_path / "events", status=1)
    assert text.index("ts: 3 files in date=2025-03-18") < text.index("writer_change")
    assert len(text.splitlines()) < 35


@pytest.mark.parametrize(
    ("change", "column", "severity"),
    [
        (lambda columns: columns.pop("amount"), "amount", "error"),
        (lambda columns: columns.update(Amount=columns.pop("amount")), "amount", "error"),
        (lambda columns: columns.update(total=columns.pop("amount")), "amount", "error"),
        (
            lambda columns: columns.update(amount=(columns["amount"] * 100).astype(int)),
            "amount",
            "error",
        ),
        (lambda columns: columns.update(debug=columns["id"]), "debug", "warning"),
        (
            lambda columns: columns.update(ts=columns["ts"].cast(pa.timestamp("us"))),
            "ts",
            "warning",
        ),
    ],
)
@pytest.mark.parametrize("bad", [[7], range(3, 9), range(11, 17)])
def test_schema_drift(tmp_path, change, column, severity, bad):
    expected = [(name(number), column, "schema_drift", severity) for number in bad]
    assert found(daily(tmp_path, 20, change, bad)) == expected


@pytest.mark.parametrize(
    ("first", "second", "severities"),
    [
        (pa.nulls(1), pa.array([1.5]), []),
        (pa.nulls(1), pa.array([[1]]), []),
        (pa.array([1], pa.int32()), pa.array([1]), ["warning"]),
        (
            pa.array([Decimal(1)], pa.decimal128(4, 2)),
            pa.array([Decimal(1)], pa.decimal128(6, 2)),
            ["warning"],
        ),
        (pa.array([1], pa.uint64()), pa.array([1]), ["error"]),
        (pa.array(["1"]), pa.array([1]), ["error"]),
    ],
)
def test_two_types_for_one_column(tmp_path, first, second, severities):
    write(tmp_path / "a.parquet", {"id": [1], "x": first})
    write(tmp_path / "b.parquet", {"id": [2], "x": second})
    assert [row["severity"] for row in findings(tmp_path)] == severities


def test_column_order_and_required_columns_are_no_finding(tmp_path):
    write(tmp_path / "a.parquet", {"x": [1], "y": [2]})
    schema = pa.schema([pa.field("y", pa.int64(), nullable=False), pa.field("x", pa.int64())])
    write(tmp_path / "b.parquet", pa.table([[3], [4]], schema=schema))
    assert found(tmp_path) == []


def test_an_added_column_is_a_note_until_a_later_file_lacks_it(tmp_path):
    daily(tmp_path, 20, lambda columns: columns.pop("country"), [*range(12), 16])
    assert found(tmp_path) == [(name(16), "country", "schema_drift", "error")]
    assert summary(tmp_path).count(f"country was added from dt={day(12)} on") == 1


def test_tables_side_by_side_are_not_compared(tmp_path):
    daily(tmp_path / "events", 6)
    for number in range(3):
        write(tmp_path / f"stock/{number}.parquet", {"sku": [number], "count": [1]})
    assert found(tmp_path) == []


def nested_rows():
    random = np.random.default_rng(1)
    lists = [
        [None if n == 1 else n for n in range(row % 4)] if row % 7 else None for row in range(9000)
    ]
    return pa.table(
        {"x": random.integers(0, 50, 9000), "s": random.choice(["a", "b"], 9000), "l": lists}
    )


def test_a_copy_is_found_in_any_order_and_encoding(tmp_path):
    table = nested_rows()
    write(tmp_path / "a.parquet", table)
    shuffled = table.take(np.random.default_rng(2).permutation(9000)).select(["l", "s", "x"])
    write(tmp_path / "b.parquet", shuffled, row_group_size=700, use_dictionary=False)
    (finding,) = findings(tmp_path)
    assert (finding["file"], finding["kind"]) == ("b.parquet", "duplicate_file")
    assert finding["related_file"] == str(tmp_path / "a.parquet")
    assert found(tmp_path, "--columns", "x,s") == []


@pytest.mark.parametrize("column", ["x", "l"])
def test_equal_columns_paired_into_other_rows_are_no_copy(tmp_path, column):
    table = nested_rows()
    write(tmp_path / "a.parquet", table)
    turned = table[column].take(np.roll(np.arange(9000), 1))
    write(
        tmp_path / "b.parquet", table.set_column(table.column_names.index(column), column, turned)
    )
    assert found(tmp_path) == []


def test_trivial_files_and_unchanged_snapshots_are_no_copies(tmp_path):
    for number in range(12):
        write(tmp_path / f"tiny/{number}.parquet", {"x": [1, 2, 3]})
        write(tmp_path / "snapshots" / name(number), {"x": np.arange(100 + number // 3)})
    assert found(tmp_path / "tiny") == found(tmp_path / "snapshots") == []


def test_retries_within_one_day_are_no_snapshots(tmp_path):
    for part in range(8):
        write(tmp_path / f"dt={day(0)}/part-{part}.parquet", {"x": np.arange(50) + part // 2})
    assert [row[2] for row in found(tmp_path)] == ["duplicate_file"] * 4


def test_an_empty_file(tmp_path):
    daily(tmp_path, 8, rows=lambda number: 0 if number == 3 else 400)
    assert found(tmp_path) == [(name(3), None, "row_count", "warning")]


@pytest.mark.parametrize("factor", [0.15, 6])
def test_a_day_is_sized_against_its_weekday_and_neighbours(tmp_path, factor):
    def rows(number):
        weekend = 0.15 if day(number).weekday() >= 5 else 1
        return int(300 * 1.03**number * weekend * {23: factor, 41: 0.05}.get(number, 1))

    assert found(daily(tmp_path, 42, rows=rows)) == [(name(23), None, "row_count", "warning")]


@pytest.mark.parametrize(
    ("path", "partition"),
    [
        ("dt={:%Y-%m-%d}/a.parquet", "dt=2025-03-09"),
        ("dt={:%Y%m%d}/a.parquet", "dt=20250309"),
        ("year={0.year}/month={0.month}/day={0.day}/a.parquet", "year=2025/month=3/day=9"),
        ("{:%Y/%m/%d}/a.parquet", "09"),
        ("events_{:%Y_%m_%d}.parquet", "2025-03-09"),
    ],
)
def test_a_gap_is_named_as_the_layout_would(tmp_path, path, partition):
    daily(tmp_path, 12, lambda _: False, [6], path)
    assert found(tmp_path) == [(partition, None, "missing_partition", "warning")]
    assert findings(tmp_path)[0]["file"] is None


def test_a_gap_in_one_region_and_a_gap_in_all(tmp_path):
    for seed, region in enumerate("abc"):
        for number in set(range(30)) - {4} - ({9} if region == "b" else set()):
            write(tmp_path / f"region={region}" / name(number), events(number, 50, seed))
    assert [row["partition"] for row in findings(tmp_path)] == [
        f"dt={day(4)}",
        f"region=b/dt={day(9)}",
    ]


@pytest.mark.parametrize(
    "dates",
    [
        [day(number) for number in range(30) if day(number).weekday() < 5],
        [day(7 * number) for number in range(8)],
        [date(2024, month, 1) for month in range(1, 13)],
        [day(number) for number in (0, 1, 5, 6, 7, 13, 15, 22, 23, 31)],
        [date(1970, 1, 1), *map(day, range(10))],
    ],
)
def test_other_rhythms_have_no_gaps(tmp_path, dates):
    for each in dates:
        write(tmp_path / f"dt={each}/a.parquet", {"x": [1]})
    assert found(tmp_path) == []


@pytest.mark.parametrize(
    ("writer", "days", "is_stray"),
    [
        ("DuckDB version v1.1.0", [8], True),
        ("DuckDB version v1.1.0", [19], True),
        ("parquet-cpp-arrow version 9.0.0", [8, 9], True),
        ("parquet-cpp-arrow version 99.0.0", [18, 19], False),
        ("parquet-mr version 1.13.1", range(7), False),
    ],
)
def test_a_stray_writer_is_a_finding_but_an_upgrade_is_not(tmp_path, writer, days, is_stray):
    daily(tmp_path)
    for number in days:
        with edited_footer(tmp_path / name(number)) as footer:
            footer[Footer.CREATED_BY] = writer.encode()
    assert found(tmp_path) == [
        (name(n), None, "writer_change", "warning") for n in days if is_stray
    ]


@pytest.mark.parametrize(
    ("older", "has_times", "severity"),
    [(range(10), False, "warning"), ([4], False, "error"), (range(5, 25, 3), True, "error")],
)
def test_a_column_that_some_files_with_random_names_lack(tmp_path, older, has_times, severity):
    """Without times it may have been added, unless one file alone lacks it."""
    names = [hashlib.sha256(bytes([number])).hexdigest() + ".parquet" for number in range(30)]
    for number, file in enumerate(names):
        columns = events(number)
        if number in older:
            del columns["amount"]
        if not has_times:
            del columns["ts"]
        write(tmp_path / "data" / file, columns)
    expected = [(names[number], "amount", "schema_drift", severity) for number in older]
    assert found(tmp_path / "data") == sorted(expected)


def test_a_file_that_spans_the_time_when_a_column_was_added(tmp_path):
    for number in range(16):
        added = {"score": range(400)} if number >= 5 and number != 12 else {}
        write(tmp_path / f"data/customer=big/part-{number}.parquet", events(number) | added)
    whole_history = pa.concat_tables(pa.table(events(n, 25, seed=1)) for n in range(16))
    write(tmp_path / "data/customer=small/part-0.parquet", whole_history)
    assert [row for row in found(tmp_path / "data") if row[2] == "schema_drift"] == [
        ("customer=big/part-12.parquet", "score", "schema_drift", "error"),
        ("customer=small/part-0.parquet", "score", "schema_drift", "warning"),
    ]

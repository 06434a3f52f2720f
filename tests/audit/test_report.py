"""Which rows and fields the report has."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.audit import assert_exact, audit, audit_exactly, metrics_of, write
from support.command import finetooth, json_rows
from support.oracle import METRICS
from support.parquet_editor import Chunk, Statistics, edited_footer, first_chunk

EVENTS = {"user_id": [1, 2, 2, None], "revenue": [1.5, None, 2.0, 4.0], "page": list("abca")}


def metric_fields(row):
    return {field for field in row if field.rpartition(".")[2] in METRICS}


def test_one_row_per_file_in_order(tmp_path):
    names = [
        "b/2.parquet",
        "a/10.PARQUET",
        "a/9.pq",
        "a/x.parq",
        "c/000000_0",
        "d.pqt",
        "é +%3A.parquet",
    ]
    paths = [write(tmp_path / name, EVENTS) for name in names]
    rows = json_rows("audit", tmp_path, "--fail-on", "never")
    assert [row["file"] for row in rows] == sorted(map(str, paths))
    for row in rows:
        assert_exact(row)
        assert row["writer"] == pq.read_metadata(paths[0]).created_by
        assert row["error"] is None


def test_a_folder_a_glob_and_a_list_give_the_same_report(tmp_path):
    paths = [write(tmp_path / f"day={day}" / "part.parquet", {"x": [day]}) for day in range(3)]
    by_folder = json_rows("audit", tmp_path)
    assert len(by_folder) == 3
    assert json_rows("audit", tmp_path / "**" / "*.parquet") == by_folder
    assert json_rows("audit", *reversed(paths), tmp_path) == by_folder
    listing = "".join(f"{path}\n" for path in paths)
    assert json_rows("audit", "--files-from", "-", input=listing) == by_folder


@pytest.mark.parametrize(
    ("folders", "partitions"),
    [
        (["a=1/b=x", "a=2/extra/b=y"], ["a=1/b=x", "a=2/b=y"]),
        (["_day=3", "_day=4"], ["_day=3", "_day=4"]),
        (["events/2025/01/31", "events/2025/02/01"], ["01/31", "02/01"]),
    ],
)
def test_partition(tmp_path, folders, partitions):
    for folder in folders:
        write(tmp_path / folder / "part.parquet", EVENTS)
    rows = json_rows("audit", tmp_path, "--fail-on", "never")
    assert [row["partition"] for row in rows] == partitions


def test_markers_and_unfinished_work_get_no_row(tmp_path):
    write(tmp_path / "part-0.parquet", EVENTS)
    write(tmp_path / "_temporary" / "0" / "part-1.parquet", EVENTS)
    for name in ("_SUCCESS", ".part-0.parquet.crc", "x_$folder$"):
        (tmp_path / name).touch()
    assert list(audit(tmp_path)) == ["part-0.parquet"]
    assert "skipped" in finetooth("audit", tmp_path).stdout.lower()


def test_schema_id_follows_names_and_types(tmp_path):
    write(tmp_path / "first.parquet", {"x": [1]})
    write(tmp_path / "same.parquet", {"x": [5, 6]}, compression="zstd", use_dictionary=False)
    write(tmp_path / "renamed.parquet", {"X": [1]})
    write(tmp_path / "retyped.parquet", {"x": [1.0]})
    write(tmp_path / "timestamp.parquet", {"x": pa.array([1], pa.timestamp("ms"))})
    ids = {name: row["schema_id"] for name, row in audit(tmp_path).items()}
    assert ids.pop("same.parquet") == ids["first.parquet"]
    assert len(set(ids.values())) == 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.nulls(3), [1.5, 2.5]),
        (pa.array([1, 2], pa.int32()), [2**40, 3]),
        ([2**53 + 1], [0.5]),
        (pa.array([Decimal("12.34")], pa.decimal128(4, 2)), [Decimal("1234.56")]),
        ([Decimal("1.5")], [Decimal("1.255")]),
        ([7, 10], ["7", "10"]),
        (pa.array([1500], pa.timestamp("ms")), pa.array([1], pa.timestamp("ns", "UTC"))),
        ([[1, 2], None], [3]),
    ],
    ids=["null", "wider", "float", "precision", "scale", "text", "unit", "list"],
)
def test_a_column_whose_type_changes_is_exact_in_both_files(tmp_path, first, second):
    write(tmp_path / "1.parquet", {"x": first})
    write(tmp_path / "2.parquet", {"x": second})
    audit_exactly(tmp_path)


def test_required_and_optional_is_no_finding(tmp_path):
    required = pa.schema([pa.field("x", pa.int64(), nullable=False)])
    write(tmp_path / "1.parquet", pa.table({"x": [1, 2]}, required))
    write(tmp_path / "2.parquet", {"x": [3, 4]})
    assert not any(row["findings"] for row in audit_exactly(tmp_path).values())


def test_a_missing_column_differs_from_an_all_null_one(tmp_path):
    write(tmp_path / "lacks.parquet", {"id": [1]})
    write(tmp_path / "nulls.parquet", {"id": [2], "x": pa.nulls(1, pa.int64())})
    rows = audit_exactly(tmp_path)
    assert metrics_of(rows["lacks.parquet"], "x") == {}
    assert metrics_of(rows["nulls.parquet"], "x") == {"nulls": 1, "null_rate": 1, "distinct": 0}


def test_a_schema_and_no_rows(tmp_path):
    table = pa.table(EVENTS | {"tags": [[1]] * 4})
    write(tmp_path / "empty-row-group.parquet", table.slice(0, 0))
    pq.ParquetWriter(tmp_path / "no-row-group.parquet", table.schema).close()
    for row in audit_exactly(tmp_path).values():
        assert (row["rows"], row["user_id.nulls"], row["user_id.null_rate"]) == (0, 0, None)


@pytest.mark.parametrize(
    ("field", "claim"),
    [
        (Statistics.NULL_COUNT, 0),
        (Statistics.NULL_COUNT, 4),
        (Statistics.MAX_VALUE, (1).to_bytes(8, "little")),
        (Statistics.MIN_VALUE, (2).to_bytes(8, "little")),
    ],
)
def test_footer_statistics_are_not_trusted(tmp_path, field, claim):
    path = write(tmp_path / "a.parquet", {"x": [1, 2, 2, None]})
    with edited_footer(path) as footer:
        first_chunk(footer)[Chunk.STATISTICS][field] = claim
    row = audit(path)["a.parquet"]
    assert (row["x.nulls"], row["x.distinct"], row["x.min"], row["x.max"]) == (1, 2, 1, 2)


def test_no_statistics_is_no_finding(tmp_path):
    write(tmp_path / "a.parquet", EVENTS, write_statistics=False)
    assert not audit_exactly(tmp_path)["a.parquet"]["findings"]


def test_names_of_nested_and_awkward_columns(tmp_path):
    attributes = pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int64()))
    columns = {
        "address": [{"city": "Oslo", "a.b": 1}],
        "address.city": [5],
        "tags": [["x"]],
        "tags[]": [6],
        "attrs": attributes,
        "größe {cm}": [7],
    }
    write(tmp_path / "a.parquet", columns)
    row = audit_exactly(tmp_path)["a.parquet"]
    assert [field.removesuffix(".nulls") for field in row if field.endswith(".nulls")] == [
        *("address.city", "address.`a.b`", "`address.city`", "tags", "tags[]", "`tags[]`"),
        *("attrs", "attrs{key}", "attrs{value}", "`größe {cm}`"),
    ]


def test_within_a_list_the_rate_is_per_element(tmp_path):
    write(tmp_path / "a.parquet", {"tags": [[1, None, 3, 4], [], None, [], [1]]})
    row = audit(tmp_path)["a.parquet"]
    assert metrics_of(row, "tags") == {"nulls": 1, "null_rate": 1 / 5}
    assert (row["tags[].nulls"], row["tags[].null_rate"], row["tags[].distinct"]) == (1, 1 / 5, 3)


def test_distinct_and_sum_narrow_the_report(tmp_path):
    path = write(tmp_path / "a.parquet", EVENTS)
    row = audit(path, "--distinct", "user_id,page", "--sum", "revenue", "--sum", "user_id")[
        path.name
    ]
    asked = {"user_id.distinct": 2, "page.distinct": 3, "revenue.sum": 7.5, "user_id.sum": 5}
    nulls = {f"{column}.{metric}" for column in EVENTS for metric in ("nulls", "null_rate")}
    assert metric_fields(row) == asked.keys() | nulls
    assert {field: row[field] for field in asked} == asked


def test_only_columns_narrows_the_reading(tmp_path):
    path = write(
        tmp_path / "a.parquet",
        EVENTS | {"page": ["damage me"] * 4},
        write_page_checksum=True,
        compression="none",
    )
    path.write_bytes(path.read_bytes().replace(b"damage me", b"damaged!!", 1))
    assert audit(path, "--sum", "revenue")[path.name]["status"] == "unreadable"

    row = audit(path, "--columns", "user_id,revenue")[path.name]
    assert (row["status"], row["revenue.sum"], row["user_id.max"]) == ("ok", 7.5, 2)
    assert metrics_of(row, "page") == {}
    assert "Not checked: page\n" in finetooth("audit", path, "--columns", "user_id,revenue").stdout


def test_long_has_the_same_metrics_by_file_and_column(tmp_path):
    write(tmp_path / "1.parquet", EVENTS)
    write(tmp_path / "2.parquet", pa.table(EVENTS).slice(1))
    wide = {row["file"]: row for row in audit_exactly(tmp_path).values()}
    rows = json_rows("audit", tmp_path, "--long", "--fail-on", "never")
    assert [(row["file"], row["column_name"]) for row in rows] == [
        (file, column) for file in wide for column in EVENTS
    ]
    assert len({row["type"] for row in rows}) == 3
    for row in rows:
        found = {metric: row[metric] for metric in METRICS if row[metric] is not None}
        assert found == metrics_of(wide[row["file"]], row["column_name"])

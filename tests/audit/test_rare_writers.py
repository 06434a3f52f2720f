"""What the format allows and pyarrow never writes, with pages and footers made by hand."""

import gzip
import struct
import zlib

import pyarrow as pa
import pytest
from support.audit import assert_exact, audit, metrics_of, write
from support.parquet_editor import (
    Footer,
    Page,
    PageHeader,
    SchemaElement,
    edited_footer,
    edited_pages,
)
from support.thrift import I32, Struct, varint

UNCOMPRESSED = {
    "compression": "none",
    "write_statistics": False,
    "store_schema": False,
    "data_page_version": "1.0",
}
BIT_PACKED, INDEX_PAGE = 4, 1
ENUM, DECIMAL, BSON, INTERVAL = 4, 5, 20, 21


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rare.parquet"


def required(values):
    """Such a column has no levels, so its pages hold nothing but values."""
    array = pa.array(values)
    return pa.table([array], pa.schema([pa.field("x", array.type, nullable=False)]))


def audited(path, *metrics):
    row = audit(path)[path.name]
    assert row["status"] == "ok", row["error"]
    return tuple(metrics_of(row, "x").get(metric) for metric in metrics)


def annotate(path, converted_type):
    with edited_footer(path) as footer:
        footer[Footer.SCHEMA][1].add(SchemaElement.CONVERTED_TYPE, I32, converted_type)


def test_levels_in_the_old_bit_packed_encoding(path):
    # One level per bit. The byte reads the same from both ends, as readers disagree on the order.
    write(path, {"x": [5, None, 6, None, None, 7, None, 8]}, use_dictionary=False, **UNCOMPRESSED)
    with edited_pages(path) as (page,):
        page.header[PageHeader.DATA][PageHeader.DEFINITION_ENCODING] = BIT_PACKED
        page.replace_body(bytes([0b10100101]) + page.body[-32:])
    assert audited(path, "nulls", "distinct", "sum") == (4, 4, 26)


@pytest.mark.parametrize("bits", [2, 7, 8, 9, 16, 17, 24, 25, 31, 32])
def test_indices_wider_than_they_need_to_be(path, bits):
    indices = [3, 1, 1, 2, 3, 3, 1, 2] * 25
    write(path, required([10, 20, 30, 40] * 55), **UNCOMPRESSED)
    packed = sum(index << bits * place for place, index in enumerate(indices))
    with edited_pages(path) as (_, page):
        packed_run = varint(25 << 1 | 1) + packed.to_bytes(25 * bits, "little")
        repeated_run = varint(20 << 1) + (2).to_bytes((bits + 7) // 8, "little")
        page.replace_body(bytes([bits]) + packed_run + repeated_run)
    assert audited(path, "distinct", "min", "sum") == (3, 20, 240 * 25 + 30 * 20)


def test_indices_of_no_bits(path):
    with edited_pages(write(path, required([7] * 19), **UNCOMPRESSED)) as (_, page):
        page.replace_body(b"\0" + varint(1 << 1 | 1) + varint(11 << 1))
    assert audited(path, "distinct", "sum") == (1, 7 * 19)


def test_padding_after_the_last_index_is_not_read(path):
    with edited_pages(write(path, required([10, 20, 30]), **UNCOMPRESSED)) as (_, page):
        page.replace_body(b"\x02" + varint(1 << 1 | 1) + bytes([0b11_00_01_00, 0xFF]))
    assert audited(path, "distinct", "max", "sum") == (2, 20, 40)


@pytest.mark.parametrize(
    ("values", "first", "second"),
    [
        ([1, 2, 3], struct.pack("<q", 1), struct.pack("<q", 2)),
        ([1.0, 2.0, 3.0], struct.pack("<d", 1), struct.pack("<d", 2)),
        (["a", "b", "c"], b"a", b"b"),
    ],
    ids=["integers", "floats", "strings"],
)
def test_a_dictionary_that_holds_a_value_twice(path, values, first, second):
    with edited_pages(write(path, required(values), **UNCOMPRESSED)) as (dictionary, _):
        dictionary.body = dictionary.body.replace(second, first)
    assert audited(path, "distinct") == (2,)


def test_pages_that_hold_no_values_are_skipped(path):
    header = Struct()
    for field, value in enumerate((INDEX_PAGE, 3, 3), start=1):
        header.add(field, I32, value)
    with edited_pages(write(path, {"x": range(30)}, max_rows_per_page=10, **UNCOMPRESSED)) as pages:
        pages.insert(2, Page(header, b"xyz"))
    assert audited(path, "distinct", "sum") == (30, 435)


@pytest.mark.parametrize(
    "compress",
    [lambda body: gzip.compress(body[:-9]) + gzip.compress(body[-9:]), zlib.compress],
    ids=["two members", "zlib's wrapper"],
)
@pytest.mark.parametrize("dictionary", [False, True])
def test_gzip_pages_of_other_writers(path, compress, dictionary):
    """The dictionary is far larger than anything in its stream suggests."""
    values = ["a" * 300_000, "b", "b"]
    options = UNCOMPRESSED | {"compression": "gzip", "use_dictionary": dictionary}
    with edited_pages(write(path, {"x": values}, **options)) as pages:
        for page in pages:
            page.body = compress(gzip.decompress(page.body))
            page.header[PageHeader.COMPRESSED_SIZE] = len(page.body)
    assert audited(path, "distinct", "max") == (2, "b")


@pytest.mark.parametrize("dictionary", [False, True])
def test_decimals_of_varying_length(path, dictionary):
    unscaled = [b"\x01", b"\0\0\x01", b"\xff", b"\xff" * 20, b"\0\x80", b"\x80"]
    write(path, required(unscaled), use_dictionary=dictionary, **UNCOMPRESSED)
    annotate(path, DECIMAL)
    with edited_footer(path) as footer:
        footer[Footer.SCHEMA][1].add(SchemaElement.SCALE, I32, 2)
        footer[Footer.SCHEMA][1].add(SchemaElement.PRECISION, I32, 10)
    assert audited(path, "distinct", "min", "max", "sum") == (4, "-1.28", "1.28", "0.00")


@pytest.mark.parametrize(("converted_type", "largest"), [(ENUM, "b"), (BSON, "62")])
def test_annotated_bytes(path, converted_type, largest):
    annotate(write(path, required([b"a", b"b", b"a"]), **UNCOMPRESSED), converted_type)
    assert audited(path, "distinct", "max") == (2, largest)


def test_intervals(path):
    spans = [struct.pack("<3I", *span) for span in [(1, 0, 0), (0, 30, 0), (1, 0, 0)]]
    write(path, {"x": pa.array([*spans, None], pa.binary(12))}, **UNCOMPRESSED)
    annotate(path, INTERVAL)
    assert audited(path, "nulls", "distinct", "sum") == (1, 2, None)


def test_no_writer_is_named(path):
    with edited_footer(write(path, {"x": [1, 2]})) as footer:
        del footer[Footer.CREATED_BY]
    row = audit(path)[path.name]
    assert_exact(row)
    assert not row["writer"]


def test_two_columns_of_one_name_are_both_reported(path):
    write(path, pa.table([[1, 2], [10, 20]], names=["x", "x"]))
    row = audit(path)[path.name]
    assert [value for field, value in row.items() if field.endswith(".sum")] == [3, 30]

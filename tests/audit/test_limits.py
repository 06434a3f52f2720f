"""Each stated limit: what lies within it is read, and what lies past it is refused by name."""

import pyarrow as pa
import pytest
from support.audit import audit, write
from support.command import finetooth, json_rows
from support.parquet_editor import (
    Chunk,
    Footer,
    RowGroup,
    SchemaElement,
    edited_footer,
    edited_pages,
    first_chunk,
)
from support.thrift import BINARY, I32

# Leaves 16 MiB of working memory: 5.6 MB for a page and 1.4 MB for a footer.
LEAST_MEMORY = ("--memory-limit", "64M")
BARE = {"store_schema": False, "write_statistics": False}
DECIMAL = 5


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.parquet"


def error_of(path, *options):
    (row,) = json_rows("audit", path, *options, status=(0, 1, 2))
    return row["error"]


def assert_too_large(path, words, *options):
    error = error_of(path, *options)
    assert error.startswith("too_large")
    assert words in error


def nested(depth, leaves=1, name="inner"):
    values = pa.StructArray.from_arrays([[7]] * leaves, [f"n{each}" for each in range(leaves)])
    for _ in range(depth - 2):
        values = pa.StructArray.from_arrays([values], [name])
    return {"x": values}


def write_decimal(path, unscaled, digits):
    write(path, {"x": [unscaled]}, **BARE)
    with edited_footer(path) as footer:
        column = footer[Footer.SCHEMA][1]
        column.add(SchemaElement.CONVERTED_TYPE, I32, DECIMAL)
        column.add(SchemaElement.SCALE, I32, 0)
        column.add(SchemaElement.PRECISION, I32, digits)
    return path


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd", "gzip", "lz4"])
@pytest.mark.parametrize("dictionary", [False, True])
def test_a_page(path, codec, dictionary):
    options = BARE | {"compression": codec, "use_dictionary": dictionary}
    assert error_of(write(path, {"x": ["a" * 5_000_000]}, **options), *LEAST_MEMORY) is None
    assert_too_large(write(path, {"x": ["a" * 7_000_000]}, **options), "a page", *LEAST_MEMORY)


def test_a_page_header(path):
    unknown_field = 99
    for mebibytes, is_read in ((15, True), (17, False)):
        with edited_pages(write(path, {"x": [1]}, use_dictionary=False)) as pages:
            pages[0].header.add(unknown_field, BINARY, bytes(mebibytes << 20))
        error = error_of(path)
        assert error is None if is_read else error.startswith("corrupt")


def test_a_footer(path):
    def with_metadata(size):
        return write(path, pa.table({"x": [1]}, metadata={"note": "a" * size}))

    # pyarrow stores the note twice, once in Base64.
    assert error_of(with_metadata(500_000), *LEAST_MEMORY) is None
    assert_too_large(with_metadata(700_000), "the footer", *LEAST_MEMORY)


def test_the_full_names_of_columns(path):
    write(path, nested(3, leaves=20, name="a" * 100_000), **BARE)
    with edited_footer(path) as footer:
        footer[Footer.ROW_GROUPS].clear()
    assert_too_large(path, "full names", *LEAST_MEMORY)
    assert error_of(path) is None


def test_nesting(path):
    assert error_of(write(path, nested(250), **BARE)) is None
    assert_too_large(write(path, nested(251), **BARE), "nests more than 250")


def test_a_decimal(path):
    number = -(10**300 - 1)
    row = audit(write_decimal(path, number.to_bytes(200, signed=True), 300))[path.name]
    assert row["x.min"] == row["x.sum"] == str(number)
    assert_too_large(write_decimal(path, b"\x01", 301), "301 digits")
    assert error_of(write_decimal(path, b"\x01" * 128, 300)) is None
    assert_too_large(write_decimal(path, b"\x01" * 129, 300), "129 bytes")


def test_the_values_of_a_column(path):
    with edited_footer(write(path, {"x": [1]})) as footer:
        footer[Footer.ROW_GROUPS][0][RowGroup.NUM_ROWS] = 2**48
        first_chunk(footer)[Chunk.NUM_VALUES] = 2**48 + 1
    assert "the limit is 2^48" in error_of(path)


def test_the_name_of_a_writer(path):
    with edited_footer(write(path, {"x": [1]})) as footer:
        footer[Footer.CREATED_BY] = b"w" * 2000
    assert audit(path)[path.name]["writer"] == "w" * 1024


def test_threads(path):
    write(path, {"x": [1]})
    assert "1024" in finetooth("audit", path, "--threads", 1025, status=2).stderr


def test_the_depth_of_a_glob(tmp_path):
    folder = tmp_path.joinpath(*"a" * 62)
    folder.mkdir(parents=True)
    write(folder / "a.parquet", {"x": [1]})
    assert len(json_rows("audit", tmp_path.joinpath(*"*" * 63))) == 1
    assert "63 folders" in finetooth("audit", tmp_path.joinpath(*"*" * 64), status=2).stderr


def test_a_line_of_a_file_list():
    refused = finetooth("audit", "--files-from", "-", input="a" * 4097, status=2)
    assert "not a list of paths" in refused.stderr


def test_the_size_of_a_file_list(tmp_path):
    with (tmp_path / "list").open("wb") as sparse:
        sparse.truncate(10**9 + 1)
    refused = finetooth("audit", "--files-from", tmp_path / "list", status=2)
    assert "limit of 1.0 GB" in refused.stderr

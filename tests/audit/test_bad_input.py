"""A bad file gets a row that names the cause, and the scan goes on."""

import base64

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as encryption
import pytest
from support.audit import assert_exact, audit, metrics_of, write
from support.command import finetooth, json_rows, strict_json
from support.parquet_editor import (
    Chunk,
    Footer,
    PageHeader,
    RowGroup,
    SchemaElement,
    edited_footer,
    edited_pages,
    first_chunk,
)
from support.thrift import FALSE, varint

CAUSES = {
    "unreadable": ("empty", "truncated", "not_parquet", "corrupt", "checksum"),
    "unscanned": ("encrypted", "unsupported", "too_large"),
}
NUMBERS = {"x": [None if n % 9 == 0 else n % 5 for n in range(1000)]}
WORDS = {"x": ["first", "second", "third"]}
PLAIN = {"compression": "none", "use_dictionary": False, "data_page_version": "1.0"}
INT32_MAX = 2**31 - 1


@pytest.fixture
def bad(tmp_path):
    return tmp_path / "bad.parquet"


def assert_reported(bad, *causes):
    """Audits the file between two good ones."""
    for name, first in (("a.parquet", 0), ("z.parquet", 3)):
        write(bad.with_name(name), {"x": range(first, first + 3)})
    done = finetooth("audit", bad.parent, "--format", "json", status=(1, 2))
    before, row, after = strict_json(done.stdout)
    assert done.returncode == (2 if row["status"] == "unscanned" else 1)
    assert_exact(before)
    assert_exact(after)
    assert (row["error"] or "").startswith(causes), row
    assert row["error"].startswith(CAUSES[row["status"]])
    assert row["bytes"] == bad.stat().st_size
    assert metrics_of(row, "x") == {}
    if row["status"] == "unreadable":
        assert row["findings"] == "unreadable"
    json_rows("audit", bad, "--fail-on", "never", status=2 * (row["status"] == "unscanned"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PAR1", "truncated"),
        (b"x", "not_parquet"),
        (b"user_id,revenue\n1,2.5\n", "not_parquet"),
        (b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', "not_parquet"),
        (bytes(100_000), "not_parquet"),
        (b"PAR1" + bytes(4) + b"PAR1", "corrupt"),
        (b"PAR1" + b"\xff" * 40 + (40).to_bytes(4, "little") + b"PAR1", "corrupt"),
    ],
    ids=["empty", "magic", "one byte", "csv", "xml", "zeros", "no footer", "garbled footer"],
)
def test_not_a_parquet_file(bad, content, cause):
    bad.write_bytes(content)
    assert_reported(bad, cause)


def test_footer_with_an_endless_list(bad):
    doubles = b"\x19\xf7" + varint(INT32_MAX) + bytes(2000)
    bad.write_bytes(b"PAR1" + doubles + len(doubles).to_bytes(4, "little") + b"PAR1")
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("end", [-1, -4, -8, -100, 50])
def test_cut_off(bad, end):
    bad.write_bytes(write(bad, NUMBERS).read_bytes()[:end])
    assert_reported(bad, "truncated")


def test_overwritten_start(bad):
    bad.write_bytes(b"JUNK" + write(bad, NUMBERS).read_bytes()[4:])
    assert_reported(bad, "corrupt", "not_parquet")


def test_footer_longer_than_the_file(bad):
    bad.write_bytes(write(bad, NUMBERS).read_bytes()[:-8] + b"\xf0\xff\xff\xffPAR1")
    assert_reported(bad, "corrupt", "truncated")


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("page", [0, -1], ids=["dictionary", "data"])
def test_failed_checksum(bad, version, page):
    write(bad, NUMBERS, compression="none", write_page_checksum=True, data_page_version=version)
    with edited_pages(bad) as pages:
        *start, last = pages[page].body
        pages[page].body = bytes([*start, last ^ 1])
    assert_reported(bad, "checksum")


@pytest.mark.parametrize("codec", ["snappy", "gzip", "zstd", "lz4", "brotli"])
def test_page_that_does_not_decompress(bad, codec):
    with edited_pages(write(bad, NUMBERS, compression=codec, use_dictionary=False)) as pages:
        pages[-1].body = b"\xff" * len(pages[-1].body)
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("page", [0, -1], ids=["dictionary", "data"])
def test_gzip_page_that_lacks_its_end(bad, page):
    with edited_pages(write(bad, NUMBERS, compression="gzip")) as pages:
        pages[page].body = pages[page].body[:-3]
        pages[page].header[PageHeader.COMPRESSED_SIZE] -= 3
    assert_reported(bad, "corrupt")


def test_the_editor_alone_does_no_damage(bad):
    with edited_pages(write(bad, NUMBERS, max_rows_per_page=100)) as pages:
        assert len(pages) == 11
    assert_exact(audit(bad)[bad.name])


def test_missing_page(bad):
    with edited_pages(write(bad, NUMBERS, max_rows_per_page=100)) as pages:
        del pages[4]
    assert_reported(bad, "corrupt")


def test_missing_dictionary(bad):
    with edited_pages(write(bad, NUMBERS)) as pages:
        del pages[0]
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("columns", [NUMBERS, WORDS], ids=["numbers", "words"])
def test_index_beyond_the_dictionary(bad, columns):
    with edited_pages(write(bad, columns, compression="none")) as pages:
        pages[0].header[PageHeader.DICTIONARY][PageHeader.NUM_VALUES] -= 1
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize(
    ("columns", "encoding"),
    [
        (NUMBERS, "PLAIN"),
        (NUMBERS, "DELTA_BINARY_PACKED"),
        (NUMBERS, "BYTE_STREAM_SPLIT"),
        (NUMBERS, None),
        (WORDS, "PLAIN"),
        (WORDS, "DELTA_LENGTH_BYTE_ARRAY"),
        (WORDS, "DELTA_BYTE_ARRAY"),
        ({"x": [True, False] * 500}, "PLAIN"),
        ({"x": [True, False] * 500}, "RLE"),
    ],
)
def test_page_with_too_few_values(bad, columns, encoding):
    write(bad, columns, compression="none", use_dictionary=not encoding, column_encoding=encoding)
    with edited_pages(bad) as pages:
        body = pages[-1].body
        pages[-1].replace_body(body[: len(body) * 3 // 4])
    assert_reported(bad, "corrupt")


def levels(run):
    return len(run).to_bytes(4, "little") + run


@pytest.mark.parametrize(
    "start",
    [
        levels(varint(2 << 1) + b"\x01"),
        levels(varint(3 << 1) + b"\x02"),
        levels(b"\xff" * 12),
        b"\xff\xff\xff\x7f",
        b"\xff\xff\xff\xff",
    ],
    ids=["too few", "above the maximum", "endless run length", "too long", "negative length"],
)
def test_bad_definition_levels(bad, start):
    with edited_pages(write(bad, {"x": [1, 2, 3]}, **PLAIN)) as pages:
        pages[0].replace_body(start + pages[0].body[-24:])
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("length", [1000, INT32_MAX, 2**32 - 1])
@pytest.mark.parametrize("dictionary", [False, True])
def test_string_longer_than_its_page(bad, length, dictionary):
    with edited_pages(write(bad, WORDS, compression="none", use_dictionary=dictionary)) as pages:
        claim = length.to_bytes(4, "little") + b"third"
        pages[0].body = pages[0].body.replace(b"\x05\0\0\0third", claim)
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("claim", [INT32_MAX, -1])
@pytest.mark.parametrize(
    ("page", "part", "field"),
    [
        (1, None, PageHeader.UNCOMPRESSED_SIZE),
        (1, None, PageHeader.COMPRESSED_SIZE),
        (0, PageHeader.DICTIONARY, PageHeader.NUM_VALUES),
        (1, PageHeader.DATA_V2, PageHeader.NUM_VALUES),
        (1, PageHeader.DATA_V2, PageHeader.V2_DEFINITION_BYTES),
    ],
    ids=["uncompressed", "compressed", "entries", "values", "levels"],
)
def test_absurd_size_in_a_page_header(bad, page, part, field, claim):
    with edited_pages(write(bad, NUMBERS, data_page_version="2.0", compression="zstd")) as pages:
        header = pages[page].header
        (header[part] if part else header)[field] = claim
    assert_reported(bad, "corrupt", "too_large")


FOOTER_FIELDS = {
    "values": (first_chunk, Chunk.NUM_VALUES),
    "chunk size": (first_chunk, Chunk.COMPRESSED_SIZE),
    "offset": (first_chunk, Chunk.DATA_OFFSET),
    "rows": (lambda footer: footer[Footer.ROW_GROUPS][0], RowGroup.NUM_ROWS),
    "children": (lambda footer: footer[Footer.SCHEMA][0], SchemaElement.NUM_CHILDREN),
}


@pytest.mark.parametrize("claim", [INT32_MAX, -5])
@pytest.mark.parametrize("name", FOOTER_FIELDS)
def test_absurd_size_in_the_footer(bad, name, claim):
    part, field = FOOTER_FIELDS[name]
    with edited_footer(write(bad, NUMBERS, **PLAIN)) as footer:
        part(footer)[field] = claim if name == "children" else claim << 31
    assert_reported(bad, "corrupt", "truncated", "too_large")


@pytest.mark.parametrize("columns", [NUMBERS, {"x": [[1, 2], [3], []]}], ids=["flat", "list"])
@pytest.mark.parametrize("surplus", [1, -1])
def test_row_count_that_the_pages_contradict(bad, columns, surplus):
    with edited_footer(write(bad, columns)) as footer:
        footer[Footer.NUM_ROWS] += surplus
        footer[Footer.ROW_GROUPS][0][RowGroup.NUM_ROWS] += surplus
    assert_reported(bad, "corrupt")


def test_row_group_that_lacks_a_column(bad):
    with edited_footer(write(bad, {"x": [1], "y": [2]})) as footer:
        footer[Footer.ROW_GROUPS][0][RowGroup.COLUMNS].pop()
    assert_reported(bad, "corrupt")


def test_copies_whose_column_has_an_unknown_repetition(bad):
    required = pa.schema([pa.field("x", pa.int64(), nullable=False)])
    pq.write_table(pa.table({"x": range(1000)}, required), bad)
    with edited_footer(bad) as footer:
        footer[Footer.SCHEMA][1][SchemaElement.REPETITION] = 7
    bad.with_stem("copy").write_bytes(bad.read_bytes())
    assert "duplicate_file" in {row["findings"] for row in audit(bad.parent).values()}


def test_codec_that_is_not_built_in(bad):
    lzo = 3
    with edited_footer(write(bad, NUMBERS)) as footer:
        first_chunk(footer)[Chunk.CODEC] = lzo
    assert_reported(bad, "unsupported")


def test_an_unknown_encoding_is_damage_unless_the_footer_lists_it(bad):
    with edited_pages(write(bad, NUMBERS, data_page_version="1.0")) as pages:
        pages[-1].header[PageHeader.DATA][PageHeader.ENCODING] = 40
    assert_reported(bad, "corrupt")
    with edited_footer(bad) as footer:
        first_chunk(footer)[Chunk.ENCODINGS].append(40)
    assert_reported(bad, "unsupported")


def test_page_that_also_decodes_in_a_wrong_encoding(bad):
    write(bad, {"x": [0.1, 0.2, 0.3]}, **PLAIN, column_encoding="BYTE_STREAM_SPLIT")
    with edited_pages(bad) as pages:
        pages[0].header[PageHeader.DATA][PageHeader.ENCODING] = 0
    assert_reported(bad, "corrupt")


def test_levels_that_claim_the_start_of_the_values(bad):
    write(bad, {"x": [1, 2, 3]}, **PLAIN | {"data_page_version": "2.0"})
    with edited_pages(bad) as pages:
        pages[0].replace_body(pages[0].body + bytes(1))
        pages[0].header[PageHeader.DATA_V2][PageHeader.V2_DEFINITION_BYTES] += 1
    assert_reported(bad, "corrupt")


@pytest.mark.parametrize("codec", ["snappy", "gzip"])
def test_compressed_page_that_is_marked_as_plain(bad, codec):
    write(bad, {"x": [0, 1] * 1000}, compression=codec, data_page_version="2.0")
    with edited_pages(bad) as pages:
        header = pages[1].header[PageHeader.DATA_V2]
        header.add(PageHeader.V2_IS_COMPRESSED, FALSE, None)
    assert "not compressed" in audit(bad)[bad.name]["error"]


class KeysInTheClear(encryption.KmsClient):
    def wrap_key(self, key, master_key):
        return base64.b64encode(key)


@pytest.mark.parametrize("plaintext_footer", [False, True])
def test_encrypted(bad, plaintext_footer):
    settings = encryption.EncryptionConfiguration(
        "footer",
        column_keys={"column": ["x"]},
        plaintext_footer=plaintext_footer,
        double_wrapping=False,
    )
    factory = encryption.CryptoFactory(lambda _: KeysInTheClear())
    properties = factory.file_encryption_properties(encryption.KmsConnectionConfig(), settings)
    write(bad, NUMBERS, encryption_properties=properties)
    assert_reported(bad, "encrypted")


def test_checksums_let_no_flipped_bit_change_a_result(tmp_path):
    prices = np.random.default_rng(0).random(20)
    path = write(tmp_path / "good.parquet", {"x": prices}, write_page_checksum=True, **PLAIN)
    original = path.read_bytes()
    start = original.index(prices.tobytes())
    for offset in range(start, start + prices.nbytes):
        damaged = bytearray(original)
        damaged[offset] ^= 1 << offset % 8
        path.with_stem(str(offset)).write_bytes(damaged)
    rows = audit(tmp_path)
    assert_exact(rows.pop(path.name))
    assert [row["error"][:8] for row in rows.values()] == ["checksum"] * prices.nbytes

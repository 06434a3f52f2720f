"""Changes what no sound writer would: the footer's claims, page headers and page bodies."""

import io
from contextlib import contextmanager
from dataclasses import dataclass

from support.thrift import Struct, encode_struct, read_struct


# Field ids of parquet.thrift.
class Footer:
    SCHEMA, NUM_ROWS, ROW_GROUPS, CREATED_BY = 2, 3, 4, 6


class SchemaElement:
    REPETITION, NUM_CHILDREN, CONVERTED_TYPE, SCALE, PRECISION = 3, 5, 6, 7, 8


class RowGroup:
    COLUMNS, NUM_ROWS = 1, 3


class Chunk:
    ENCODINGS, CODEC, NUM_VALUES, COMPRESSED_SIZE, DATA_OFFSET, STATISTICS = 2, 4, 5, 7, 9, 12


class Statistics:
    NULL_COUNT, MAX_VALUE, MIN_VALUE = 3, 5, 6


class PageHeader:
    UNCOMPRESSED_SIZE, COMPRESSED_SIZE, DATA, DICTIONARY, DATA_V2 = 2, 3, 5, 7, 8
    # Within the headers of each kind of page.
    NUM_VALUES, ENCODING, DEFINITION_ENCODING, V2_DEFINITION_BYTES = 1, 2, 3, 5
    V2_IS_COMPRESSED = 7


@dataclass
class Page:
    header: Struct
    body: bytes

    def replace_body(self, body):
        """For an uncompressed page."""
        self.body = body
        self.header[PageHeader.UNCOMPRESSED_SIZE] = len(body)
        self.header[PageHeader.COMPRESSED_SIZE] = len(body)


def first_chunk(footer):
    return footer[Footer.ROW_GROUPS][0][RowGroup.COLUMNS][0][3]


@contextmanager
def edited_footer(path):
    body, footer = _split(path)
    yield footer
    _join(path, body, footer)


@contextmanager
def edited_pages(path):
    """The pages of a file with one column and one row group. The footer's offsets follow them."""
    body, footer = _split(path)
    chunk = first_chunk(footer)
    stream = io.BytesIO(body[4 : 4 + chunk[Chunk.COMPRESSED_SIZE]])
    pages = []
    while stream.tell() < chunk[Chunk.COMPRESSED_SIZE]:
        header = read_struct(stream)
        pages.append(Page(header, stream.read(header[PageHeader.COMPRESSED_SIZE])))
    yield pages
    encoded = [encode_struct(page.header) + page.body for page in pages]
    chunk[Chunk.COMPRESSED_SIZE] = sum(map(len, encoded))
    chunk[Chunk.DATA_OFFSET] = 4 + len(encoded[0]) * (PageHeader.DICTIONARY in pages[0].header)
    _join(path, b"PAR1" + b"".join(encoded), footer)


def _split(path):
    data = path.read_bytes()
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    return data[:start], read_struct(io.BytesIO(data[start:]))


def _join(path, body, footer):
    encoded = encode_struct(footer)
    path.write_bytes(body + encoded + len(encoded).to_bytes(4, "little") + b"PAR1")

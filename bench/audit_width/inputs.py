"""Each type, encoding, codec and extreme of shape, beside the peers."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from bench.audit import events, speed
from bench.audit.shapes import Shape
from bench.audit_width import tables

FILES = 4
TINY_ROWS = 1000
# A peer is not run again once it has had this long.
BUDGET_SECONDS = {"large": 0.5, "tiny": 0.25}


def shape(
    name: str,
    note: str,
    table: tables.Table,
    rows: int = 2_000_000,
    codec: str = "snappy",
    **writer: object,
) -> Shape:
    return Shape(f"width-{name}", note, FILES, rows, table, codec, writer=writer)


def decimal(name: str, kind: pa.DataType, bits: int) -> Shape:
    """Stored as Spark would: in an integer if one is wide enough."""
    return shape(name, str(kind), tables.decimals(kind, bits), store_decimal_as_integer=True)


def encoded(name: str, encoding: str, table: tables.Table) -> Shape:
    return shape(name, encoding, table, use_dictionary=False, column_encoding=encoding)


def compressed(codec: str) -> Shape:
    return shape(codec, f"{codec} pages", events.events, 500_000, codec, compression_level=5)


SHAPES = {
    each.name.removeprefix("width-"): each
    for each in [
        decimal("decimal32", pa.decimal128(9, 2), 24),
        decimal("decimal64", pa.decimal128(18, 4), 38),
        decimal("decimal128", pa.decimal128(38, 18), 90),
        decimal("decimal256", pa.decimal256(76, 18), 200),
        shape("int96", "INT96", tables.times, use_deprecated_int96_timestamps=True),
        shape("long-strings", "2 kB strings", tables.long_strings, 25_000),
        shape("booleans", "booleans", tables.booleans, 20_000_000),
        shape("few-floats", "few floats, plain", tables.few_floats, use_dictionary=False),
        encoded("delta", "DELTA_BINARY_PACKED", tables.integers),
        encoded("delta-length", "DELTA_LENGTH_BYTE_ARRAY", tables.paths),
        encoded("delta-bytes", "DELTA_BYTE_ARRAY", tables.sorted_paths),
        encoded("split", "BYTE_STREAM_SPLIT", tables.measurements),
        shape("deep", "nested 16 deep", tables.nested(16), 500_000),
        shape("columns", "5,000 columns", tables.features(5000), 1000),
        replace(shape("groups", "1,000 row groups", events.events, 500_000), row_group_rows=500),
        compressed("gzip"),
        compressed("brotli"),
        compressed("lz4"),
    ]
}
# Polars cannot read these, and DuckDB reads them as floats.
UNABLE = {"decimal256": {"Polars", "DuckDB"}}


def tiny(large: Shape) -> Shape:
    """One file, with as many columns and row groups as a large one."""
    rows = min(TINY_ROWS, large.rows_per_file // 100)
    group_rows = max(1, large.row_group_rows * rows // large.rows_per_file)
    is_one_group = large.row_group_rows >= large.rows_per_file // 20
    return replace(
        large,
        name=f"{large.name}-tiny",
        files=1,
        rows_per_file=rows,
        row_group_rows=rows if is_one_group else group_rows,
    )


def time_input(name: str, size: str, peers: Sequence[speed.Peer]) -> speed.Result:
    chosen = SHAPES[name] if size == "large" else tiny(SHAPES[name])
    chosen.warm_page_cache()
    able = [peer for peer in peers if peer.name not in UNABLE.get(name, ())]
    return speed.time_case(chosen, "full", able, BUDGET_SECONDS[size])

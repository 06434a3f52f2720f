"""Seeded Parquet files of every type, encoding, page version, codec, null pattern and nesting."""

import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

POOL_SIZE = 1500
CODECS = ("none", "snappy", "zstd", "gzip", "lz4", "brotli")
NULL_PATTERNS = ("none", "few", "most", "runs", "all")
# Around the widths of vectors and of bit-packed groups, and enough for several pages.
ROW_COUNTS = (1, 7, 8, 9, 63, 64, 65, 257, 700, 1100)

DICTIONARY = ("RLE_DICTIONARY", "FALLBACK", "PLAIN")
INTEGER = (*DICTIONARY, "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT")
FLOAT = (*DICTIONARY, "BYTE_STREAM_SPLIT")
BYTES = (*DICTIONARY, "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY")
FIXED = (*DICTIONARY, "DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT")


@dataclass
class Kind:
    # Makes the values that one file's columns draw from, in ascending order where that is easy.
    pool: Callable
    encodings: tuple
    options: dict = field(default_factory=dict)


def integers(kind, low=None, high=None):
    unsigned = pa.types.is_unsigned_integer(kind)
    raw = np.dtype(f"{'u' if unsigned else 'i'}{kind.bit_width // 8}")
    low = np.iinfo(raw).min if low is None else low
    high = np.iinfo(raw).max if high is None else high

    def pool(random):
        span = min(high - low, int(random.choice([100, 50_000, 2**33, 2**70])))
        start = (low, high - span, max(low, -span // 2))[random.integers(3)]
        values = random.integers(start, start + span, POOL_SIZE, raw, endpoint=True)
        values[:2] = start, start + span
        return pa.array(np.sort(values)).view(kind)

    return pool


def floats(dtype):
    def pool(random):
        limits = np.finfo(dtype)
        style = random.integers(4)
        if style == 0:  # Any bits: every exponent, subnormals, NaNs with payloads.
            return pa.array(np.frombuffer(random.bytes(POOL_SIZE * limits.bits // 8), dtype))
        values = np.sort(random.normal(20, 300, POOL_SIZE).round(2)).astype(dtype)
        odd = [np.nan, -np.nan, 0.0, -0.0, limits.smallest_subnormal]
        if style == 2:
            odd += [np.inf, -np.inf, limits.max, limits.min]
        if style > 1:
            values[random.integers(0, POOL_SIZE, 100)] = random.choice(odd, 100)
        return pa.array(values)

    return pool


def decimals(precision, scale):
    def pool(random):
        limit = 10 ** int(random.choice([2, precision]))
        raw = (int.from_bytes(random.bytes(33), signed=True) for _ in range(POOL_SIZE))
        unscaled = sorted(n % limit * (1 if n > 0 else -1) for n in raw)
        kind = (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale)
        return pa.array([Decimal(f"{n}e-{scale}") for n in unscaled], kind)

    return pool


def strings(random):
    # Long common prefixes, and NULs where padding would be, catch shortcuts in comparing.
    prefix = "user/2025/" * int(random.choice([0, 0, 1, 3, 25]))
    letters = random.choice(list("ab0Z \x01é€😀"), (POOL_SIZE, 20)).tolist()
    lengths = random.integers(0, random.choice([4, 9, 21]), POOL_SIZE)
    words = ("".join(word[:length]) for word, length in zip(letters, lengths, strict=True))
    return pa.array(sorted(prefix + word.replace("\x01", "\0") for word in words))


def binaries(kind, width=None):
    def pool(random):
        longest = random.choice([3, 20, 300])
        lengths = [width] * POOL_SIZE if width else random.integers(0, longest, POOL_SIZE)
        return pa.array(sorted(random.bytes(length) for length in lengths), kind)

    return pool


def time_of_day(kind, per_second, utc=False):
    pool = integers(kind, 0, 86_400 * per_second - 1)
    return Kind(pool, INTEGER, {"write_time_adjusted_to_utc": utc})


AS_INTEGER = {"store_decimal_as_integer": True}
KINDS = {
    "boolean": Kind(
        lambda random: pa.array(np.sort(random.random(POOL_SIZE) < 0.5)), ("PLAIN", "RLE")
    ),
    **{
        f"{sign}int{bits}": Kind(integers(pa.type_for_alias(f"{sign}int{bits}")), INTEGER)
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
    "float16": Kind(floats(np.float16), FIXED),
    "float32": Kind(floats(np.float32), FLOAT),
    "float64": Kind(floats(np.float64), FLOAT),
    "decimal-int32": Kind(decimals(9, 2), INTEGER, AS_INTEGER),
    "decimal-int64": Kind(decimals(18, 18), INTEGER, AS_INTEGER),
    "decimal-3-bytes": Kind(decimals(5, 0), FIXED),
    "decimal-9-bytes": Kind(decimals(20, 4), FIXED),
    "decimal128": Kind(decimals(38, 10), FIXED),
    "decimal256": Kind(decimals(76, 20), FIXED),
    "date": Kind(integers(pa.date32()), INTEGER),
    "time-ms": time_of_day(pa.time32("ms"), 10**3),
    "time-us-utc": time_of_day(pa.time64("us"), 10**6, utc=True),
    "time-ns": time_of_day(pa.time64("ns"), 10**9),
    "timestamp-ms-utc": Kind(integers(pa.timestamp("ms", "UTC")), INTEGER),
    "timestamp-us": Kind(integers(pa.timestamp("us")), INTEGER),
    "timestamp-ns-utc": Kind(integers(pa.timestamp("ns", "UTC")), INTEGER),
    "int96": Kind(
        integers(pa.timestamp("ns")), DICTIONARY, {"use_deprecated_int96_timestamps": True}
    ),
    "string": Kind(strings, BYTES),
    "binary": Kind(binaries(pa.binary()), BYTES),
    "fixed-5": Kind(binaries(pa.binary(5), 5), FIXED),
    "fixed-260": Kind(binaries(pa.binary(260), 260), FIXED),
    "uuid": Kind(binaries(pa.uuid(), 16), FIXED),
}


class Columns:
    """Draws flat and nested columns from one pool of values."""

    def __init__(self, random, pool, null_pattern):
        self.random, self.pool, self.null_pattern = random, pool, null_pattern

    def indices(self, count):
        anywhere = self.random.integers(0, POOL_SIZE, count)
        match self.random.choice(["anywhere", "ascending", "descending", "few", "runs"]):
            case "ascending":
                return np.sort(anywhere)
            case "descending":
                return np.sort(anywhere)[::-1].copy()
            case "few":
                return anywhere[self.random.integers(0, min(count, 3) or 1, count)]
            case "runs":
                return anywhere[self.runs(count)]
        return anywhere

    def runs(self, count):
        """The number of the run that each position is in."""
        starts = self.random.random(count) < 0.03
        return starts.cumsum() - starts[:1].sum()

    def required(self, count):
        return self.pool.take(self.indices(count))

    def optional(self, count):
        if self.null_pattern == "runs":
            mask = self.runs(count) % 2 == 1
        else:
            rate = {"none": 0, "few": 0.05, "most": 0.9, "all": 1}[self.null_pattern]
            mask = self.random.random(count) < rate
        return self.pool.take(pa.array(self.indices(count), mask=mask))

    def missing(self, count):
        return self.random.random(count) < (0 if self.null_pattern == "none" else 0.2)

    def spans(self, count):
        """The offsets, the null mask and the total length of lists, some empty and some null."""
        mask = self.missing(count)
        lengths = self.random.choice([0, 1, 2, 12], count, p=[0.4, 0.4, 0.18, 0.02]) * ~mask
        offsets = pa.array(np.concatenate([[0], lengths.cumsum()]), pa.int32())
        return offsets, pa.array(mask), int(lengths.sum())

    def list_of(self, elements, count):
        offsets, mask, total = self.spans(count)
        return pa.ListArray.from_arrays(offsets, elements(total), mask=mask)

    def lists(self, count):
        return self.list_of(self.optional, count)

    def maps(self, count):
        offsets, mask, total = self.spans(count)
        keys, values = self.required(total), self.optional(total)
        return pa.MapArray.from_arrays(offsets, keys, values, mask=mask)

    def structs(self, count):
        children = [self.required(count), self.optional(count), self.lists(count)]
        fields = [
            pa.field(name, child.type, nullable=name != "a")
            for name, child in zip("abc", children, strict=True)
        ]
        mask = pa.array(self.missing(count))
        return pa.StructArray.from_arrays(children, fields=fields, mask=mask)

    def table(self, rows):
        nestings = {
            "list": self.lists,
            "map": self.maps,
            "struct": self.structs,
            "lists": lambda count: self.list_of(self.lists, count),
            "structs": lambda count: self.list_of(self.structs, count),
            "maps": lambda count: self.list_of(self.maps, count),
        }
        nesting = str(self.random.choice(list(nestings)))
        table = pa.table({"optional": self.optional(rows), nesting: nestings[nesting](rows)})
        required = pa.field("required", self.pool.type, nullable=False)
        return table.add_column(0, required, self.required(rows))


def encoding_options(encoding):
    if encoding == "FALLBACK":
        return {"dictionary_pagesize_limit": 64}
    if encoding == "RLE_DICTIONARY":
        return {}
    return {"use_dictionary": False, "column_encoding": encoding}


def write_random_files(
    folder, kind_name, null_patterns=NULL_PATTERNS, seed=0, row_counts=ROW_COUNTS, checksums=None
):
    """One file per encoding, page version and null pattern; all else is drawn at random."""
    kind = KINDS[kind_name]
    random = np.random.default_rng([seed, zlib.crc32(kind_name.encode())])
    pools = [kind.pool(random) for _ in range(8)]
    codecs = itertools.cycle(CODECS)
    for encoding, version, nulls in itertools.product(kind.encodings, "12", null_patterns):
        rows, codec = int(random.choice(row_counts)), next(codecs)
        path = folder / f"{kind_name}-{encoding}-v{version}-{nulls}-{codec}.parquet"
        pq.write_table(
            Columns(random, pools[random.integers(len(pools))], nulls).table(rows),
            path,
            compression=codec,
            data_page_version=f"{version}.0",
            row_group_size=int(random.choice([rows, rows // 3 + 1])),
            max_rows_per_page=int(random.choice([37, 200, 20_000])),
            write_batch_size=50,
            write_page_checksum=bool(random.integers(2)) if checksums is None else checksums,
            write_statistics=bool(random.integers(2)),
            store_schema=False,
            **encoding_options(encoding),
            **kind.options,
        )
        written = pq.read_metadata(path).row_group(0).column(0).encodings
        assert encoding.replace("FALLBACK", "PLAIN") in written

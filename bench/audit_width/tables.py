"""Seeded tables of one kind of value each, and tables of any width or depth."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.audit import events
from bench.audit.events import Random

Table = Callable[[Random, int, int], pa.Table]


def decimals(kind: pa.DataType, bits: int) -> Table:
    """Amounts of either sign, whose digits take up to this many bits."""

    def table(random: Random, first: int, rows: int) -> pa.Table:
        words = random.integers(-(2**63), 2**63, (rows, kind.byte_width // 8))
        top, top_bits = divmod(bits, 64)
        words[:, top] >>= 63 - top_bits
        words[:, top + 1 :] = words[:, top : top + 1] >> 63
        amounts = pa.Array.from_buffers(kind, rows, [None, pa.py_buffer(words)])
        return pa.table({"amount": amounts})

    return table


def times(random: Random, first: int, rows: int) -> pa.Table:
    position = np.arange(first, first + rows)
    microseconds = events.FIRST_MILLISECOND * 1000 + position * 50_000
    return pa.table(
        {"ts": pa.array(microseconds - random.integers(0, 10**6, rows), "timestamp[us]")}
    )


def long_strings(random: Random, first: int, rows: int) -> pa.Table:
    """Texts of about 2 kB from a vocabulary with accents."""
    vocabulary = pa.concat_arrays([events.hex_ids(4, 5000, 6), pa.array(["café", "größe"] * 100)])
    ends = np.concatenate([[0], random.integers(100, 500, rows).cumsum()])
    words = vocabulary.take(random.integers(0, len(vocabulary), ends[-1]))
    return pa.table({"body": pc.binary_join(pa.ListArray.from_arrays(ends, words), " ")})


def booleans(random: Random, first: int, rows: int) -> pa.Table:
    return pa.table(
        {
            "even": random.random(rows) < 0.5,
            "rare": random.random(rows) < 0.01,
            "optional": events.with_nulls(random, random.random(rows) < 0.5, 0.2),
        }
    )


def few_floats(random: Random, first: int, rows: int) -> pa.Table:
    return pa.table(
        {
            "rating": random.integers(2, 11, rows) / 2,
            "discount": (events.skewed(random, 1000, rows) / 1000).astype(np.float32),
        }
    )


def integers(random: Random, first: int, rows: int) -> pa.Table:
    counts = random.geometric(0.02, rows).astype(np.int32)
    return times(random, first, rows).append_column("count", [counts])


def paths(random: Random, first: int, rows: int) -> pa.Table:
    return pa.table({"page": events.pages().take(events.skewed(random, events.PAGES, rows))})


def sorted_paths(random: Random, first: int, rows: int) -> pa.Table:
    return paths(random, first, rows).sort_by("page")


def measurements(random: Random, first: int, rows: int) -> pa.Table:
    return pa.table({"x": random.normal(20, 5, rows), "y": random.random(rows, np.float32)})


def nested(depth: int) -> Table:
    """A number inside this many structs, and one inside half as many lists. Any may be null."""

    def table(random: Random, first: int, rows: int) -> pa.Table:
        struct = pa.array(events.skewed(random, 1000, rows))
        for _ in range(depth):
            missing = pa.array(random.random(rows) < 0.2 / depth)
            struct = pa.StructArray.from_arrays([struct], ["inner"], mask=missing)
        ends = []
        elements = rows
        for _ in range(depth // 2):
            lengths = np.where(random.random(elements) < 2 / depth, 2, 1)
            ends.append(np.concatenate([[0], lengths.cumsum()]))
            elements = ends[-1][-1]
        lists = events.with_nulls(random, events.skewed(random, 1000, elements), 0.05)
        for each in reversed(ends):
            lists = pa.ListArray.from_arrays(each, lists)
        return pa.table({"structs": struct, "lists": lists})

    return table


def features(columns: int) -> Table:
    def table(random: Random, first: int, rows: int) -> pa.Table:
        return pa.table(
            {
                f"feature_{number}": random.geometric(0.02, rows)
                if number % 2
                else random.random(rows, np.float32)
                for number in range(columns)
            }
        )

    return table


def own_column(random: Random, first: int, rows: int) -> pa.Table:
    """No two files have one schema."""
    return pa.table({"id": np.arange(first, first + rows), f"own_{first}": random.random(rows)})

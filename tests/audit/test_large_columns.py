"""Columns big enough to be split among threads, partitioned and spilled."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from support.audit import audit, audit_exactly, write
from support.command import finetooth

ROWS = 300_000


def scattered(numbers):
    """Multiplying by an odd number permutes the 64-bit integers: it keeps the distinct count."""
    return (numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)).view(np.int64)


def as_text(numbers, prefix):
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def draws(random):
    return random.integers(0, ROWS, ROWS)


def rising_with_one_repeat(random):
    values = np.arange(ROWS)
    values[-1] = values[5]
    return values


def narrow_with_late_outliers(random):
    return np.concatenate([draws(random), [2**62, -(2**62)], draws(random)[:1000]])


COLUMNS = {
    "scattered": lambda random: scattered(draws(random)),
    "narrow": lambda random: draws(random).astype(np.int32) - 1000,
    "narrow with late outliers": narrow_with_late_outliers,
    "rising": lambda random: np.sort(scattered(draws(random))),
    "rising with one repeat": rising_with_one_repeat,
    "rising in each row group": lambda random: np.arange(ROWS) % 70_000 * 1_000_003,
    "nearly rising": lambda random: np.arange(ROWS) * 50 - random.integers(0, 2000, ROWS),
    "only high bits differ": lambda random: draws(random) << 44,
    "one value dominates": lambda random: scattered(draws(random)) * (random.random(ROWS) < 0.3),
    "prices": lambda random: pa.array(
        random.lognormal(3, 3, ROWS).round(2), mask=random.random(ROWS) < 0.3
    ),
    "floats of every size": lambda random: np.ldexp(
        random.normal(size=ROWS), random.integers(-1074, 990, ROWS)
    ),
    "floats with full mantissas": lambda random: np.nextafter(2.0, 0) - draws(random) * 2.0**-52,
    "few floats": lambda random: draws(random) % 900 / 8,
    "few values and then many": lambda random: scattered(
        draws(random) % (np.arange(ROWS) // 50 + 1)
    ),
    "few values of which one hashes to 0": lambda random: (
        (draws(random) // 290_000) * 0x61C8864680B583EB
    ),
    "float32": lambda random: random.normal(size=ROWS).astype(np.float32),
    "short strings": lambda random: as_text(draws(random), ""),
    "long strings": lambda random: as_text(draws(random), "https://example.com/products/"),
    "decimals": lambda random: pa.array(scattered(draws(random))).cast(pa.decimal128(30, 3)),
    "decimals beyond 128 bits": lambda random: pa.array(
        [int(each) * 10**45 for each in scattered(draws(random)[:20_000] % 9000)],
        pa.decimal256(70, 0),
    ),
}


@pytest.mark.parametrize("column", COLUMNS)
def test_patterns_of_values(tmp_path, column):
    columns = {"x": COLUMNS[column](np.random.default_rng(0))}
    write(tmp_path / "plain.parquet", columns, use_dictionary=False)
    write(tmp_path / "row-groups.parquet", columns, row_group_size=70_000)
    audit_exactly(tmp_path, "--threads", 3)


@pytest.mark.parametrize(
    ("distinct", "make"),
    [
        pytest.param(1_000_000, scattered, marks=pytest.mark.threads),
        (10_000_000, scattered),
        (2_000_000, lambda numbers: as_text(numbers, "a visitor's id: " * 2)),
    ],
    ids=["fewer integers", "integers", "strings"],
)
def test_more_distinct_values_than_fit_in_memory(tmp_path, distinct, make):
    # The repeats come last, long after their first copies have gone to disk.
    numbers = np.concatenate([np.arange(distinct), np.arange(0, distinct, 7)])
    path = write(tmp_path / "ids.parquet", {"x": make(numbers)}, use_dictionary=False)
    spills = tmp_path / "spills"
    spills.mkdir()
    limit = ("--memory-limit", "64M", "--threads", 2)

    row = audit(path, *limit, "--temp-dir", spills)["ids.parquet"]

    assert (row["status"], row["rows"], row["x.distinct"]) == ("ok", len(numbers), distinct)
    assert not list(spills.iterdir())
    spills.rmdir()
    # That it did spill shows when it cannot. A missing --temp-dir would be refused unused.
    refused = finetooth("audit", path, *limit, env={"TMPDIR": str(spills)}, status=2)
    assert str(spills) in refused.stderr
    path.unlink()

"""Inputs that make many tasks: a batch takes some 30 small files."""

import gzip
import random
import shutil

import numpy as np
import pyarrow as pa
from support.shards import parquet_bytes, write_files

DAYS, PARTS = 20, 10


def shard_name(day, part):
    return f"events/day=2025-03-{day + 1:02}/part-{part}.parquet"


def starts_a_day(request):
    """Finding the worker behind a request is slow, so tests look at only these."""
    return request.is_download and request.key.endswith("part-0.parquet")


def write_data(folder, examples):
    numbers = np.random.default_rng(6)
    files = {}
    for day in range(DAYS):
        for part in range(PARTS):
            # Enough users that the totals' sketches turn from exact sets into estimates.
            users = numbers.integers(0, 10**6, 700)
            revenue = pa.array(numbers.lognormal(size=700), mask=numbers.random(700) < 0.02)
            if (day, part) == (7, 3):
                revenue = pa.nulls(700, pa.float64())
            table = pa.table({"user_id": users, "revenue": revenue, "tag": users.astype(str)})
            files[shard_name(day, part)] = parquet_bytes(table)
    files[shard_name(11, 5)] = files[shard_name(11, 5)][:-100]
    files[shard_name(15, 9)] = files[shard_name(15, 8)]

    dump = (examples / "lustre_debug.out").read_bytes()
    files["dumps/older.out.gz"] = gzip.compress(dump[: dump.index(b"\n", 50_000) + 1])
    words = random.Random(6)
    for index in range(4):
        lines = (
            f"{words.getrandbits(20):06x} {words.getrandbits(12):04x}\n" for _ in range(60_000)
        )
        files[f"words/{index}.log"] = "".join(lines).encode()
    write_files(folder, files)
    shutil.copy(examples / "lustre_debug.out", folder / "dumps")

"""pyarrow: read a file, then run a compute function per metric."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench.audit.peers.job import CPUS, Column, Job, Row, run, s3_store

STEPS: dict[str, Callable[[pa.ChunkedArray, Column], pa.ChunkedArray]] = {
    "flat": lambda source, _: source,
    "field": lambda source, column: pc.struct_field(source, column.fields),
    "element": lambda source, _: pc.list_flatten(source, recursive=True),
    "key": lambda source, _: pa.chunked_array(chunk.keys for chunk in source.chunks),
    "value": lambda source, _: pa.chunked_array(chunk.items for chunk in source.chunks),
}


def profile(table: pa.Table, column: Column) -> Row:
    values = STEPS[column.step](table[column.source], column)
    found: dict[str, Any] = {"nulls": values.null_count}
    if "distinct" in column.metrics:
        found["distinct"] = pc.count_distinct(values).as_py()
    if "min" in column.metrics:
        found |= pc.min_max(values).as_py()
    if "sum" in column.metrics:
        found["sum"] = pc.sum(values).as_py()
    if "mean" in column.metrics:
        count = len(values) - values.null_count
        found["mean"] = found["sum"] / count if count else None
    if "nans" in column.metrics:
        found["nans"] = pc.sum(pc.is_nan(values)).as_py()
    return {f"{column.name}.{metric}": value for metric, value in found.items()}


def scan(job: Job, file: str, pool: ThreadPoolExecutor | None = None) -> Row:
    if job.is_remote:
        reader = pq.ParquetFile(
            s3_store().open_input_file(file.removeprefix("s3://")), pre_buffer=True
        )
    else:
        reader = pq.ParquetFile(file, memory_map=True, pre_buffer=False)
    sources = list(dict.fromkeys(column.source for column in job.columns))
    table = reader.read(sources, use_threads=pool is not None)
    row = {"file": file, "rows": table.num_rows}
    profile_column = partial(profile, table)
    for part in pool.map(profile_column, job.columns) if pool else map(profile_column, job.columns):
        row |= part
    return row


def columns_in_threads(job: Job) -> Iterable[Row]:
    with ThreadPoolExecutor(CPUS) as pool:
        return [scan(job, file, pool) for file in job.files()]


if __name__ == "__main__":
    run(
        {
            "processes": lambda job: job.in_processes(partial(scan, job)),
            "threads": lambda job: job.in_threads(partial(scan, job)),
            "columns": columns_in_threads,
        }
    )

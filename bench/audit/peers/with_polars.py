"""Polars: lazy scans with one expression per metric."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import batched
from typing import Final

import polars as pl

from bench.audit.peers.job import Column, Job, Row, run

FILES_PER_BATCH = 32
# Up to twice as fast on these jobs as the streaming engine.
ENGINE: Final = "in-memory"

STEPS: dict[str, Callable[[pl.Expr, Column], pl.Expr]] = {
    "flat": lambda source, _: source,
    "field": lambda source, column: reduce(
        lambda outer, name: outer.struct.field(name), column.fields, source
    ),
    "element": lambda source, column: reduce(
        lambda outer, _: outer.explode(keep_nulls=False), range(column.list_depth), source
    ),
    "key": lambda source, _: source.map.keys().explode(keep_nulls=False),
    "value": lambda source, _: source.map.values().explode(keep_nulls=False),
}
METRICS: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "nulls": lambda values: values.null_count(),
    "distinct": lambda values: values.n_unique() - (values.null_count() > 0),
    "min": lambda values: values.min(),
    "max": lambda values: values.max(),
    "sum": lambda values: values.sum(),
    "mean": lambda values: values.mean(),
    "nans": lambda values: values.is_nan().sum(),
}


def aggregates(job: Job) -> list[pl.Expr]:
    found = [pl.len().alias("rows")]
    for column in job.columns:
        values = STEPS[column.step](pl.col(column.source), column)
        found += [METRICS[name](values).alias(f"{column.name}.{name}") for name in column.metrics]
    return found


def per_file(job: Job) -> Iterable[Row]:
    expressions = aggregates(job)
    for files in batched(job.files(), FILES_PER_BATCH, strict=False):
        queries = [pl.scan_parquet(file, glob=False).select(expressions) for file in files]
        for file, frame in zip(files, pl.collect_all(queries, engine=ENGINE), strict=True):
            yield {"file": file, **frame.row(0, named=True)}


def in_threads(job: Job) -> Iterable[Row]:
    expressions = aggregates(job)

    def scan(file: str) -> Row:
        frame = pl.scan_parquet(file, glob=False).select(expressions).collect(engine=ENGINE)
        return {"file": file, **frame.row(0, named=True)}

    return job.in_threads(scan)


def grouped(job: Job) -> Iterable[Row]:
    query = pl.scan_parquet(job.glob, include_file_paths="file").group_by("file")
    return list(query.agg(aggregates(job)).collect(engine=ENGINE).iter_rows(named=True))


if __name__ == "__main__":
    run({"per-file": per_file, "grouped": grouped, "threads": in_threads})

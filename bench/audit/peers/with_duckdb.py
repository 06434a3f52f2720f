"""DuckDB: aggregate queries over read_parquet."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from itertools import batched
from pathlib import Path
from urllib.parse import urlsplit

import duckdb

from bench.audit.peers.job import Column, Job, Row, run

# Hundreds of distinct counts in one query take many times as long as in several.
COLUMNS_PER_QUERY = 30

STEPS = {
    "flat": '"{source}"',
    "field": '"{source}"."{field}"',
    "element": 'unnest("{source}", recursive := true)',
    "key": 'unnest(map_keys("{source}"))',
    "value": 'unnest(map_values("{source}"))',
}
METRICS = {
    "nulls": "count(*) - count({})",
    "distinct": "count(DISTINCT {})",
    "min": "min({})",
    "max": "max({})",
    "sum": "sum({})",
    "mean": "avg({})",
    "nans": "count_if(isnan({}))",
}


def connect(job: Job) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "preserve_insertion_order": False}
    )
    if job.is_remote:
        (httpfs,) = Path(*import_module("duckdb_extension_httpfs").__path__).rglob("httpfs.*")
        connection.load_extension(str(httpfs))
        # Each thread has one request in flight.
        connection.execute(f"SET threads = {job.workers()}")
        endpoint = urlsplit(os.environ["AWS_ENDPOINT_URL"])
        connection.execute(
            f"""CREATE SECRET (TYPE s3, URL_STYLE 'path', ENDPOINT '{endpoint.netloc}',
                USE_SSL {endpoint.scheme == "https"}, REGION '{os.environ["AWS_REGION"]}',
                KEY_ID '{os.environ["AWS_ACCESS_KEY_ID"]}',
                SECRET '{os.environ["AWS_SECRET_ACCESS_KEY"]}')"""
        )
    return connection


def queries(job: Job, by_file: bool) -> list[str]:
    """Each list or map needs a query of its own, whose rows are its elements."""
    groups: dict[str | None, list[Column]] = defaultdict(list)
    for column in job.columns:
        groups[column.source if column.is_repeated else None].append(column)
    batches = [
        (source, batch)
        for source, columns in groups.items()
        for batch in batched(columns, COLUMNS_PER_QUERY, strict=False)
    ]
    found = []
    for source, columns in batches:
        inner = ["filename AS file"] if by_file else []
        outer = (["file"] if by_file else []) + ([] if source else ["count(*) AS rows"])
        for number, column in enumerate(columns):
            values = STEPS[column.step].format(
                source=column.source, field='"."'.join(column.fields)
            )
            inner.append(f"{values} AS c{number}")
            outer += [
                f'{METRICS[metric].format(f"c{number}")} AS "{column.name}.{metric}"'
                for metric in column.metrics
            ]
        found.append(
            f"SELECT {', '.join(outer)} FROM (SELECT {', '.join(inner)} FROM read_parquet($1)) "
            + ("GROUP BY file" if by_file else "")
        )
    return found


def fetch(connection: duckdb.DuckDBPyConnection, query: str, path: str) -> list[Row]:
    result = connection.execute(query, [path])
    names = [name for name, *_ in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scan(connection: duckdb.DuckDBPyConnection, statements: list[str], file: str) -> Row:
    row = {"file": file}
    with connection.cursor() as cursor:
        for query in statements:
            row |= fetch(cursor, query, file)[0]
    return row


def per_file(job: Job) -> Iterable[Row]:
    return job.in_threads(partial(scan, connect(job), queries(job, by_file=False)))


def grouped(job: Job) -> Iterable[Row]:
    connection = connect(job)
    rows: dict[str, Row] = defaultdict(dict)
    for query in queries(job, by_file=True):
        for row in fetch(connection, query, job.glob):
            rows[row["file"]] |= row
    return rows.values()


if __name__ == "__main__":
    run({"per-file": per_file, "grouped": grouped})

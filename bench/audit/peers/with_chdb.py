"""chDB: ClickHouse's aggregates over its file and s3 table functions."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from itertools import batched
from typing import Any

import chdb

from bench.audit.peers.job import Column, Job, Row, run

# More would pass its limits on the size of a query.
COLUMNS_PER_QUERY = 500

STEPS = {
    "flat": "`{source}`",
    "field": "`{source}`.`{field}`",
    "element": "`{source}`",
    "key": "mapKeys(`{source}`)",
    "value": "mapValues(`{source}`)",
}
FUNCTIONS = {"distinct": "uniqExact", "min": "min", "max": "max", "sum": "sum", "mean": "avg"}
SETTINGS = """SETTINGS output_format_json_quote_64bit_integers = 0,
    output_format_json_quote_decimals = 1, max_query_size = 10000000"""


def aggregate(column: Column, metric: str) -> str:
    values = STEPS[column.step].format(source=column.source, field="`.`".join(column.fields))
    if column.list_depth > 1:
        values = f"arrayFlatten({values})"
    if metric in FUNCTIONS:
        return f"{FUNCTIONS[metric]}{'Array' if column.is_repeated else ''}({values})"
    test = {"nulls": "isNull", "nans": "isNaN"}[metric]
    if column.is_repeated:
        return f"sum(arrayCount(x -> {test}(x), {values}))"
    return f"countIf({test}({values}))"


def select_lists(job: Job) -> list[str]:
    return [
        "count() AS rows, "
        + ", ".join(
            f"{aggregate(column, metric)} AS `{column.name}.{metric}`"
            for column in columns
            for metric in column.metrics
        )
        for columns in batched(job.columns, COLUMNS_PER_QUERY, strict=False)
    ]


def table(path: str) -> str:
    if not path.startswith("s3://"):
        return f"file('{path}', Parquet)"
    url = f"{os.environ['AWS_ENDPOINT_URL']}/{path.removeprefix('s3://')}"
    keys = f"'{os.environ['AWS_ACCESS_KEY_ID']}', '{os.environ['AWS_SECRET_ACCESS_KEY']}'"
    return f"s3('{url}', {keys}, 'Parquet')"


def fetch(connection: Any, query: str) -> list[Row]:
    lines = connection.query(f"{query} {SETTINGS}", "JSONEachRow").bytes().splitlines()
    return [json.loads(line) for line in lines]


def grouped(job: Job) -> Iterable[Row]:
    connection = chdb.connect()
    if job.is_remote:
        connection.query(f"SET max_threads = {job.workers()}")
    rows: dict[str, Row] = defaultdict(dict)
    for metrics in select_lists(job):
        query = f"SELECT _path AS file, {metrics} FROM {table(job.glob)} GROUP BY file"
        for row in fetch(connection, query):
            rows[row["file"]] |= row
    return rows.values()


def per_file(job: Job) -> Iterable[Row]:
    batches = select_lists(job)

    def scan(file: str) -> Row:
        row = {"file": file}
        with chdb.connect() as connection:
            for metrics in batches:
                row |= fetch(connection, f"SELECT {metrics} FROM {table(file)}")[0]
        return row

    # The engine stops when its last connection closes.
    with chdb.connect():
        return job.in_threads(scan)


if __name__ == "__main__":
    run({"per-file": per_file, "grouped": grouped})

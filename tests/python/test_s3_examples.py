"""examples/s3, run as their docstrings say."""

import io
import math
import os
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.minio import aws_variables
from support.shards import parquet_bytes

EVENTS = {
    "events/day=1/a b.parquet": {"user_id": [1, 1, None, 2], "revenue": [0.5, 1.0, 4.0, 2.0]},
    "events/day=2/b.parquet": {"user_id": [3, 4, 5], "revenue": [1.0, 1.0, 0.25]},
}


@pytest.fixture
def run(project, bucket, tmp_path):
    bucket.put({key: parquet_bytes(pa.table(columns)) for key, columns in EVENTS.items()})
    bucket.put({"events/_SUCCESS": b"", "events/notes.txt": b"hello"})

    def run(script, *prefixes, status=0):
        urls = [f"{bucket.url}/{prefix}" for prefix in prefixes]
        done = subprocess.run(
            [sys.executable, project / "examples" / "s3" / script, *urls],
            cwd=tmp_path,
            env=os.environ | aws_variables(bucket.minio.port),
            capture_output=True,
            text=True,
            timeout=120,
        )
        messages = [line for line in done.stderr.splitlines() if "nothing to grow" not in line]
        assert (done.returncode, messages) == (status, [])
        return done.stdout

    return run


def download(bucket, key):
    body = bucket.minio.client.get_object(Bucket=bucket.name, Key=key)["Body"]
    return pq.ParquetFile(io.BytesIO(body.read()))


@pytest.mark.parametrize(
    ("script", "users", "revenue"),
    [
        ("scan_in_three_steps.py", "distinct_users", "revenue_sum"),
        ("scan_with_audit.py", "user_id.distinct", "revenue.sum"),
    ],
)
def test_the_report_has_a_row_for_every_file(run, bucket, tmp_path, script, users, revenue):
    bucket.put({"events/day=3/cut.parquet": b"PAR1 and then nothing"})
    run(script, "events/")
    report = pd.read_csv(tmp_path / "parquet_scan_report.csv")
    assert report[["rows", users, revenue]][:2].values.tolist() == [[4, 2, 7.5], [3, 3, 2.25]]
    assert report["error"].notna().tolist() == [False, False, True]
    assert math.isnan(report[users][2])


def test_the_schema_check(run, bucket):
    assert run("check_schemas.py", "events/") == ""
    bucket.put({"events/day=3/c.parquet": parquet_bytes(pa.table({"user_id": ["7"]}))})
    assert run("check_schemas.py", "events/", status=1).splitlines() == [
        f"{bucket.url}/events/day=3/c.parquet: user_id is string, not int64",
        f"{bucket.url}/events/day=3/c.parquet: revenue is missing, not double",
    ]


def test_the_transform(run, bucket):
    assert run("transform.py", "events/", "revenue") == "wrote 5 rows in 2 files\n"
    totals = download(bucket, "revenue/day=1/a b.parquet").read()
    assert totals.to_pydict() == {"user_id": [1, 2], "revenue_sum": [1.5, 2.0]}


def test_the_rewrite(run, bucket):
    assert "rewrote 2 files" in run("rewrite.py", "events/", "copy/")
    for key, columns in EVENTS.items():
        copy = download(bucket, key.replace("events", "copy"))
        assert copy.metadata.row_group(0).column(0).compression == "ZSTD"
        assert copy.read().to_pydict() == columns

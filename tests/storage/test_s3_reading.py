import threading

import pytest
from support.command import json_rows
from support.shards import big_shard, shard, write_files


def without_file(rows):
    return [row | {"file": None} for row in rows]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--columns", "c2,c7"],
        ["--threads", "1", "--memory-limit", "64M"],
        ["--threads", "2", "--memory-limit", "64M", "--columns", "c0,c1,c9"],
    ],
)
@pytest.mark.threads
def test_the_report_equals_the_local_one(bucket, tmp_path, options):
    objects = {
        "day=1/big.parquet": big_shard(),
        "day=1/cut.parquet": big_shard()[:500_000],
        "day=1/empty.parquet": b"",
        "day=1/two-bytes.parquet": b"PA",
        "day=2/long-footer.parquet": big_shard(20_000, 200),
        "day=2/small.parquet": shard(),
    } | {f"day=3/{number}.parquet": big_shard(5000, 1, number) for number in range(12)}
    write_files(tmp_path, objects)
    bucket.put(objects)
    local = json_rows("audit", tmp_path, *options, "--fail-on", "never")
    assert [row["status"] for row in local].count("ok") == 15
    assert without_file(bucket.audit(bucket.url, *options).values()) == without_file(local)


def test_each_byte_is_fetched_once_and_a_small_object_in_one_request(bucket):
    bucket.put({"big.parquet": big_shard(), "small.parquet": big_shard(10_000, 2)})
    bucket.audit(bucket.url)
    downloads = bucket.proxy.downloads
    assert all("if-match" in request.headers for request in downloads)
    assert [request.key for request in downloads].count("small.parquet") == 1
    fetched = sum(request.reply_bytes for request in downloads if request.key == "big.parquet")
    assert fetched <= len(big_shard())


def test_only_the_needed_columns_are_fetched(bucket):
    bucket.put({"big.parquet": big_shard()})
    bucket.audit(bucket.url, "--columns", "c3,c4")
    fetched = sum(request.reply_bytes for request in bucket.proxy.downloads)
    assert 0.19 < fetched / len(big_shard()) < 0.22
    # The footer to check the names and again to scan, the first four bytes, and the two
    # neighbours together in each of four row groups.
    assert len(bucket.proxy.downloads) == 7


def test_one_thread_keeps_requests_for_many_files_in_flight(bucket):
    files = 20
    shards = {f"{number}.parquet": big_shard(30_000, 1) for number in range(files)}
    # Names are checked against the first file alone.
    bucket.put(shards | {"+first.parquet": big_shard(100, 1)})
    # Opens only for all footers together, and then for all columns together.
    gate = threading.Barrier(files, timeout=30)

    def hold(request):
        if request.key in shards:
            gate.wait()

    bucket.proxy.intercept = hold
    assert len(bucket.audit(bucket.url, "--threads", "1", "--columns", "c0")) == files + 1
    assert not gate.broken


def test_local_and_remote_files_in_one_run(bucket, tmp_path):
    write_files(tmp_path, ["a.parquet"])
    bucket.put({"b.parquet": shard(5)})
    assert [row["rows"] for row in bucket.audit(tmp_path, bucket.url).values()] == [3, 5]

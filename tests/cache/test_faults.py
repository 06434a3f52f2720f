import random
import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.command import finetooth, wait_until
from support.proxy import Fault
from support.shards import shard

from cache.runs import OPTIONS, query, reuse_count, reused, start, stored


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_finished_files_outlive_a_run_that_hangs_and_is_stopped(bucket, cache, stop):
    bucket.put({f"{number}.parquet": shard(number) for number in range(10)})
    bucket.proxy.intercept = lambda it: Fault.STALL if it.key == "9.parquet" else None
    with start(bucket.url, "--cache", cache, env=bucket.env) as process:
        try:
            wait_until(lambda: cache.exists() and stored(cache) == 9)
        finally:
            process.send_signal(stop)
    bucket.proxy.intercept = lambda _: None
    assert reused(bucket.url, cache=cache, env=bucket.env) == 9


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_in_the_middle_of_a_commit(shards, cache, seed):
    journal, kept = cache.with_name(f"{cache.name}-journal"), 0
    if seed > 0:
        finetooth("audit", shards / "0*", "--cache", cache, "--fail-on", "never")
        kept = 10
    with start(shards, "--cache", cache) as process:
        while process.poll() is None and not journal.exists():
            pass
        time.sleep(random.Random(seed).random() / 500)
        process.kill()
    assert reused(shards, cache=cache) >= kept
    assert reused(shards, cache=cache) == 60


def test_a_full_disk_costs_neither_the_report_nor_earlier_results(shards, cache):
    reused(shards / "0*", cache=cache)
    room = cache.stat().st_size + 40_000

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = finetooth("audit", shards, *OPTIONS, "--cache", cache, preexec_fn=limit_files)
    assert done.stdout == finetooth("audit", shards, *OPTIONS).stdout
    assert f"cannot write the cache {cache}" in done.stderr
    assert 10 <= reused(shards, cache=cache) < 60
    assert reused(shards, cache=cache) == 60


@pytest.mark.threads
def test_several_runs_share_one_cache(shards, cache):
    paths = [shards / f"{digit}*" for digit in range(6)] + [shards] * 2
    with ThreadPoolExecutor(len(paths)) as pool:
        list(pool.map(lambda path: reused(path, cache=cache), paths[:6]))
        assert reused(shards, cache=cache) == 60
        cache.unlink()
        list(pool.map(lambda path: reused(path, cache=cache), paths))
    assert reused(shards, cache=cache) == 60


def test_a_damaged_or_misplaced_result_is_read_again(shards, cache):
    reused(shards, cache=cache)
    (first,), (second,) = query(cache, "SELECT result FROM results WHERE rowid <= 2")
    flipped = second[:40] + bytes([second[40] ^ 1]) + second[41:]
    for row, result in enumerate([first[:-1], flipped, first, b"", "text"], start=1):
        query(cache, "UPDATE results SET result = ? WHERE rowid = ?", result, row)
    assert reused(shards, cache=cache) == 55
    assert reused(shards, cache=cache) == 60


def test_damage_anywhere_never_gives_a_wrong_row(shards, cache):
    expected = finetooth("audit", shards, *OPTIONS, "--cache", cache).stdout
    whole, chance = cache.read_bytes(), random.Random(0)
    page = query(cache, "PRAGMA page_size")[0][0]
    damaged = [whole[:100], whole[: len(whole) // 2], whole[:100] + bytes(len(whole))]
    for offset in [
        100,
        page - 200,
        *range(page, 6 * page, page),
        *chance.sample(range(page, len(whole)), 4),
    ]:
        damaged.append(whole[:offset] + chance.randbytes(200) + whole[offset + 200 :])
    for content in damaged:
        cache.write_bytes(content)
        runs = [finetooth("audit", shards, *OPTIONS, "--cache", cache) for _ in range(3)]
        assert [done.stdout for done in runs] == [expected] * 3
        assert reuse_count(runs[-1].stderr) == 60


def other_database(path):
    query(path, "PRAGMA journal_mode = WAL")
    query(path, "CREATE TABLE results (file, result)")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("notes\n"),
        lambda path: path.write_bytes(shard()),
        other_database,
    ],
    ids=["text", "parquet", "database"],
)
def test_a_file_that_is_no_cache_is_refused_and_left_alone(shards, cache, make):
    make(cache)
    before = cache.read_bytes(), cache.stat().st_mtime_ns
    done = finetooth("audit", shards, "--cache", cache, status=2)
    assert f"{cache} is not a finetooth cache" in done.stderr
    assert (cache.read_bytes(), cache.stat().st_mtime_ns) == before
    assert list(cache.parent.iterdir()) == [cache]


def test_a_cache_of_a_later_format_is_refused_and_left_alone(shards, cache):
    reused(shards, cache=cache)
    query(cache, "PRAGMA user_version = 999")
    before = cache.read_bytes()
    assert "later release" in finetooth("audit", shards, "--cache", cache, status=2).stderr
    assert cache.read_bytes() == before


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--cache", "absent/cache"], "No such file or directory"),
        (["--cache", "."], "not a regular file"),
        (["--cache", "s3://bucket/cache"], "must be a local file"),
        (["--cache", "a.csv", "-o", "./a.csv"], "both the cache and an output"),
    ],
)
def test_a_place_that_cannot_hold_a_cache(shards, tmp_path, args, cause):
    assert cause in finetooth("audit", shards, *args, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())

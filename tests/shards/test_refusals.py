import re
import shutil

import pytest
from cache.runs import query, start, stored
from support.command import finetooth, wait_until
from support.proxy import Fault
from support.shards import shard

from shards.jobs import assert_merges_as_one_run, refusal, scan, scan_all
from triage import sets


def test_missing_shares_are_named_as_sbatch_takes_them(events, shares):
    for index in (0, 2, 6):
        scan(events, index, 8, shares)
    assert "shares 1,3-5,7 of 8 are missing" in refusal(shares)


def test_a_job_that_was_killed_is_unfinished_and_resumes(bucket, shares):
    bucket.put({f"{number}.parquet": shard(number) for number in range(10)})
    bucket.proxy.intercept = lambda it: Fault.STALL if it.key == "9.parquet" else None
    shares.mkdir()
    cache = shares / "0.cache"
    with start(bucket.url, "--shard", "0/1", "--cache", cache, env=bucket.env) as process:
        try:
            wait_until(lambda: cache.exists() and stored(cache) == 9)
        finally:
            process.kill()
    assert f"share 0 ({cache}) is unfinished" in refusal(shares)
    bucket.proxy.intercept = lambda _: None
    assert scan(bucket.url, 0, 1, shares, env=bucket.env) == 9
    assert_merges_as_one_run(bucket.url, shares, env=bucket.env)


def test_last_nights_shares_do_not_stand_in_for_jobs_that_failed(fresh, shares):
    scan_all(fresh, 2, shares)
    shutil.rmtree(fresh)
    for index in range(2):
        cache = shares / f"{index}.cache"
        finetooth("audit", fresh, "--shard", f"{index}/2", "--cache", cache, status=2)
    assert f"shares 0-1 ({shares}/0.cache and 1 more) are unfinished" in refusal(shares)


@pytest.mark.parametrize(
    ("change", "files"),
    [
        (lambda file: shutil.copy(file, file.with_name("new.parquet")), 24),
        (lambda file: file.unlink(), 22),
        (lambda file: file.write_bytes(file.read_bytes()), 23),
        (lambda file: file.rename(file.with_name("other.parquet")), 23),
    ],
    ids=["added", "removed", "rewritten", "renamed"],
)
def test_a_listing_that_changed_between_jobs(fresh, shares, change, files):
    scan_all(fresh, 3, shares)
    change(fresh / sets.name(5))
    scan(fresh, 1, 3, shares)
    message = refusal(shares)
    assert "different listings" in message
    assert f"shares 0,2 ({shares}/0.cache and 1 more) saw 23 files" in message
    assert f"share 1 ({shares}/1.cache) saw {files} files" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--columns", "id"], "different options: shares 0,2 .* had no --columns; share 1 "),
        (["--sum", "id"], "share 1 .* had no --columns and --sum id"),
        (["--exclude", "cut.*"], r"share 1 .* saw 22 files .* with --exclude cut\.\*"),
    ],
)
def test_a_job_with_other_options(events, shares, options, cause):
    scan_all(events, 3, shares)
    scan(events, 1, 3, shares, *options)
    assert re.search(cause, refusal(shares))


def test_caches_left_by_a_run_with_more_jobs(events, shares):
    scan_all(events, 4, shares)
    scan_all(events, 3, shares)
    assert f"of 3; share 3 ({shares}/3.cache) of 4" in refusal(shares)


def test_caches_that_do_not_belong(events, shares):
    scan_all(events, 2, shares)
    other = shares / "other.cache"
    shutil.copy(shares / "1.cache", other)
    assert f"{shares}/1.cache and {other} both hold share 1" in refusal(shares)
    other.unlink()
    finetooth("audit", events, "--cache", other, status=1)
    assert f"there is no share in {other}" in refusal(shares)
    other.write_text("notes\n")
    assert f"{other} is not a finetooth cache" in refusal(shares)


def test_a_lost_result_is_never_a_lost_row(events, shares):
    scan_all(events, 2, shares)
    query(shares / "1.cache", "UPDATE results SET result = x'00' WHERE rowid = 1")
    assert "has lost the results of 1 file of share 1" in refusal(shares)


def test_a_column_that_no_share_has(events, shares):
    scan_all(events, 2, shares, "--columns", "userid")
    assert re.search("no file has a column userid.*user_id", refusal(shares))
    assert "they had --columns userid" in refusal(shares, "--columns", "id")


def test_a_merge_replaces_neither_data_nor_a_cache(fresh, shares, tmp_path):
    scan_all(fresh.name, 2, shares, cwd=fresh.parent)
    cache = (shares / "0.cache").rename(shares / "0.csv")
    for victim in (cache, fresh / sets.name(1)):
        before = victim.read_bytes()
        assert "one of the inputs" in refusal(shares, "-o", victim, cwd=shares)
        assert victim.read_bytes() == before


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--shard", "0/2"], "needs a --cache"),
        (["--cache", "c", "--shard", "2/2"], "numbered from 0 to 1"),
        (["--cache", "c", "--shard", "0/0"], "N must be from 1"),
        (["--cache", "c", "--shard", "0/1000001"], "N must be from 1 to 1,000,000"),
        (["--cache", "c", "--shard", "/"], "takes I/N"),
        (["--cache", "c", "--shard", "1/2x"], "takes I/N"),
        (["--cache", "c", "--shard", "0/2", "-o", "a.csv"], "give --output to `finetooth merge`"),
    ],
)
def test_wrong_usage_leaves_no_file(events, tmp_path, args, cause):
    assert cause in finetooth("audit", events, *args, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())

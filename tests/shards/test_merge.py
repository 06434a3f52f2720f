import json
import resource
import shutil
import subprocess

import pytest
from cache.runs import query
from delta.tables import Table, remove
from support.command import finetooth
from support.proxy import refusal
from support.shards import shard

import finetooth as package
from shards.jobs import assert_merges_as_one_run, outcome, scan, scan_all
from triage import sets


@pytest.mark.parametrize("count", [1, 3, 30])
def test_a_merge_writes_the_bytes_of_a_single_run(events, shares, count):
    """With 30 shares of 23 files, some are empty."""
    scan_all(events, count, shares)
    merged = assert_merges_as_one_run(events, shares)
    kinds = {finding["kind"] for finding in json.loads(merged["findings.json"])}
    assert {"null_spike", "duplicate_file", "unreadable"} <= kinds
    assert merged["status"] == 1


def test_each_file_is_read_by_one_job(events, shares):
    scan_all(events, 3, shares)
    read = [query(shares / f"{index}.cache", "SELECT file FROM results") for index in range(3)]
    assert all(read)
    assert sorted(file for rows in read for (file,) in rows) == sorted(
        map(str, events.rglob("*.parquet"))
    )
    planned = finetooth("audit", events, "--shard", "1/3", "--dry-run").stdout
    assert f"{len(read[1])} files" in planned


def test_one_scan_serves_any_report(events, shares, tmp_path):
    scan_all(events, 3, shares)
    rules, known = tmp_path / "rules.toml", tmp_path / "known.csv"
    finetooth("merge", shares, "--suggest-rules", rules, "--findings", known, status=1)
    for options in [
        ["--long", "--distinct", "user_id", "--sum", "late"],
        ["--by", "dt", "--show-values"],
        ["--rules", rules, "--baseline", known, "--ignore", "unreadable"],
        ["--focus", f"**/{sets.name(1)}"],
    ]:
        assert_merges_as_one_run(events, shares, *options)


def test_the_jobs_options_hold_for_the_merge(events, shares, tmp_path):
    """All shares but one lack the column `late`."""
    options = ["--columns", "late,user_id", "--sum", "late", "--long"]
    scan_all(events, 3, shares, *options)
    single = outcome(tmp_path, "audit", events, *options)
    assert outcome(tmp_path, "merge", shares) == single
    assert outcome(tmp_path, "merge", shares, *options) == single


def test_files_written_a_moment_ago_are_merged_but_not_reused(fresh, shares):
    subprocess.run(["touch", "-d", "tomorrow", *fresh.rglob("*.parquet")], check=True)
    scan_all(fresh, 2, shares)
    assert_merges_as_one_run(fresh, shares)
    assert scan_all(fresh, 2, shares) == 0


def test_jobs_and_merge_may_run_from_any_folder(events, shares, tmp_path):
    scan(events.name, 0, 3, shares, cwd=events.parent)
    scan(".", 1, 3, shares, cwd=events)
    scan(events / "**/*.parquet", 2, 3, shares)
    single = outcome(tmp_path, "audit", events.name, cwd=events.parent)
    assert outcome(tmp_path, "merge", shares, cwd=tmp_path) == single


def test_caches_serve_the_next_night_and_another_number_of_jobs(events, shares):
    assert scan_all(events, 4, shares, "--exclude", "dt=2025-03-23") == 0
    assert scan_all(events, 4, shares) == 22
    assert_merges_as_one_run(events, shares)
    assert 0 < scan_all(events, 6, shares) < 23
    assert_merges_as_one_run(events, shares)


def test_a_cache_given_twice_counts_once_and_needs_no_right_to_write(events, shares, tmp_path):
    scan_all(events, 2, shares)
    before = {cache: cache.read_bytes() for cache in shares.iterdir()}
    for cache in before:
        cache.chmod(0o400)
    merged = outcome(tmp_path, "merge", shares / "1.cache", shares, "0.cache", cwd=shares)
    assert merged == outcome(tmp_path, "audit", events)
    assert {cache: cache.read_bytes() for cache in shares.iterdir()} == before


def test_a_job_repairs_a_damaged_cache_in_one_run(events, shares):
    scan_all(events, 1, shares)
    cache = shares / "0.cache"
    whole, page = cache.read_bytes(), query(cache, "PRAGMA page_size")[0][0]
    for offset in range(page, len(whole), page):
        cache.write_bytes(whole[:offset] + b"\xff" * 200 + whole[offset + 200 :])
        scan_all(events, 1, shares)
        finetooth("merge", shares, "--fail-on", "never")


def test_a_delta_table(tmp_path, shares):
    table = Table(tmp_path / "table")
    table.commit(0, *(table.add(f"{number}.parquet") for number in range(8)))
    table.commit(1, remove("0.parquet"), table.add("new.parquet", deleted=2))
    (tmp_path / "table" / "1.parquet").unlink()
    scan_all(tmp_path / "table", 3, shares, status=(0, 2))
    merged = assert_merges_as_one_run(tmp_path / "table", shares)
    assert "/0.parquet" not in merged["stdout"]
    assert "vanished" in merged["stdout"]
    assert merged["status"] == 2


def test_earlier_reports_are_skipped_unless_named(fresh, shares, tmp_path):
    report = fresh / "report.parquet"
    finetooth("audit", fresh, "-o", report, status=1)
    scan_all(fresh, 2, shares)
    assert str(report) not in assert_merges_as_one_run(fresh, shares)["stdout"]
    scan_all(fresh, 2, shares, report)
    merged = outcome(tmp_path, "merge", shares)
    assert merged == outcome(tmp_path, "audit", fresh, report)
    assert str(report) in merged["stdout"]


def test_a_copy_that_changed_after_the_jobs_is_a_gap(fresh, shares):
    scan_all(fresh, 2, shares)
    copy = next(fresh.rglob("retry.parquet"))
    shutil.copy(fresh / sets.name(3), copy)
    done = finetooth("merge", shares, status=2)
    assert f"{copy}: cannot tell if it is a duplicate" in done.stderr
    assert "modified after it was listed" in done.stderr
    finetooth("merge", shares, "--ignore", "duplicate_file", status=1)


def test_on_s3_a_job_run_again_fills_its_gaps(bucket, shares):
    bucket.put({f"{number}.parquet": shard(20 + number % 7) for number in range(8)})
    denied = refusal(403, "AccessDenied")
    bucket.proxy.intercept = lambda it: denied if it.key == "5.parquet" else None
    scan_all(bucket.url, 3, shares, env=bucket.env, status=(0, 2))
    assert assert_merges_as_one_run(bucket.url, shares, env=bucket.env)["status"] == 2
    bucket.proxy.intercept = lambda _: None
    assert scan_all(bucket.url, 3, shares, env=bucket.env) == 7
    merged = assert_merges_as_one_run(bucket.url, shares, env=bucket.env)
    assert "duplicate_file" in merged["stdout"]


@pytest.mark.slow
def test_a_thousand_caches_need_few_open_files(events, shares, tmp_path):
    shares.mkdir()
    for index in range(1000):
        package.audit(events, shard=(index, 1000), cache=shares / f"{index}", threads=1)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    merged = outcome(tmp_path, "merge", shares, "--threads", 128, preexec_fn=limit_files)
    assert merged == outcome(tmp_path, "audit", events)

import os
import stat
from pathlib import Path

import numpy as np
import pytest
from support.audit import write
from support.command import finetooth
from support.proxy import refusal
from support.random_parquet import KINDS, write_random_files
from support.shards import shard

from cache.runs import query, reused, settle


def outputs(paths, folder, *args):
    """All that an audit says, in every detail that a profile feeds."""
    folder.mkdir()
    report, findings = folder / "report.jsonl", folder / "findings.jsonl"
    to_files = ["-o", report, "--findings", findings]
    done = finetooth("audit", *paths, *to_files, *args, status=(0, 1, 2))
    summary = [line for line in done.stdout.splitlines() if not line.startswith(("Cache", "Wrote"))]
    return done.returncode, summary, report.read_text(), findings.read_text()


def assert_cache_changes_nothing(paths, tmp_path, cache):
    expected = outputs(paths, tmp_path / "plain")
    assert outputs(paths, tmp_path / "first", "--cache", cache) == expected
    assert outputs(paths, tmp_path / "second", "--cache", cache) == expected
    report = expected[2]
    kept = report.count('"status":"ok"') + report.count('"status":"unreadable"')
    assert reused(*paths, cache=cache, status=(0, 2)) == kept > 0


def test_every_type_comes_back_as_it_was(tmp_path, cache, project):
    for number, kind in enumerate(KINDS):
        (folder := tmp_path / "data" / str(number)).mkdir(parents=True)
        write_random_files(folder, kind)
    settle()
    assert_cache_changes_nothing([tmp_path / "data", project / "examples/events"], tmp_path, cache)


def test_public_files_come_back_as_they_were(corpus, tmp_path, cache):
    assert_cache_changes_nothing([corpus / "parquet"], tmp_path, cache)


def test_sketches_of_every_size_come_back_as_they_were(tmp_path, cache):
    sizes = [0, 1, 512, 513, 1100, 5000, 7000, 400_000]
    for size in sizes:
        write(
            tmp_path / f"data/{size}.parquet", {f"c{size}": np.arange(size), "all": np.arange(size)}
        )
    settle()
    assert_cache_changes_nothing([tmp_path / "data"], tmp_path, cache)
    assert max(size for (size,) in query(cache, "SELECT length(result) FROM results")) < 2 * 17_500


def test_only_new_and_changed_files_are_read(tmp_path, cache):
    data, plain = tmp_path / "data", {"compression": "none"}
    for name in ("same", "rewritten", "replaced", "deleted"):
        write(data / f"{name}.parquet", {"x": [1, 2]}, **plain)
    settle()
    assert reused(data, cache=cache) == 0
    assert reused(data, cache=cache) == 4

    other = write(tmp_path / "other.parquet", {"x": [3, 4]}, **plain)
    rewritten, before = data / "rewritten.parquet", (data / "rewritten.parquet").stat()
    rewritten.write_bytes(other.read_bytes())
    os.utime(rewritten, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (rewritten.stat().st_size, rewritten.stat().st_ino) == (before.st_size, before.st_ino)
    other.rename(data / "replaced.parquet")
    (data / "deleted.parquet").unlink()
    write(data / "new.parquet", {"x": [5]})
    assert reused(data, cache=cache) == 1


def test_a_file_that_has_just_changed_is_not_kept(tmp_path, cache):
    path = write(tmp_path / "data/a.parquet", {"x": [1]})
    # Its ctime is recent all the same.
    os.utime(path, (0, 0))
    finetooth("audit", path, "--cache", cache)
    if cache.stat().st_ctime - path.stat().st_ctime > 1.9:
        pytest.skip("the audit started too late")
    assert cache.stat().st_size == 0


def test_results_are_kept_apart_by_the_columns_read(shards, cache):
    assert reused(shards, "--columns", "id", cache=cache) == 0
    assert reused(shards, cache=cache) == 0
    assert reused(shards, "--columns", "id,kind", cache=cache) == 0
    assert reused(shards, "--columns", "kind,id", cache=cache) == 60
    assert reused(shards, "--columns", "id", cache=cache) == 60


def test_options_that_leave_the_reading_alone_reuse_results(shards, cache):
    reused(shards, cache=cache)
    assert reused(shards, "--distinct", "id", "--long", "--threads", "1", cache=cache) == 60
    assert reused(".", cache=cache, cwd=shards) == 60
    assert reused(shards / "1*", cache=cache) == 10


def test_results_of_another_profile_version_are_not_reused(shards, cache):
    reused(shards, cache=cache)
    query(cache, "UPDATE results SET profile_version = profile_version + 1 WHERE rowid <= 10")
    assert reused(shards, cache=cache) == 50
    assert reused(shards, cache=cache) == 60


@pytest.mark.threads
def test_on_s3_only_changed_and_unscanned_objects_are_fetched(bucket, cache):
    bucket.put({"a": shard(1), "b": shard(2), "denied": shard(3), "cut": shard(4)[:-5]})

    def fetched(status):
        bucket.proxy.requests.clear()
        bucket.run("audit", bucket.url, "--cache", cache, "--fail-on", "never", status=status)
        return {request.key for request in bucket.proxy.downloads}

    bucket.proxy.intercept = lambda it: refusal(403, "AccessDenied") if it.key == "denied" else None
    assert fetched(status=2) == {"a", "b", "denied", "cut"}
    bucket.proxy.intercept = lambda _: None
    bucket.put({"b": shard(5)})
    assert fetched(status=0) == {"b", "denied"}
    assert fetched(status=0) == set()
    assert reused(bucket.url, cache=cache, env=bucket.env) == 4
    assert bucket.env["AWS_SECRET_ACCESS_KEY"].encode() not in cache.read_bytes()


def test_the_cache_is_private_and_is_no_input(tmp_path):
    write(tmp_path / "a.parquet", {"x": [1]})
    for _ in range(2):
        assert finetooth("audit", tmp_path, "--cache", tmp_path / "cache").stdout.startswith(
            "1 file"
        )
    assert stat.S_IMODE((tmp_path / "cache").stat().st_mode) == 0o600


def test_a_dry_run_makes_no_cache(shards, cache):
    finetooth("audit", shards, "--cache", cache, "--dry-run")
    assert not cache.exists()


def test_results_of_files_that_are_gone_are_dropped(shards, cache, tmp_path):
    def kept():
        return {Path(file).name for (file,) in query(cache, "SELECT file FROM results")}

    for folder in ("data", "data2"):
        (tmp_path / folder).mkdir()
    for link in ("data/a", "data/b", "data/c", "data2/other"):
        (tmp_path / link).symlink_to(shards / f"0{len(list(tmp_path.glob('*/*')))}.parquet")
    reused("data", "data2", cache=cache, cwd=tmp_path)
    reused("data", "--columns", "id", cache=cache, cwd=tmp_path)
    (tmp_path / "data/a").unlink()
    (tmp_path / "data2/other").unlink()
    reused("data/b", cache=cache, cwd=tmp_path)
    reused("data/c*", cache=cache, cwd=tmp_path)
    assert kept() == {"a", "b", "c", "other"}
    assert reused("data", "--exclude", "b", cache=cache, cwd=tmp_path) == 1
    assert kept() == {"b", "c", "other"}
    assert reused(tmp_path / "data", cache=cache) == 2

"""Audits in shares, held against a single run."""

from cache.runs import reuse_count
from support.command import finetooth

REPORTS = ["report.csv", "report.parquet", "report.html", "findings.json"]


def scan(path, index, count, folder, *args, **options):
    """Runs one job, and gives how many results it reused."""
    folder.mkdir(exist_ok=True)
    shard = ["--shard", f"{index}/{count}", "--cache", folder / f"{index}.cache"]
    return reuse_count(finetooth("audit", path, *shard, *args, **options).stdout)


def scan_all(path, count, folder, *args, **options):
    return sum(scan(path, index, count, folder, *args, **options) for index in range(count))


def outcome(scratch, *args, **options):
    """All that a run writes, and its exit status."""
    *reports, findings = paths = [scratch / name for name in REPORTS]
    outputs = [word for path in reports for word in ("-o", path)]
    done = finetooth(
        *args, *outputs, "--findings", findings, "--format", "jsonl", status=(0, 1, 2), **options
    )
    assert done.stdout, done.stderr
    written = {path.name: path.read_bytes() for path in paths}
    for path in paths:
        path.unlink()
    return written | {"stdout": done.stdout, "status": done.returncode}


def assert_merges_as_one_run(path, shares, *args, **options):
    merged = outcome(shares.parent, "merge", shares, *args, **options)
    assert merged == outcome(shares.parent, "audit", path, *args, **options)
    return merged


def refusal(*args, **options):
    done = finetooth("merge", *args, status=2, **options)
    assert not done.stdout
    return done.stderr

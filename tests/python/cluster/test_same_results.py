"""A cluster gives the bytes that one machine gives."""

import re
import shutil
import subprocess
from collections import Counter

import pytest
from support.command import finetooth as command
from support.minio import SECRET_KEY

import finetooth

from .data import DAYS, PARTS, starts_a_day

SMALL_SPLITS = 5_000


def test_the_command_prints_and_writes_the_same_audit(dask, store, tmp_path):
    def outputs(folder, *more):
        folder.mkdir()
        files = ["-o", "r.parquet", "-o", "r.csv", "--findings", "f.json"]
        done = store.run("audit", f"{store.url}/events", *files, *more, cwd=folder, status=1)
        return done.stdout, done.stderr, {path.name: path.read_bytes() for path in folder.iterdir()}

    here = outputs(tmp_path / "here")
    store.proxy.requests.clear()
    readers = set()

    def note_reader(request):
        if starts_a_day(request):
            readers.add(dask.worker_using(request.client_port))

    store.proxy.intercept = note_reader
    assert outputs(tmp_path / "there", "--cluster", dask.address) == here
    assert len(readers - {None}) == 2
    assert all(kind in here[0] for kind in ("unreadable", "null_spike", "duplicate_file"))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "day"},
        {"long": True, "columns": ["user_id", "tag"], "distinct": "tag"},
        {"cache": "audit.cache"},
    ],
    ids=str,
)
def test_an_audit_of_relative_paths(dask, data, tmp_path, monkeypatch, options):
    (tmp_path / "events").symlink_to(data / "events")
    monkeypatch.chdir(tmp_path)
    there = finetooth.audit("events", cluster=dask.address, **options)
    here = finetooth.audit("events", **options | {"cache": None})
    assert there.counts.files == DAYS * PARTS
    assert there.to_arrow() == here.to_arrow()
    assert there.totals.to_arrow() == here.totals.to_arrow()
    assert there.findings.to_arrow() == here.findings.to_arrow()
    if "cache" in options:
        # Each file's own sketches were stored, and not a batch's.
        day = "events/day=2025-03-04"
        again = finetooth.audit(day, **options)
        assert again.totals.to_arrow() == finetooth.audit(day).totals.to_arrow()


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        ("summary", {}),
        ("count", {"by": ["file", "function"], "where": "line_number>100"}),
        ("words", {"top": 0}),
        ("show", {"where": "level>=warning", "context": 3}),
        ("show", {"sort": "time"}),
        ("show", {"limit": 700}),
        ("templates", {"top": 0}),
        ("timeline", {"by": "subsystem"}),
        ("parse", {"templates": True}),
    ],
    ids=str,
)
@pytest.mark.parametrize("place", ["disk", "s3"])
def test_every_log_verb(dask, store, data, tmp_path, monkeypatch, place, verb, options):
    for name, value in store.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(data)
    path = "dumps" if place == "disk" else f"{store.url}/dumps"
    run = getattr(finetooth.logs, verb)
    there, here = tmp_path / "there.parquet", tmp_path / "here.parquet"
    size = SMALL_SPLITS * (1 if place == "disk" else 2)
    run(path, output=there, cluster=dask.address, split_size=size, **options)
    run(path, output=here, split_size=size, **options)
    assert there.read_bytes() == here.read_bytes()
    assert here.stat().st_size > 300


def test_the_command_shows_lines_as_it_does_here(dask, data):
    arguments = ["logs", "show", "dumps", "--word", "lbug", "-C", 2, "--split-size", SMALL_SPLITS]
    here = command(*arguments, cwd=data).stdout
    assert "LBUG" in here
    assert command(*arguments, cwd=data, env={"FINETOOTH_CLUSTER": dask.address}).stdout == here


def test_a_shuffle_goes_from_worker_to_worker(dask, data):
    text = "".join(path.read_text() for path in (data / "words").iterdir())
    ranked = sorted(Counter(text.split()).items(), key=lambda each: (-each[1], each[0]))

    def received(dask_worker):
        return dask_worker.state.transfer_incoming_count_total

    with dask.client() as client:
        before = client.run(received)
        top = finetooth.logs.words(data / "words", top=50, split_size="30k", cluster=client)
        assert all(count > before[worker] for worker, count in client.run(received).items())
        assert client.status == "running"
    assert [(row["word"], row["count"]) for row in top] == ranked[:50]


def test_an_error_on_a_worker_reads_as_it_does_here(dask, tmp_path):
    with open(tmp_path / "long.log", "wb") as file:
        file.truncate(300 << 20)
    with pytest.raises(ValueError, match="line 1 is longer than") as here:
        finetooth.logs.count(tmp_path / "long.log")
    with pytest.raises(ValueError, match=re.escape(str(here.value))):
        finetooth.logs.count(tmp_path / "long.log", cluster=dask.address)


def test_no_credential_is_kept_or_logged(dask, store, tmp_path):
    outputs = ["-o", "r.html", "-o", "r.json", "--cache", "cache", "--fail-on", "never"]
    done = store.run("audit", store.url, *outputs, "--cluster", dask.address, cwd=tmp_path)

    def fails(_):
        raise KeyError(len(secret))

    secret = SECRET_KEY
    finetooth.remote_parallel_map(fails, [secret], on_error="collect", cluster=dask.address)
    with dask.client() as client:
        history = client.run_on_scheduler(lambda dask_scheduler: str(dask_scheduler.transition_log))
        history += str(client.get_events())
    assert "finetooth-" in history
    written = [path.read_bytes().decode("latin-1") for path in tmp_path.iterdir()]
    assert all(SECRET_KEY not in text for text in [done.stderr, dask.logs(), history, *written])


def test_workers_need_no_disk_of_the_driver(empty_dask, store, data, tmp_path, monkeypatch):
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("no mount namespaces here")
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    hide += ['mount -t tmpfs none "$0" && exec "$@"', str(tmp_path)]
    empty_dask.add_worker("--no-nanny", threads=2, under=hide)
    monkeypatch.setenv("FINETOOTH_CLUSTER", empty_dask.address)
    for name, value in store.env.items():
        monkeypatch.setenv(name, value)

    with finetooth.SparkContext() as sc:
        lines = sc.textFile(f"{store.url}/words/0.log", 3)
        lines.sortBy(str).saveAsTextFile(tmp_path / "sorted")
    saved = "".join(path.read_text() for path in sorted((tmp_path / "sorted").glob("part-*")))
    assert saved.splitlines() == sorted((data / "words/0.log").read_text().splitlines())

    shutil.copytree(data / "events/day=2025-03-01", tmp_path / "unseen")
    with pytest.warns(finetooth.IncompleteScanWarning, match="a worker cannot see it"):
        assert finetooth.audit(tmp_path / "unseen").counts.unscanned == PARTS

"""Workers that die or come late, files that kill them, and a scheduler that is lost."""

import os
import signal
import subprocess
import sys
import threading
from functools import partial

import pytest
from support.command import TIMEOUT_SECONDS, strict_json, wait_until
from support.command import finetooth as command
from support.proxy import Fault

import finetooth

from .data import DAYS, PARTS, shard_name, starts_a_day


def audit(store, *more, **options):
    arguments = [f"{store.url}/events", "--format", "json", "--fail-on", "never", *more]
    return store.run("audit", *arguments, **options)


def kill_readers(dask, store, key, times):
    """Whichever worker asks for this object gets kill -9. Returns the list of the dead."""
    dead, lock = [], threading.Lock()

    def intercept(request):
        if not (request.is_download and request.key == key):
            return None
        with lock:
            if len(dead) == times or not (worker := dask.worker_using(request.client_port)):
                return None
            if worker not in dead:
                dead.append(worker)
            worker.kill()
        return Fault.RESET

    store.proxy.intercept = intercept
    return dead


def test_a_killed_worker_changes_nothing_in_an_audit(dask, store):
    here = audit(store)
    dead = kill_readers(dask, store, shard_name(10, 0), times=1)
    there = audit(store, "--cluster", dask.address)
    assert len(dead) == 1
    assert (there.stdout, there.stderr) == (here.stdout, "")


def test_a_killed_worker_changes_nothing_although_it_held_part_of_a_shuffle(dask, store):
    words = partial(store.run, "logs", "words", f"{store.url}/words", "--top", 0, "--format", "csv")
    here = words().stdout
    dead = kill_readers(dask, store, "words/3.log", times=1)
    assert words("--split-size", "10k", "--cluster", dask.address).stdout == here
    assert len(dead) == 1


def test_a_file_that_kills_every_worker_costs_only_that_file(dask, store):
    expected = strict_json(audit(store).stdout)
    poison = f"{store.url}/{shard_name(4, 4)}"
    dead = kill_readers(dask, store, shard_name(4, 4), times=100)
    there = audit(store, "--cluster", dask.address, status=2, timeout=3 * TIMEOUT_SECONDS)

    rows = strict_json(there.stdout)
    (changed,) = [row for row, before in zip(rows, expected, strict=True) if row != before]
    assert (changed["file"], changed["status"]) == (poison, "unscanned")
    assert changed["error"].startswith("crashed: ")
    assert f"{poison}: crashed" in there.stderr
    assert len(dead) == 4


@pytest.mark.slow
def test_a_log_that_kills_every_worker_costs_only_that_log(dask, store):
    words = partial(store.run, "logs", "words", f"{store.url}/words", "--format", "csv")
    others = words("--exclude", "1.log").stdout
    kill_readers(dask, store, "words/1.log", times=100)
    there = words("--cluster", dask.address, status=2, timeout=3 * TIMEOUT_SECONDS)
    assert there.stdout == others
    assert f"{store.url}/words/1.log: the worker died" in there.stderr


def test_a_worker_that_joins_late_takes_a_share_and_changes_nothing(empty_dask, store):
    here = audit(store)
    empty_dask.add_worker("--no-nanny")
    readers, lock = set(), threading.Lock()

    def hold_the_first_until_another_reads(request):
        if starts_a_day(request) and (worker := empty_dask.worker_using(request.client_port)):
            with lock:
                if not readers:
                    empty_dask.add_worker("--no-nanny")
                readers.add(worker)
            wait_until(lambda: len(readers) == 2)

    store.proxy.intercept = hold_the_first_until_another_reads
    assert audit(store, "--cluster", empty_dask.address).stdout == here.stdout
    assert len(readers) == 2


@pytest.mark.parametrize(
    "blow", [signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.slow)]
)
def test_a_lost_scheduler_ends_the_run_and_the_cache_resumes_it(empty_dask, store, tmp_path, blow):
    here = audit(store)
    empty_dask.add_worker("--no-nanny")
    last_day = shard_name(DAYS - 1, 0).rpartition("/")[0]

    def intercept(request):
        if request.is_download and request.key.startswith(last_day):
            empty_dask.scheduler.send_signal(blow)

    store.proxy.intercept = intercept
    cache = ["--cache", tmp_path / "cache"]
    lost = audit(store, *cache, "--cluster", empty_dask.address, status=2)
    assert lost.stdout == ""
    assert lost.stderr.splitlines()[-1].startswith(
        f"finetooth: lost the Dask scheduler at {empty_dask.address}"
    )
    assert all(line.startswith("finetooth: ") for line in lost.stderr.splitlines()), lost.stderr

    store.proxy.intercept = lambda _: None
    store.proxy.requests.clear()
    assert audit(store, *cache).stdout == here.stdout
    assert 0 < len({request.key for request in store.proxy.downloads}) < DAYS * PARTS / 2


def test_ctrl_c_stops_the_job_on_the_workers_too(dask, store):
    store.proxy.intercept = lambda request: Fault.STALL if request.is_download else None
    arguments = ["finetooth", "audit", f"{store.url}/events", "--cluster", dask.address]
    with subprocess.Popen(arguments, env=os.environ | store.env) as job:
        wait_until(lambda: store.proxy.downloads)
        job.send_signal(signal.SIGINT)
    assert job.returncode == 130
    with dask.client() as client:
        busy = partial(client.run, lambda dask_worker: len(dask_worker.active_keys))
        wait_until(lambda: not any(busy().values()))


def test_a_worker_without_this_finetooth_is_named_before_the_job(empty_dask, store, tmp_path):
    for name, source in {"none": "raise ImportError", "old": "__version__ = '0.0.1'"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "finetooth.py").write_text(source)
        empty_dask.add_worker("--no-nanny", variables={"PYTHONPATH": str(tmp_path / name)})
    empty_dask.wait_for_workers()
    with empty_dask.client() as client:
        addresses = list(client.nthreads())

    message = audit(store, "--cluster", empty_dask.address, status=2).stderr
    assert f"needs finetooth {finetooth.__version__}" in message
    assert all(part in message for part in [*addresses, "cannot import", "has finetooth 0.0.1"])
    assert not store.proxy.downloads


def test_without_dask_the_error_says_what_to_install(data, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['distributed'] = None")
    hidden = {"PYTHONPATH": f"{tmp_path}:{':'.join(sys.path)}"}
    done = command("audit", data / "events", "--cluster", "127.0.0.1:1", env=hidden, status=2)
    assert "pip install distributed" in done.stderr


@pytest.mark.parametrize(
    ("cluster", "error", "words"),
    [
        ("tcp://user:hunter2@127.0.0.1:1", ValueError, "must not hold credentials"),
        ("127.0.0.1:port", ValueError, "is no address"),
        ("missing.json", FileNotFoundError, "no scheduler file"),
        (8786, TypeError, "cluster must be an address"),
        pytest.param("127.0.0.1:1", ConnectionError, "no Dask scheduler", marks=pytest.mark.slow),
    ],
)
def test_a_bad_cluster_is_refused(data, cluster, error, words):
    with pytest.raises(error, match=words) as raised:
        finetooth.audit(data / "events", cluster=cluster)
    assert "hunter2" not in str(raised.value)


def test_a_cluster_cannot_read_standard_input(dask):
    done = command("logs", "count", "-", "--cluster", dask.address, input="a\n", status=2)
    assert "a cluster cannot read a pipe" in done.stderr

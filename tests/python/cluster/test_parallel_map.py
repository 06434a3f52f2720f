import os
import signal
import sys
import time

import pytest
from distributed import LocalCluster
from support.command import wait_until

from finetooth import Failure, WorkerCrashed, remote_parallel_map

from ..scripts import start_script

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}


def test_results_come_in_order_from_both_workers(dask):
    table = bytes(range(256)) * 4096

    def look_up(index, pause):
        time.sleep(pause)
        return table[index], os.getpid()

    inputs = [(index, 0.2 * (index < 4)) for index in range(5000)]
    results = remote_parallel_map(look_up, inputs, cluster=dask.address)
    assert [value for value, _ in results] == [index % 256 for index in range(5000)]
    assert len({process for _, process in results} - {os.getpid()}) == 2


def test_exceptions_and_prints_reach_the_driver(dask, capsys):
    def divide(number):
        print("dividing by", number)
        print("no line end", end="", file=sys.stderr)
        return 6 // number

    results = remote_parallel_map(divide, [2, 0, 3], on_error="collect", cluster=dask.address)
    assert (results[0], results[1].input, results[2]) == (3, 0, 2)
    assert "ZeroDivisionError" in results[1].error
    shown = capsys.readouterr()
    assert sorted(shown.out.splitlines()) == [f"dividing by {number}" for number in (0, 2, 3)]
    assert shown.err.count("no line end") == 3
    with pytest.raises(ZeroDivisionError) as raised:
        remote_parallel_map(divide, [0], cluster=dask.address)
    assert "in divide" in str(raised.value.__cause__)


def test_a_worker_that_is_killed_once_changes_nothing(dask, tmp_path):
    def square(number):
        if number == 500 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2

    results = remote_parallel_map(square, range(600), cluster=dask.address)
    assert results == [number**2 for number in range(600)]
    assert (tmp_path / "killed").exists()


@pytest.mark.slow
def test_a_call_that_kills_every_worker_is_the_only_one_to_fail(empty_dask):
    empty_dask.add_worker(threads=3)

    def echo(number):
        time.sleep(0.05)
        return os._exit(1) if number == 7 else number

    with pytest.raises(WorkerCrashed, match="on input 7") as raised:
        remote_parallel_map(echo, range(30), cluster=empty_dask.address)
    assert isinstance(raised.value.results.pop(7), Failure)
    assert raised.value.results == [number for number in range(30) if number != 7]


def test_resources_limit_how_many_calls_share_a_worker(empty_dask):
    empty_dask.add_worker("--no-nanny", threads=4)

    def most_at_once(expected, **options):
        def company(_):
            calls = vars(sys).setdefault("calls_at_once", [])
            calls.append(None)
            deadline = time.monotonic() + 30
            while len(calls) < expected and time.monotonic() < deadline and not hasattr(sys, "met"):
                time.sleep(0.01)
            sys.met = True
            time.sleep(0.1)
            return len(calls), calls.pop()

        counts = remote_parallel_map(company, range(8), cluster=client, **options)
        client.run(lambda: delattr(sys, "met"))
        return max(count for count, _ in counts)

    with empty_dask.client() as client:
        assert most_at_once(4) == 4
        assert most_at_once(2, func_cpu=2) == 2
        assert most_at_once(3, func_ram=1.3) == 3
        assert most_at_once(1, func_cpu=2, func_ram=3) == 1
        assert most_at_once(2, max_parallelism=2) == 2


@pytest.mark.parametrize("request_", [{"func_cpu": 2}, {"func_ram": 4.5}], ids=str)
def test_a_request_that_no_worker_can_meet_fails_at_once(dask, request_):
    with pytest.raises(ValueError, match=r"more than any worker has.* 1 thread and 4\.0 GB"):
        remote_parallel_map(abs, [1], cluster=dask.address, **request_)


@pytest.mark.parametrize("before", [1, pytest.param(0, marks=pytest.mark.slow)])
def test_grow_scales_a_cluster_up_and_back(before, tmp_path):
    def meet(_):
        (tmp_path / str(os.getpid())).touch()
        while len(os.listdir(tmp_path)) < 2:
            time.sleep(0.05)
        return os.getpid()

    with LocalCluster(n_workers=before, **LOOPBACK) as cluster:
        options = {"grow": True, "max_parallelism": 2, "cluster": cluster}
        assert len(set(remote_parallel_map(meet, range(6), **options))) == 2
        wait_until(lambda: len(cluster.scheduler_info["workers"]) == before)


@pytest.mark.slow
def test_an_adaptive_cluster_wakes_up():
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster:
        cluster.adapt(maximum=1)
        assert remote_parallel_map(abs, [-1, -2], cluster=cluster) == [1, 2]


@pytest.mark.parametrize("has_address", [True, False])
def test_grow_says_once_that_it_has_nothing_to_grow(dask, tmp_path, has_address):
    source = """
        from finetooth import remote_parallel_map
        print([remote_parallel_map(abs, [-n], grow=True) for n in (1, 2)])
    """
    script = start_script(tmp_path, source, env={"FINETOOTH_CLUSTER": dask.address * has_address})
    output, errors = script.communicate()
    assert (output, script.returncode) == ("[[1], [2]]\n", 0)
    assert errors.startswith("finetooth: grow=True has nothing to grow")
    assert errors.count("\n") == 1


def test_a_job_leaves_nothing_on_the_cluster(dask):
    def leftovers(dask_scheduler):
        notes = [note for note in dask_scheduler.task_metadata.values() if note]
        plugins = [name for name in dask_scheduler.worker_plugins if "finetooth" in name]
        return {*dask_scheduler.tasks, *map(str, notes), *plugins}

    with dask.client() as client:
        before = client.run_on_scheduler(leftovers)
        results = remote_parallel_map(time.sleep, [0, 1, 1, 1], generator=True, cluster=client)
        assert next(results) is None
        assert client.run_on_scheduler(leftovers) > before
        results.close()
        wait_until(lambda: client.run_on_scheduler(leftovers) <= before)

import ctypes
import os
import pickle
import signal
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from support.command import wait_until

from finetooth import Failure, WorkerCrashed, _core, remote_parallel_map

from .scripts import run_script, start_script

needs_two_cpus = pytest.mark.skipif(_core.usable_cpus() < 2, reason="needs two CPUs")


def test_results_keep_input_order_and_tuples_are_unpacked():
    offset = 7
    inputs = ((n, n % 3) for n in range(20_000))
    results = remote_parallel_map(lambda a, b: a * b + offset, inputs, func_ram=0.1, grow=True)
    assert results == [n * (n % 3) + 7 for n in range(20_000)]
    assert remote_parallel_map(len, [[1, 2], "abc", ([],)], "dynamic", "dynamic") == [2, 3, 0]
    assert remote_parallel_map(len, []) == []
    assert list(remote_parallel_map(len, [], generator=True)) == []


def test_a_script_needs_no_main_guard(tmp_path):
    source = """
        import dataclasses, enum
        from finetooth import remote_parallel_map

        print("started")

        class Colour(enum.Enum):
            RED = 1

        @dataclasses.dataclass
        class Row:
            number: int
            colour: Colour

        class Refusal(Exception):
            def __init__(self, code, *, why):
                super().__init__(f"{code}: {why}")
                self.code = code

        def refuse(code):
            raise Refusal(code, why="no")

        rows = remote_parallel_map(lambda n: Row(n, Colour.RED), range(500))
        assert rows == [Row(n, Colour.RED) for n in range(500)]
        try:
            remote_parallel_map(refuse, [403])
        except Refusal as refusal:
            print(refusal, refusal.code)
    """
    assert run_script(tmp_path, source) == "started\n403: no 403\n"


@needs_two_cpus
def test_a_generator_yields_results_as_they_finish(tmp_path):
    def wait_for_gate(name):
        while name == "slow" and not (tmp_path / "gate").exists():
            time.sleep(0.01)
        return name

    results = remote_parallel_map(wait_for_gate, ["slow", "quick"], generator=True)
    assert next(results) == "quick"
    (tmp_path / "gate").touch()
    assert list(results) == ["slow"]


def test_a_result_is_what_it_was_when_returned():
    def count(_, state=[0]):  # noqa: B006
        state[0] += 1
        return state

    assert remote_parallel_map(count, range(300), max_parallelism=1) == [
        [n + 1] for n in range(300)
    ]


def test_prints_reach_the_callers_streams(capsys):
    def chat(n):
        print("héllo", n)
        print("trouble", n, file=sys.stderr)
        os.write(1, b"from C\n")

    remote_parallel_map(chat, range(3))
    output, errors = capsys.readouterr()
    assert sorted(output.splitlines()) == ["from C"] * 3 + [f"héllo {n}" for n in range(3)]
    assert sorted(errors.splitlines()) == [f"trouble {n}" for n in range(3)]


def test_an_exception_comes_with_its_traceback_and_input():
    with pytest.raises(KeyError, match="Raised by <lambda> on input 1: 'b'") as raised:
        remote_parallel_map(lambda key: {"a": 1}[key], ["a", "b", "a"])
    assert '{"a": 1}[key]' in str(raised.value.__cause__)
    assert (raised.value.input, raised.value.input_index) == ("b", 1)


def test_no_call_starts_after_an_exception(tmp_path):
    def note(n):
        (tmp_path / str(n)).touch()
        return 1 / (n - 40)

    with pytest.raises(ZeroDivisionError):
        remote_parallel_map(note, range(500), max_parallelism=1)
    assert len(list(tmp_path.iterdir())) == 41


def test_exiting_in_a_call_does_not_end_the_caller():
    with pytest.raises(RuntimeError, match="SystemExit: 3"):
        remote_parallel_map(sys.exit, [3])


def test_collected_failures_fit_in_a_data_frame():
    rows = remote_parallel_map(lambda n: {"inverse": 1 / n}, [0, 2], on_error="collect")
    assert isinstance(rows[0], Failure)
    assert list(rows[0]) == ["input", "error", "traceback"]
    assert isinstance(rows[0].exception, ZeroDivisionError)
    assert pickle.loads(pickle.dumps(rows)) == rows
    frame = pd.DataFrame(rows)
    assert frame["error"][0] == "ZeroDivisionError: division by zero"
    assert "1 / n" in frame["traceback"][0]
    assert frame["inverse"][1] == 0.5


def test_a_crash_costs_only_its_input_and_no_call_runs_twice(tmp_path):
    def fragile(n):
        with open(tmp_path / "calls", "a") as calls:
            print(n, file=calls)
        if n == 700:
            ctypes.string_at(0)
        if n == 1500:
            os.kill(os.getpid(), signal.SIGKILL)
        if n == 1501:
            os._exit(9)
        return n

    with pytest.raises(
        WorkerCrashed, match=r"SIGSEGV.* on input 700: 700, and on 2 more"
    ) as raised:
        remote_parallel_map(fragile, range(3000))
    results = raised.value.results
    assert [n for n in range(3000) if results[n] != n] == [700, 1500, 1501]
    assert "SIGKILL" in results[1500].error
    assert "status 9" in results[1501].error
    assert sorted(map(int, (tmp_path / "calls").read_text().split())) == list(range(3000))


def test_a_generator_yields_the_other_results_before_it_reports_a_crash():
    results = []
    with pytest.raises(WorkerCrashed, match="input 0"):
        for result in remote_parallel_map(lambda n: n or os._exit(1), range(4), generator=True):
            results.append(result)
    assert sorted(results) == [1, 2, 3]


def test_what_cannot_be_pickled_is_named():
    lock = threading.Lock()
    with pytest.raises(pickle.PicklingError, match=r"the function.*cannot be pickled.*lock"):
        remote_parallel_map(lambda _: lock, [1], generator=True)

    class Unreadable:
        def __reduce__(self):
            return int, ("no number",)

    def make(n):
        return threading.Lock() if n == 150 else Unreadable() if n == 160 else n

    inputs = [*range(200), lock, Unreadable(), 202]
    results = remote_parallel_map(make, inputs, on_error="collect")
    errors = {n: result.error for n, result in enumerate(results) if result != n}
    assert list(errors) == [150, 160, 200, 201]
    assert "the result cannot be pickled" in errors[150]
    assert "the result cannot be unpickled" in errors[160]
    assert "an input cannot be pickled" in errors[200]
    assert "no number" in errors[201]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"func_cpu": 100_000}, r"func_cpu=100000 is more than the \d+ CPUs"),
        ({"func_ram": 10**6}, "func_ram=1000000 is more than the .* GB"),
        ({"func_cpu": 0}, "func_cpu must be a number above 0"),
        ({"func_ram": "4G"}, "func_ram must be a number above 0"),
        ({"max_parallelism": 0}, "max_parallelism must be at least 1"),
        ({"on_error": "skip"}, "'raise' or 'collect'"),
        ({"func_gpu": "A100"}, "func_gpu='A100' needs Burla's cloud"),
        ({"image": "python:3.12"}, "needs Burla's cloud"),
        ({"detach": True}, "needs Burla's cloud"),
    ],
)
def test_an_impossible_request_is_refused_at_once(keywords, message):
    with pytest.raises(ValueError, match=message):
        remote_parallel_map(abs, [1], generator=True, **keywords)


def test_burlas_defaults_are_accepted_and_a_misspelt_keyword_is_not():
    assert remote_parallel_map(abs, [], detach=False, image=None, func_gpu=None) == []
    with pytest.raises(TypeError, match="func_cpus"):
        remote_parallel_map(abs, [1], func_cpus=1)


@pytest.mark.parametrize(
    "keywords",
    [
        {"func_cpu": _core.usable_cpus()},
        {"func_ram": _core.usable_memory() * 0.6e-9},
        {"max_parallelism": 1},
    ],
)
def test_resources_limit_the_workers(keywords):
    assert len(set(remote_parallel_map(lambda _: os.getpid(), range(8), **keywords))) == 1


@needs_two_cpus
@pytest.mark.parametrize("cpus", [1, 2])
def test_thread_pools_are_held_to_func_cpu(cpus):
    def pool_sizes(_):
        import polars
        import pyarrow

        return pyarrow.cpu_count(), polars.thread_pool_size()

    assert remote_parallel_map(pool_sizes, [0], func_cpu=cpus) == [(cpus, cpus)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except FileNotFoundError, ProcessLookupError:
        return False


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_no_worker_outlives_its_caller(tmp_path, stop):
    source = """
        import os, time, finetooth
        try:
            finetooth.remote_parallel_map(lambda _: print(os.getpid()) or time.sleep(3600), [0])
        except KeyboardInterrupt:
            print("interrupted")
    """
    script = start_script(tmp_path, source)
    worker = int(script.stdout.readline())
    if stop == "ctrl-c":
        os.killpg(script.pid, signal.SIGINT)
        assert script.communicate(timeout=60) == ("interrupted\n", "")
    else:
        script.kill()
        script.communicate(timeout=60)
    wait_until(lambda: not is_running(worker))


def test_results_left_unread_do_not_hold_up_the_exit(tmp_path):
    source = """
        import time, finetooth
        results = finetooth.remote_parallel_map(time.sleep, [0, 3600, 3600], generator=True)
        print(next(results))
    """
    assert run_script(tmp_path, source) == "None\n"

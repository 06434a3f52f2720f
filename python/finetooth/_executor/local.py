"""Tasks in processes on this machine."""

import fcntl
import math
import os
import pickle
import re
import sys
import threading
import weakref
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from typing import Any

import loky

from finetooth import _core
from finetooth._executor import (
    GIGABYTE,
    Executor,
    Job,
    Resources,
    WorkerCrashed,
    pickled,
    pickled_function,
    worker,
)
from finetooth._executor.failure import Raised
from finetooth._executor.shared_file import Journal, SharedFile
from finetooth._progress import print_above_bars

SECONDS_BETWEEN_PRINTS = 0.1

# Arrow follows OpenMP's variable.
THREAD_VARIABLES = (
    "BLIS_NUM_THREADS",
    "FINETOOTH_THREADS",
    "LOKY_MAX_CPU_COUNT",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
)

_job_numbers = count()
_jobs: weakref.WeakSet[Job] = weakref.WeakSet()
os.register_at_fork(after_in_child=_jobs.clear)


def slots_for(resources: Resources) -> int:
    cpus, ram_gb = _core.usable_cpus(), _core.usable_memory() / GIGABYTE
    if resources.cpus > cpus:
        raise ValueError(f"func_cpu={resources.cpus} is more than the {cpus} CPUs usable here")
    if resources.ram_gb and resources.ram_gb > ram_gb:
        raise ValueError(
            f"func_ram={resources.ram_gb} is more than the {ram_gb:.1f} GB usable here"
        )
    limits = [cpus / resources.cpus, resources.max_parallelism or math.inf]
    if resources.ram_gb:
        limits.append(ram_gb / resources.ram_gb)
    return int(min(limits))


class Prints:
    """Passes what a worker prints to sys.stdout or sys.stderr, which a notebook has replaced."""

    def __init__(self, file: SharedFile, stream_name: str) -> None:
        fcntl.fcntl(file.fd, fcntl.F_SETFL, os.O_APPEND)
        self._file = file
        self._stream_name = stream_name
        self._shown = 0

    def show(self, *, finished: bool) -> None:
        data = self._file.read(self._shown)
        if not finished:
            data = data[: data.rfind(b"\n") + 1]
        self._shown += len(data)
        if finished and self._shown:
            os.ftruncate(self._file.fd, 0)
            self._shown = 0
        if data:
            print_above_bars(data.decode(errors="replace"), getattr(sys, self._stream_name))


class Worker:
    """One process with a loky executor to itself: a death fails every task of its executor."""

    def __init__(self, threads: int) -> None:
        self._files = worker.Files(*(SharedFile() for _ in worker.Files._fields))
        self._prints = Prints(self._files.stdout, "stdout"), Prints(self._files.stderr, "stderr")
        self._job: int | None = None
        self._pool = loky.ProcessPoolExecutor(
            max_workers=1,
            context=loky.backend.get_context("loky"),
            initializer=worker.set_up,
            initargs=(self._files, os.getpid()),
            env=dict.fromkeys(THREAD_VARIABLES, str(threads)),
        )

    def submit(self, job: int, function: bytes, task: bytes) -> Future[bytes | Raised]:
        if job != self._job:
            self._files.function.replace(function)
            self._job = job
        os.ftruncate(self._files.journal.fd, 0)
        future: Future[bytes | Raised] = self._pool.submit(worker.run_task, job, task)
        return future

    def show_prints(self, *, finished: bool) -> None:
        for prints in self._prints:
            prints.show(finished=finished)

    def crash(self, error: BaseException) -> WorkerCrashed:
        # loky has the exit status only in its message, as in {SIGKILL(-9)}.
        status = re.search(r"\{(\w+)\((-?\d+)\)\}", str(error))
        how = ""
        if status:
            how = f" with status {status[2]}" if status[1] == "EXIT" else f" of {status[1]}"
        if "SIGKILL" in how:
            how += ", as when memory runs out"
        crash = WorkerCrashed(f"the worker process died{how}")
        crash.journal = Journal.records_in(self._files.journal)
        return crash

    def stop(self, *, kill: bool) -> None:
        self._pool.shutdown(wait=kill, kill_workers=kill)
        for file in self._files:
            file.close()


class LocalExecutor(Executor):
    """Starts workers as tasks need them."""

    def __init__(self, resources: Resources) -> None:
        self._slots = slots_for(resources)
        self._threads = math.ceil(resources.cpus)
        self._idle: list[Worker] = []
        self._closed = False
        self._lock = threading.Lock()

    @property
    def slots(self) -> int:
        return self._slots

    @property
    def memory_per_slot(self) -> int:
        return _core.usable_memory() // self._slots

    def start(self, function: Callable[[Any], Any]) -> Job:
        return LocalJob(self, pickled_function(function))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().stop(kill=False)

    def submit(self, job: int, function: bytes, task: bytes) -> tuple[Future[Any], Worker]:
        with self._lock:
            while self._idle:
                idle = self._idle.pop()
                with suppress(loky.BrokenProcessPool):
                    return idle.submit(job, function, task), idle
                idle.stop(kill=True)
        fresh = Worker(self._threads)
        call = fresh.submit(job, function, task)
        # loky has just added a hook of this kind. The latest runs first, and all before `atexit`.
        threading._register_atexit(_stop_jobs)  # type: ignore[attr-defined]
        return call, fresh

    def take_back(self, idle: Worker) -> None:
        with self._lock:
            if self._closed:
                idle.stop(kill=False)
            else:
                self._idle.append(idle)


class LocalJob(Job):
    def __init__(self, executor: LocalExecutor, function: bytes) -> None:
        self._executor = executor
        self._function = function
        self._number = next(_job_numbers)
        # By loky's future: its worker, and the future that the caller holds.
        self._running: dict[Future[Any], tuple[Worker, Future[Any]]] = {}
        self._refused: list[Future[Any]] = []
        _jobs.add(self)

    def submit(self, task: Any, *, divisible: bool = False) -> Future[Any]:
        outcome: Future[Any] = Future()
        try:
            data = pickled(task, "an input")
        except pickle.PicklingError as error:
            outcome.set_exception(error)
            self._refused.append(outcome)
        else:
            call, busy = self._executor.submit(self._number, self._function, data)
            self._running[call] = busy, outcome
        return outcome

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> list[Future[Any]]:
        if self._refused:
            return [self._refused.pop()]
        assert self._running
        done, _ = futures.wait(self._running, SECONDS_BETWEEN_PRINTS, futures.FIRST_COMPLETED)
        for call, (busy, _outcome) in self._running.items():
            busy.show_prints(finished=call in done)
        meanwhile()
        return [self._settle(call) for call in done]

    def _settle(self, call: Future[bytes | Raised]) -> Future[Any]:
        finished, outcome = self._running.pop(call)
        if error := call.exception():
            outcome.set_exception(finished.crash(error))
            finished.stop(kill=True)
            return outcome
        self._executor.take_back(finished)
        if isinstance(answer := call.result(), Raised):
            outcome.set_exception(answer.restore())
            return outcome
        try:
            outcome.set_result(pickle.loads(answer))
        except Exception as unreadable:
            outcome.set_exception(unreadable)
        return outcome

    def __exit__(self, *exception: object) -> None:
        while self._running:
            call, (busy, _outcome) = self._running.popitem()
            busy.show_prints(finished=True)
            if call.done() and not call.exception():
                self._executor.take_back(busy)
            else:
                busy.stop(kill=True)


def _stop_jobs() -> None:
    """Results left half read would hold up the exit, as loky waits for its running tasks."""
    for job in list(_jobs):
        job.__exit__(None, None, None)

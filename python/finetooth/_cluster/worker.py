"""The inside of a task on a Dask worker."""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple, TextIO

from distributed import get_worker
from distributed.utils import sync

from finetooth._cluster import blobs, threads_of_task
from finetooth._executor.failure import Raised

# A task's note on the scheduler while it runs. If it keeps blobs, its answer then takes its place.
STARTED = "started"


class Call(NamedTuple):
    connection: str
    key: str
    function: bytes
    task: bytes
    threads: int

    def __call__(self, *inputs: dict[int, bytes] | bytes) -> dict[int, bytes] | bytes | None:
        """The blobs to keep, or else the answer, or None if the task has killed a worker before.

        Left to itself, Dask would give a task four workers to kill, and also blame those that only
        waited in line behind it.
        """
        note = _read_note(self.connection, self.key)
        if note == STARTED:
            return None
        if note is None:
            _write_note(self.connection, self.key, STARTED)
        answer, kept = self._run(inputs)
        if kept:
            _write_note(self.connection, self.key, answer)
        return kept or answer

    def _run(self, inputs: Any) -> tuple[bytes, dict[int, bytes]]:
        for each in inputs:
            if isinstance(each, bytes):
                return each, {}
        threads = threads_of_task.set(self.threads)
        try:
            with _prints_sent_to(self.connection):
                function = _loaded(self.function, self.key.rpartition("-")[0])
                return blobs.dump_result(function(blobs.load_task(self.task, inputs)))
        except BaseException as error:
            return pickle.dumps(Raised.capture(error)), {}
        finally:
            threads_of_task.reset(threads)


def is_cancelled(worker: Any, key: str) -> bool:
    task = worker.state.tasks.get(key)
    return task is None or task.state == "cancelled"


@lru_cache(maxsize=2)
def shared_bytes(connection: str, key: str) -> Any:
    return _read_note(connection, key)


@lru_cache(maxsize=1)
def _loaded(function: bytes, _job: str) -> Callable[[Any], Any]:
    loaded: Callable[[Any], Any] = pickle.loads(function)
    return loaded


def _read_note(*keys: str) -> Any:
    worker = get_worker()
    return sync(worker.loop, worker.scheduler.get_metadata, keys=list(keys), default=None)


def _write_note(connection: str, key: str, note: str | bytes) -> None:
    worker = get_worker()
    if connection in worker.plugins:
        sync(worker.loop, worker.scheduler.set_metadata, keys=[connection, key], value=note)


_send_print: ContextVar[Callable[[str, str], None] | None] = ContextVar("print", default=None)
_replacing_streams = threading.Lock()


class _DivertedStream:
    """Stands for sys.stdout or sys.stderr, which all of a worker's threads share."""

    def __init__(self, name: str, stream: TextIO) -> None:
        self._name, self._stream = name, stream

    def write(self, text: str) -> int:
        if (send := _send_print.get()) is None:
            return self._stream.write(text)
        send(self._name, text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def _prints_sent_to(topic: str) -> Iterator[None]:
    """In whole lines, so that those of two tasks do not mingle."""
    worker, unsent = get_worker(), {"stdout": "", "stderr": ""}

    def send(stream: str, text: str) -> None:
        lines, end, unsent[stream] = (unsent[stream] + text).rpartition("\n")
        if end:
            worker.log_event(topic, (stream, (lines + end).encode(errors="replace").decode()))

    with _replacing_streams:
        for name in unsent:
            if not isinstance(stream := getattr(sys, name), _DivertedStream):
                setattr(sys, name, _DivertedStream(name, stream))
    previous = _send_print.set(send)
    try:
        yield
    finally:
        _send_print.reset(previous)
        for name, rest in unsent.items():
            if rest:
                send(name, "\n")

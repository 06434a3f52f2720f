"""Where Python tasks run: the interface that this machine's processes and a cluster both offer."""

import io
import operator
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from functools import cache
from itertools import count
from types import LazyImportType
from typing import Any, NamedTuple, Self

import cloudpickle

from finetooth._cluster import chosen_cluster
from finetooth._progress import say
lazy from finetooth._cluster.executor import DaskExecutor
lazy from finetooth._executor.local import LocalExecutor

GIGABYTE = 10**9
#: The least memory limit that the engine takes.
LEAST_MEMORY = 64 << 20

_NO_TASK: Any = object()


class WorkerCrashed(RuntimeError):
    """A worker process died while it ran a task."""

    __module__ = "finetooth"

    #: What the task had written to its journal; None if the executor cannot recover that.
    journal: list[bytes] | None = None
    #: From remote_parallel_map: every result, with a Failure for each call that crashed.
    results: list[Any] | None = None


class Resources(NamedTuple):
    """What each running task needs, and how many may run at once."""

    cpus: float = 1
    ram_gb: float | None = None
    max_parallelism: int | None = None
    #: How many tasks a cluster that can scale should make room for.
    grow_to: int = 0


class Job(AbstractContextManager["Job"]):
    """One function, ready on the workers. Leaving the context stops the tasks that still run."""

    @abstractmethod
    def submit(self, task: Any, *, divisible: bool = False) -> Future[Any]:
        """Starts function(task). The caller keeps at most Executor.slots tasks running.

        A task that cannot be pickled fails its future. On a cluster, where workers also die for
        reasons of their own, a task is tried again unless the caller would rather divide it.
        """

    @abstractmethod
    def wait(self, meanwhile: Callable[[], None] = ...) -> list[Future[Any]]:
        """The tasks that finished since the last call. Waits a tenth of a second for one.

        Shows workers' prints, and calls `meanwhile`.
        """


class Executor(ABC):
    """Workers last until close(), and serve any number of jobs."""

    #: How long a task should last, to be worth sending.
    batch_seconds = 0.1
    is_local = True

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks of one job can run at once. A cluster's changes with its workers."""

    @property
    @abstractmethod
    def memory_per_slot(self) -> int: ...

    def shared(self, data: bytes) -> Any:
        """For bytes that many tasks hold: what a worker unpickles as those bytes."""
        return data

    @abstractmethod
    def start(self, function: Callable[[Any], Any]) -> Job:
        """Pickles the function now. Each worker unpickles it once."""

    @abstractmethod
    def close(self) -> None: ...

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result]:
        """Results in the order of the tasks, which are drawn only a little ahead of the reader.

        The first task in that order to fail raises its exception, or WorkerCrashed. That, or
        closing the generator, stops the others.
        """
        upcoming = iter(tasks)
        started: dict[int, Future[Result]] = {}
        running: set[Future[Result]] = set()
        with self.start(function) as job:
            for index in count():
                while True:
                    while len(running) < self.slots and len(started) < 4 * self.slots:
                        if (task := next(upcoming, _NO_TASK)) is _NO_TASK:
                            break
                        future = job.submit(task)
                        started[index + len(started)] = future
                        running.add(future)
                    if not started:
                        return
                    if started[index] not in running:
                        break
                    running.difference_update(job.wait())
                yield started.pop(index).result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_executor(resources: Resources, cluster: object = None) -> Executor:
    """Raises ValueError if no worker could meet the request."""
    if (cluster := chosen_cluster(cluster)) is not None:
        return DaskExecutor(cluster, resources)
    if resources.grow_to:
        say_nothing_to_grow()
    return LocalExecutor(resources)


@cache
def say_nothing_to_grow() -> None:
    say("grow=True has nothing to grow: that takes a cluster object, such as a SLURMCluster")


def pickled(
    value: object, description: str, reduce: Callable[[object], Any] | None = None
) -> bytes:
    """Lambdas, closures and whatever __main__ defines are pickled by value.

    `reduce` has the first say on each object, as Pickler.reducer_override would.
    """
    file = io.BytesIO()
    try:
        _Pickler(file, reduce).dump(value)
    except Exception as error:
        message = f"{description} cannot be pickled, so it cannot go to another process: {error}"
        raise pickle.PicklingError(message) from error
    return file.getvalue()


def pickled_function(function: Callable[[Any], Any]) -> bytes:
    return pickled(function, "the function, or something that it uses,")


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, reduce: Callable[[object], Any] | None) -> None:
        super().__init__(file)
        self._reduce = reduce

    def reducer_override(self, value: object) -> Any:
        # A function's globals hold these until it has first run, and cloudpickle refuses them.
        if isinstance(value, LazyImportType):
            return operator.getitem, ([value.resolve()], 0)
        reduced = self._reduce(value) if self._reduce else NotImplemented
        return super().reducer_override(value) if reduced is NotImplemented else reduced

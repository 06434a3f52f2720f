"""A Dask client, and what it knows of the workers."""

import asyncio
import logging
import os
import platform
import sys
import time
import weakref
from collections import deque
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple
from uuid import uuid4

from distributed import Client
from distributed.deploy import Cluster

from finetooth import _core
from finetooth._cluster import enrolment
from finetooth._progress import print_above_bars, say

CONNECT_SECONDS = 10
CLOSE_SECONDS = 3
SECONDS_BETWEEN_CENSUSES = 0.5
MOST_SECONDS_OF_SILENCE = 30
SECONDS_BEFORE_WAITING_IS_SAID = 3
#: A cluster object may have workers in a queue, and so is given as long as it takes.
MOST_SECONDS_WITHOUT_WORKERS = 600
MOST_WORKERS_NAMED = 5

SEATS = enrolment.seats_for(_core.version)


class Worker(NamedTuple):
    threads: int
    memory: int


class Connection:
    """Raises ConnectionError once the scheduler is lost. Closing it leaves nothing behind."""

    def __init__(self, cluster: object) -> None:
        #: Names this connection's tasks, notes and events.
        self.name = f"finetooth-{uuid4().hex[:12]}"
        self.exits = ExitStack()
        self.close = weakref.finalize(self, self.exits.close)
        self.client = _client_for(cluster, self.exits)
        #: What can scale, if anything.
        self.cluster: Any = self.client.cluster
        self.address: str = self.client.scheduler.address
        #: Those that can run our tasks, as of the latest census.
        self.workers: list[Worker] = []
        self._addresses: set[str] = set()
        self._census: Future[dict[str, Any]] | None = None
        self._census_time = 0.0
        self._idle_since: float | None = None
        self._said_waiting = False
        self._prints: deque[tuple[float, tuple[str, str]]] = deque()

        self.exits.callback(_leave, self.client, self.name)
        self.client.subscribe_topic(self.name, self._prints.append)
        self.result_of(self._enrol())

    def start[Result](self, coroutine: Coroutine[Any, Any, Result]) -> Future[Result]:
        """On the client's event loop, where each of its methods is a coroutine."""
        return _start(self.client, coroutine)

    def result_of[Result](self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        future = self.start(coroutine)
        try:
            while not _ends_soon(future):
                self.check()
            return future.result()
        except OSError as error:
            raise self.lost() from error
        finally:
            future.cancel()

    def wait_for_a_worker(self) -> None:
        """Raises RuntimeError if one of those that are there is of no use."""
        # An adaptive cluster starts workers only for tasks that wait.
        demand = None
        while not self.result_of(self._check_workers()):
            demand = demand or self.client.submit(int, key=f"{self.name}-demand")
            self.note_idle(True)
            time.sleep(0.1)

    def check(self) -> None:
        """Never waits. Shows the workers' prints, and keeps `workers` up to date."""
        while self._prints:
            stream, text = self._prints.popleft()[1]
            print_above_bars(text, getattr(sys, stream))
        if self.client.status != "running":
            raise self.lost()
        age = time.monotonic() - self._census_time
        if self._census is None:
            if age > SECONDS_BETWEEN_CENSUSES:
                self._census, self._census_time = self.start(self._identity()), time.monotonic()
        elif self._census.done():
            census, self._census = self._census, None
            if census.exception():
                raise self.lost() from census.exception()
            self._count(census.result())
        elif age > MOST_SECONDS_OF_SILENCE:
            raise self.lost(f", which has not answered for {MOST_SECONDS_OF_SILENCE} s")

    def note_idle(self, is_idle: bool) -> None:
        """Whether the job has no worker that could run its tasks."""
        if not is_idle:
            self._idle_since = None
            return
        self._idle_since = self._idle_since or time.monotonic()
        seconds = time.monotonic() - self._idle_since
        if seconds > MOST_SECONDS_WITHOUT_WORKERS and self.cluster is None:
            raise ConnectionError(f"{self.address} has had no worker for {seconds:.0f} s")
        if seconds > SECONDS_BEFORE_WAITING_IS_SAID and not self._said_waiting:
            say(f"waiting for a worker to join {self.address}")
            self._said_waiting = True

    def lost(self, how: str = "") -> ConnectionError:
        return ConnectionError(f"lost the Dask scheduler at {self.address}{how}")

    async def _enrol(self) -> None:
        # First, since code that travels by value can crash another version of Python.
        ours = platform.python_version_tuple()[:2]
        theirs = await self.client.run(platform.python_version_tuple, on_error="ignore")
        _refuse(
            {at: f"runs Python {'.'.join(its)}" for at, its in theirs.items() if its[:2] != ours},
            f"Python {'.'.join(ours)}",
        )
        await self.client.register_plugin(enrolment.Enrolment(), name=self.name)

    async def _identity(self) -> dict[str, Any]:
        identity: dict[str, Any] = await self.client.scheduler.identity(n_workers=-1)
        return identity

    async def _check_workers(self) -> bool:
        self._count(await self._identity())
        if len(self.workers) < len(self._addresses):
            versions = await self.client.run(enrolment.installed_version, on_error="ignore")
            _refuse(
                {
                    at: f"has finetooth {version}" if version else "cannot import finetooth"
                    for at, version in versions.items()
                    if version != _core.version
                },
                f"finetooth {_core.version}",
            )
        return bool(self.workers)

    def _count(self, identity: dict[str, Any]) -> None:
        self._addresses = set(identity["workers"])
        offers = (worker["resources"] for worker in identity["workers"].values())
        self.workers = [
            Worker(int(offer[enrolment.CPUS]), int(offer[enrolment.BYTES]))
            for offer in offers
            if SEATS in offer
        ]


def _refuse(faults_by_worker: dict[str, str], needed: str) -> None:
    faults = [f"the worker {at} {fault}" for at, fault in sorted(faults_by_worker.items())]
    if (more := len(faults) - MOST_WORKERS_NAMED) > 0:
        faults[MOST_WORKERS_NAMED:] = [f"and so on for {more:,} more"]
    if faults:
        raise RuntimeError(f"every worker needs {needed}, but {'; '.join(faults)}")


def _client_for(cluster: object, exits: ExitStack) -> Any:
    if isinstance(cluster, Client | Cluster) and cluster.asynchronous:
        raise TypeError("cluster must not be asynchronous")
    if isinstance(cluster, Client):
        if cluster.status != "running":
            raise ConnectionError(f"the Dask client is {cluster.status}")
        return cluster

    where: dict[str, object] = {"address": cluster}
    if isinstance(cluster, str | os.PathLike):
        name = os.fspath(cluster)
        if "@" in name and not name.endswith(".json"):
            raise ValueError("a cluster's address must not hold credentials: Dask takes none there")
        if name.endswith(".json"):
            if not os.path.isfile(name):
                raise FileNotFoundError(f"there is no scheduler file {name}")
            where = {"scheduler_file": name}
    elif hasattr(cluster, "scheduler_address"):
        name = cluster.scheduler_address
    else:
        raise TypeError(f"cluster must be an address, a Client or a cluster, not {cluster!r}")
    try:
        client = Client(**where, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answers at {name}") from error
    except ValueError as error:
        raise ValueError(f"{name} is no address of a Dask scheduler: {error}") from error
    exits.callback(_close, client)
    return client


def _start[Result](client: Any, coroutine: Coroutine[Any, Any, Result]) -> Future[Result]:
    return asyncio.run_coroutine_threadsafe(coroutine, client.loop.asyncio_loop)


def _ends_soon(future: Future[Any]) -> bool:
    with suppress(TimeoutError):
        future.exception(0.1)
    return future.done()


def _leave(client: Any, name: str) -> None:
    async def tidy() -> None:
        client.unsubscribe_topic(name)
        # First, so that the tasks that still run write no more notes.
        await client.unregister_worker_plugin(name)
        await client.set_metadata([name], {})

    # The job's outcome stands, whatever has become of the cluster.
    if client.status == "running":
        with suppress(Exception):
            _start(client, tidy()).result(CLOSE_SECONDS)


def _close(client: Any) -> None:
    # A client that is closed while it tries to connect again logs tracebacks.
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    with suppress(Exception):
        client.close(timeout=CLOSE_SECONDS)
    log.disabled = was_disabled

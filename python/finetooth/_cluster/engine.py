"""Audits and log verbs on a cluster. The C++ engine makes the tasks and reads the answers."""

import pickle
from collections.abc import Sequence
from concurrent import futures
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

from distributed import KilledWorker, get_worker
from distributed.utils import thread_state

from finetooth import _core
from finetooth._cluster import enrolment
from finetooth._cluster.blobs import Blob, Keep
from finetooth._cluster.executor import DaskExecutor
from finetooth._cluster.worker import is_cancelled
from finetooth._executor import LEAST_MEMORY, Resources


class Answer(NamedTuple):
    ticket: int
    failure: BaseException | None
    data: bytes = b""
    blobs: Sequence[Blob] = ()


class EngineCluster:
    """The methods of `Cluster` in src/cluster/cluster.hpp."""

    def __init__(self, cluster: object, threads: int | None, memory_limit: int | None) -> None:
        """Each worker uses no more than these."""
        self._threads = threads
        self._executor = DaskExecutor(cluster, Resources(), whole_workers=True)
        self._connection = self._executor.connection
        self._job = self._executor.start(partial(_run_task, threads, memory_limit))
        self._tickets: dict[Future[Any], int] = {}
        self._fetching: Future[Any] | None = None

    def size(self) -> tuple[int, int]:
        offers = [worker.threads for worker in self._connection.workers] or [1]
        return len(offers), sum(min(threads, self._threads or threads) for threads in offers)

    def submit(
        self, ticket: int, kind: _core.TaskKind, task: bytes, inputs: list[Blob], divisible: bool
    ) -> None:
        self._tickets[self._job.submit((kind, task, inputs), divisible=divisible)] = ticket

    def wait(self) -> list[Answer]:
        return [
            Answer(self._tickets.pop(done), error)
            if (error := done.exception())
            else Answer(self._tickets.pop(done), None, *done.result())
            for done in self._job.wait()
        ]

    def cancel(self) -> None:
        self._job.__exit__()
        self._tickets.clear()

    def fetch(self, blobs: list[Blob]) -> list[bytes] | None:
        self._fetching = self._fetching or self._connection.start(self._gather(blobs[0]))
        done, _ = futures.wait([self._fetching], 0.1)
        self._connection.check()
        self._connection.note_idle(not self._connection.workers)
        if not done:
            return None
        kept, self._fetching = self._fetching.result(), None
        if isinstance(kept, bytes):
            raise pickle.loads(kept).restore()
        return [kept[blob.index] for blob in blobs]

    def close(self) -> None:
        self.cancel()
        if self._fetching:
            self._fetching.cancel()
        self._executor.close()

    async def _gather(self, blob: Blob) -> Any:
        try:
            return await self._connection.client.gather(blob.holding.future)
        except KilledWorker as error:
            raise OSError("workers keep dying while they make up for a lost result") from error
        except (OSError, futures.CancelledError) as error:
            raise self._connection.lost() from error


def _run_task(
    threads: int | None, memory_limit: int | None, task: tuple[_core.TaskKind, bytes, list[bytes]]
) -> tuple[bytes, list[Keep]]:
    worker, key = get_worker(), thread_state.key
    offer = worker.state.total_resources
    options = _core.RunOptions()
    options.threads = min(offer[enrolment.CPUS], threads or offer[enrolment.CPUS])
    # The other half is for the blobs that Dask holds.
    half = max(offer[enrolment.BYTES] // 2, LEAST_MEMORY)
    options.memory_limit = min(half, memory_limit or half)
    options.temp_dir = worker.local_directory

    def stop_if_cancelled(_progress: _core.Progress) -> None:
        if is_cancelled(worker, key):
            raise futures.CancelledError

    answer, blobs = _core.run_cluster_task(*task, options, stop_if_cancelled)
    return answer, [Keep(blob) for blob in blobs]

"""Tasks on a Dask cluster."""

import math
import pickle
import warnings
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from contextlib import nullcontext
from functools import partial
from hashlib import sha256
from itertools import count
from typing import Any

from distributed import KilledWorker

from finetooth._cluster import blobs, enrolment, growth, worker
from finetooth._cluster.connection import SEATS, Connection, Worker
from finetooth._executor import GIGABYTE, Executor, Job, Resources, WorkerCrashed, pickled_function
from finetooth._executor.failure import Raised

#: One worker may die for reasons of its own, and on a bad day two.
MOST_DEATHS = 3
#: Below this, bytes cost less to send again than to look up, or to cut up.
FEW_BYTES = 256 << 10

_job_numbers = count()


class DaskExecutor(Executor):
    batch_seconds = 1.0
    is_local = False

    def __init__(self, cluster: object, resources: Resources, *, whole_workers: bool = False):
        """With `whole_workers`, each task runs alone on its worker."""
        self.resources, self.whole_workers = resources, whole_workers
        self.connection = Connection(cluster)
        self._shared: set[str] = set()
        try:
            with growth.growing(self.connection, resources, self._slots_on):
                self.connection.wait_for_a_worker()
                self._require_a_worker_that_fits()
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        return max(1, min(self.open_slots(), self.resources.max_parallelism or 1 << 62))

    @property
    def memory_per_slot(self) -> int:
        return min(worker.memory // worker.threads for worker in self.connection.workers)

    def open_slots(self) -> int:
        return sum(map(self._slots_on, self.connection.workers))

    def start(self, function: Callable[[Any], Any]) -> DaskJob:
        return DaskJob(self, self.shared(pickled_function(function)))

    def shared(self, data: bytes) -> Any:
        if len(data) < FEW_BYTES:
            return data
        if (key := sha256(data).hexdigest()) not in self._shared:
            self.connection.result_of(self._share(key, data))
            self._shared.add(key)
        return _Shared(self.connection.name, key)

    def close(self) -> None:
        self.connection.close()

    async def _share(self, key: str, data: bytes) -> None:
        await self.connection.client.set_metadata([self.connection.name, key], data)

    def _slots_on(self, offer: Worker) -> int:
        cpus, ram_gb = self.resources.cpus, self.resources.ram_gb
        by_memory = offer.memory / (ram_gb * GIGABYTE) if ram_gb else math.inf
        return int(min(offer.threads, offer.threads / cpus, by_memory))

    def _require_a_worker_that_fits(self) -> None:
        if self.open_slots() > 0:
            return
        cpus, ram_gb = self.resources.cpus, self.resources.ram_gb
        asked = f"func_cpu={cpus}" + (f" with func_ram={ram_gb}" if ram_gb else "")
        threads, memory = max(self.connection.workers)
        raise ValueError(
            f"{asked} is more than any worker has; the largest has {threads} "
            f"thread{'s' * (threads > 1)} and {memory / GIGABYTE:.1f} GB"
        )


class _Shared:
    """Unpickles as bytes that lie on the scheduler."""

    def __init__(self, connection: str, key: str) -> None:
        self._place = connection, key

    def __reduce__(self) -> tuple[Any, ...]:
        return worker.shared_bytes, self._place


class DaskJob(Job):
    def __init__(self, executor: DaskExecutor, function: bytes) -> None:
        self._executor, self._connection = executor, executor.connection
        self._function = function
        self._name = f"{self._connection.name}-{next(_job_numbers)}"
        self._numbers = count()
        self._running: set[Future[Any]] = set()

    def submit(self, task: Any, *, divisible: bool = False) -> Future[Any]:
        try:
            outcome = self._connection.start(self._run(*blobs.dump_task(task), divisible))
        except pickle.PicklingError as error:
            outcome = Future()
            outcome.set_exception(error)
        self._running.add(outcome)
        return outcome

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> list[Future[Any]]:
        done, self._running = futures.wait(self._running, 0.1, futures.FIRST_COMPLETED)
        self._connection.check()
        if any(each.cancelled() or isinstance(each.exception(), _Lost) for each in done):
            raise self._connection.lost()
        self._connection.note_idle(self._executor.open_slots() == 0)
        meanwhile()
        return list(done)

    def __exit__(self, *exception: object) -> None:
        while self._running:
            self._running.pop().cancel()

    async def _run(
        self, task: bytes, needed: dict[blobs.Holding, list[blobs.Blob]], divisible: bool
    ) -> Any:
        try:
            inputs = [self._input_with(holding, some) for holding, some in needed.items()]
            for deaths in range(1 if divisible else MOST_DEATHS):
                # Once alone, a task has only itself to blame.
                future = self._submit(task, inputs, self._executor.whole_workers or deaths > 0)
                if (answer := await self._answer_of(future)) is not None:
                    break
        except (OSError, futures.CancelledError) as error:
            raise _Lost from error
        if answer is None:
            raise WorkerCrashed(f"the worker died each of the {deaths + 1} times that it was tried")
        if isinstance(result := blobs.load_result(answer, future), Raised):
            raise result.restore()
        return result

    def _input_with(self, holding: blobs.Holding, wanted: list[blobs.Blob]) -> Any:
        """Dask moves a task's result whole, so another task picks out a small part of it."""
        if holding.size < max(FEW_BYTES, 2 * sum(blob.size for blob in wanted)):
            return holding.future
        pick = partial(enrolment.pick, [blob.index for blob in wanted])
        key = f"pick-{self._name}-{next(self._numbers)}"
        return self._connection.client.submit(pick, holding.future, key=key, priority=1)

    def _submit(self, task: bytes, inputs: list[Any], alone: bool) -> Any:
        key, asked = f"{self._name}-{next(self._numbers)}", self._executor.resources
        call = worker.Call(self._connection.name, key, self._function, task, math.ceil(asked.cpus))
        resources = {
            SEATS: enrolment.SEATS if alone else 1,
            # Dask's sums of fractions would drift.
            enrolment.CPUS: math.floor(asked.cpus * 1024) / 1024,
            enrolment.BYTES: int((asked.ram_gb or 0) * GIGABYTE),
        }
        # Dask's advice is to scatter large inputs, but it cannot recover those if a worker dies.
        with warnings.catch_warnings(action="ignore") if len(task) > FEW_BYTES else nullcontext():
            return self._connection.client.submit(
                enrolment.sealed(pickle.dumps(call)), *inputs, key=key, resources=resources
            )

    async def _answer_of(self, future: Any) -> Any:
        """None if its worker died."""
        client = self._connection.client
        try:
            await future.exception()
            if future.type is dict:
                return await client.get_metadata([self._connection.name, future.key])
            return await client.gather(future)
        except KilledWorker:
            return None
        except BaseException:
            future.release()
            raise


class _Lost(Exception):
    """Unlike a ConnectionError, this cannot come from the task itself."""

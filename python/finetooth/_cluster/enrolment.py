"""How a worker offers itself for our tasks.

This module travels by value, since neither the scheduler nor a worker is sure to have finetooth.
"""

import pickle
import sys
from collections.abc import Callable, Collection
from importlib import import_module
from typing import Any

import cloudpickle
from distributed import Status, WorkerPlugin
from distributed.system import MEMORY_LIMIT

cloudpickle.register_pickle_by_value(sys.modules[__name__])

CPUS = "finetooth-cpus"
BYTES = "finetooth-bytes"
#: Each task takes one of its worker's seats, or all of them to run alone.
SEATS = 1 << 20


def seats_for(version: str) -> str:
    return f"finetooth-{version}"


def installed_version() -> str | None:
    try:
        return str(import_module("finetooth").__version__)
    except ImportError, AttributeError:
        return None


class Enrolment(WorkerPlugin):  # type: ignore[misc]
    """Declares Dask resources, so that a worker that joins with another version gets no task."""

    async def setup(self, worker: Any) -> None:
        version = installed_version()
        if version and seats_for(version) not in worker.state.total_resources:
            memory = worker.memory_manager.memory_limit or MEMORY_LIMIT
            await worker.set_resources(
                **{seats_for(version): SEATS, CPUS: worker.state.nthreads, BYTES: memory}
            )
            # Only a change of status makes the scheduler look again at tasks that no worker fitted.
            if worker.status == Status.running:
                worker.status = Status.paused
                worker.status = Status.running


def sealed(call: bytes) -> Callable[..., Any]:
    """Only the worker unpickles the call, and no log or dashboard can show what it holds."""
    return lambda *inputs: pickle.loads(call)(*inputs)


def pick(indices: Collection[int], kept: Any) -> Any:
    """Some of the blobs that a task kept, or its failure if it ran again and had one."""
    return {index: kept[index] for index in indices} if isinstance(kept, dict) else kept

"""grow=True: scaling a cluster up for one job."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from distributed import LocalCluster

from finetooth import _core
from finetooth._cluster.connection import Connection, Worker
from finetooth._executor import Resources, say_nothing_to_grow

#: Workers cost money or a place in a queue, so more than this takes max_parallelism.
MOST_WORKERS = 100


@contextmanager
def growing(
    connection: Connection, resources: Resources, slots_on: Callable[[Worker], int]
) -> Iterator[None]:
    """The body waits for a first worker, which shows how many the job needs."""
    cluster = connection.cluster
    can_scale = hasattr(cluster, "scale")
    if resources.grow_to and not can_scale:
        say_nothing_to_grow()
    # An adaptive cluster follows its load by itself.
    if not resources.grow_to or not can_scale or _adapts(cluster):
        yield
        return

    before = max(len(getattr(cluster, "plan", ())), len(cluster.scheduler_info["workers"]))
    connection.exits.callback(cluster.scale, before)
    if before == 0:
        cluster.scale(1)
    yield

    typical = max(connection.workers, key=slots_on)
    calls = min(resources.grow_to, resources.max_parallelism or resources.grow_to)
    wanted = math.ceil(calls / slots_on(typical))
    if resources.max_parallelism is None:
        is_local = isinstance(cluster, LocalCluster)
        wanted = min(wanted, _core.usable_cpus() // typical.threads if is_local else MOST_WORKERS)
    if wanted > before:
        cluster.scale(wanted)


def _adapts(cluster: object) -> bool:
    return getattr(getattr(cluster, "_adaptive", None), "periodic_callback", None) is not None

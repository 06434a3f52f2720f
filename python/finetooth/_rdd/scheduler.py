"""The driver's side: sending flows to the workers."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any
from weakref import WeakSet

from finetooth import _core
from finetooth._cluster import chosen_cluster
from finetooth._executor import LEAST_MEMORY, Resources, open_executor, pickled
from finetooth._rdd import tasks
from finetooth._rdd.flow import Flow, Settings, Several
from finetooth._rdd.scratch import Scratch
from finetooth._rdd.steps import Step

TASKS_PER_WORKER = 4


def evenly[Item](items: Sequence[Item], count: int) -> list[Sequence[Item]]:
    """In order, and cut where Spark cuts."""
    cuts = [index * len(items) // count for index in range(count + 1)]
    return [items[start:stop] for start, stop in pairwise(cuts)]


class Scheduler:
    def __init__(
        self,
        most_workers: int | None,
        *,
        native: bool,
        anonymous: bool,
        memory_limit: int | None,
        temp_dir: str | None,
        cluster: object,
    ) -> None:
        if memory_limit is not None and memory_limit < LEAST_MEMORY:
            raise ValueError(f"memory_limit is in bytes, and must be at least {LEAST_MEMORY}")
        if (cluster := chosen_cluster(cluster)) is None:
            memory_limit = memory_limit or max(_core.usable_memory() // 2, LEAST_MEMORY)
            if temp_dir is not None and not os.path.isdir(temp_dir := os.path.abspath(temp_dir)):
                raise NotADirectoryError(f"temp_dir {temp_dir} is not a folder")
        else:
            # `local[N]` is left over from a program for one machine.
            most_workers = None
        if memory_limit is not None:
            affordable = memory_limit // LEAST_MEMORY
            most_workers = min(most_workers or affordable, affordable)
        self._executor = open_executor(Resources(max_parallelism=most_workers), cluster)
        share = (
            memory_limit // self.workers if memory_limit else self._executor.memory_per_slot // 2
        )
        self.settings = Settings(native, anonymous, max(share, LEAST_MEMORY), temp_dir)
        self._files: WeakSet[Scratch] = WeakSet()
        self.stopped = False
        if self._executor.is_local:
            # So that they start side by side, and now.
            list(self._executor.map(partial(tasks.count, self.settings), [[]] * self.workers))

    @property
    def workers(self) -> int:
        return self._executor.slots

    def stop(self) -> None:
        self.stopped = True
        self._executor.close()
        for file in list(self._files):
            file.close()

    def new_file(self) -> Scratch | None:
        """None on a cluster, whose workers keep what they write."""
        self._require_running()
        if not self._executor.is_local:
            return None
        self._files.add(file := Scratch(self.settings.temp_dir))
        return file

    def run[Item](
        self,
        task: Callable[..., list[Item]],
        flows: Sequence[Flow],
        *,
        tasks_per_worker: int = TASKS_PER_WORKER,
        **arguments: Any,
    ) -> list[Item]:
        """Runs a function of finetooth._rdd.tasks on the flows, a few at a time."""
        batches = min(len(flows), tasks_per_worker * self.workers)
        return list(self.stream(partial(task, self.settings, **arguments), flows, batches))

    def stream[Item](
        self, task: Callable[[Sequence[Flow]], list[Item]], flows: Sequence[Flow], batches: int
    ) -> Iterator[Item]:
        """In order, with the workers only a few batches ahead."""
        self._require_running()
        if flows:
            with closing(self._executor.map(task, evenly(self._packed(flows), batches))) as results:
                for result in results:
                    yield from result

    def partitions_of(self, flows: Sequence[Flow]) -> Iterator[list[Any]]:
        """Holds no more of them at once than there are workers."""
        at_once = self.workers
        for first in range(0, len(flows), at_once):
            yield from self.run(tasks.collect, flows[first : first + at_once])

    def _require_running(self) -> None:
        if self.stopped:
            raise RuntimeError("this SparkContext has been stopped")

    def _packed(self, flows: Sequence[Flow]) -> list[Flow]:
        @cache
        def pickle_once(steps: tuple[Step, ...]) -> Any:
            return self._executor.shared(
                pickled(steps, "a function of the RDD, or something that it uses,")
            )

        def pack(flow: Flow) -> Flow:
            source = flow.source
            if isinstance(source, Several):
                source = Several([pack(each) for each in source.flows])
            return replace(flow, source=source, steps=(), pickled_steps=pickle_once(flow.steps))

        return [pack(flow) for flow in flows]

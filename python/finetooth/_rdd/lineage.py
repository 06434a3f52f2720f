"""How an RDD's partitions come about. These nodes need no shuffle."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby

from finetooth._rdd import tasks
from finetooth._rdd.explain import Explainer, Start, Writing
from finetooth._rdd.flow import Flow, Format, Several, Stored
from finetooth._rdd.scheduler import Scheduler, evenly
from finetooth._rdd.scratch import Scratch
from finetooth._rdd.steps import Kind, Step


class Node(ABC):
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        #: The partitions that have been kept so far. None if none are to be.
        self.cache: dict[int, Stored] | None = None

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of partitions."""

    @abstractmethod
    def _flows(self, indices: Sequence[int]) -> list[Flow]: ...

    @abstractmethod
    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None: ...

    def _first(self, count: int) -> Node:
        return self

    def flows(self, indices: Sequence[int] | None = None) -> list[Flow]:
        """Runs whatever has to come before these partitions."""
        indices = range(self.size) if indices is None else indices
        if (cache := self.cache) is None:
            return self._flows(indices)
        if missing := [index for index in indices if index not in cache]:
            flows = self._flows(missing)
            file = next(iter(cache.values())).file if cache else self.scheduler.new_file()
            cache.update(zip(missing, store(self.scheduler, flows, file), strict=True))
        return [Flow(cache[index]) for index in indices]

    def flows_through(self, steps: Sequence[Step]) -> list[Flow]:
        return [flow.then(steps, index) for index, flow in enumerate(self.flows())]

    def first(self, count: int) -> Node:
        """A node that starts with the same `count` items, and may be cheaper."""
        return self._first(count) if self.cache is None else self

    def explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        """Describes the passes up to this node, and then the steps that follow it."""
        if self.cache is None:
            return self._explain(out, steps, writing)
        self._explain(out, (), Writing.RECORDS)
        plain = all(stored.is_plain for stored in self.cache.values())
        out.add_pass("cache", Start.RECORDS if plain else Start.OBJECTS, steps, writing)


def store(scheduler: Scheduler, flows: Sequence[Flow], file: Scratch | None) -> list[Stored]:
    written = scheduler.run(tasks.store_each, flows, file=file, to=Format())
    return [Stored.of(file, [each], 0, Format()) for each in written]


class Stepped(Node):
    def __init__(self, parent: Node, step: Step) -> None:
        super().__init__(parent.scheduler)
        self._parent, self._step = parent, step

    @property
    def size(self) -> int:
        return self._parent.size

    def _flows(self, indices: Sequence[int]) -> list[Flow]:
        flows = self._parent.flows(indices)
        return [flow.then([self._step], index) for index, flow in zip(indices, flows, strict=True)]

    def _first(self, count: int) -> Node:
        return (
            Stepped(self._parent.first(count), self._step) if self._step.kind is Kind.MAP else self
        )

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._parent.explain(out, [self._step, *steps], writing)


class Union(Node):
    def __init__(self, parents: Sequence[Node]) -> None:
        super().__init__(parents[0].scheduler)
        if any(parent.scheduler is not self.scheduler for parent in parents):
            raise ValueError("these RDDs belong to different SparkContexts")
        self._parents = parents

    @property
    def size(self) -> int:
        return sum(parent.size for parent in self._parents)

    def _flows(self, indices: Sequence[int]) -> list[Flow]:
        starts = [0, *accumulate(parent.size for parent in self._parents)]
        return [
            flow
            for at, its in groupby(indices, lambda index: bisect_right(starts, index) - 1)
            for flow in self._parents[at].flows([index - starts[at] for index in its])
        ]

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        for parent in self._parents:
            parent.explain(out, steps, writing)


class Coalesced(Node):
    def __init__(self, parent: Node, size: int) -> None:
        super().__init__(parent.scheduler)
        self._parent, self._most = parent, size

    @property
    def size(self) -> int:
        return min(self._most, self._parent.size)

    def _flows(self, indices: Sequence[int]) -> list[Flow]:
        groups = evenly(range(self._parent.size), self.size) if indices else []
        flows = iter(self._parent.flows([each for index in indices for each in groups[index]]))
        return [Flow(Several([next(flows) for _ in groups[index]])) for index in indices]

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._parent.explain(out, (), Writing.NOTHING)
        out.add_pass("coalesce", Start.OBJECTS, steps, writing)

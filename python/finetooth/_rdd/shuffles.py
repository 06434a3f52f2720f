"""The nodes that move items between partitions. Each runs once, for all later actions."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, islice
from typing import Any

from finetooth import _core
from finetooth._core import Layout
from finetooth._rdd import tasks
from finetooth._rdd.division import Division, compiled_merge
from finetooth._rdd.explain import Explainer, Start, Writing
from finetooth._rdd.flow import Flow, Format, Lines, Stored, Written
from finetooth._rdd.lineage import Node
from finetooth._rdd.steps import Kind, Step

Function = Callable[[Any], Any]
Fold = Callable[[Any, Any], Any]

# Fixed, so that results do not depend on the memory at hand.
MOST_COMBINED_KEYS = 250_000
MOST_COMBINED_ITEMS = 4_000_000
LARGEST_TOP = 100_000
SAMPLES_PER_PARTITION = 32


class Shuffle(Node):
    def __init__(self, parent: Node, size: Callable[[], int], label: str) -> None:
        super().__init__(parent.scheduler)
        self._parent, self._size, self._label = parent, size, label

    @cached_property
    def size(self) -> int:
        return self._size()

    @abstractmethod
    def _run(self) -> list[Flow]:
        """Shuffles, and returns the flow of each partition."""

    @cached_property
    def _partitions(self) -> list[Flow]:
        return self._run() if self.size else []

    def _flows(self, indices: Sequence[int]) -> list[Flow]:
        return [self._partitions[index] for index in indices]

    def _write(
        self, flows: Sequence[Flow], to: Format, task: Callable[..., list[Written]] = tasks.shuffle
    ) -> tuple[list[Stored], list[Written]]:
        file = self.scheduler.new_file()
        # A task's table of counts serves all of its partitions, so fewer tasks write less.
        per_worker = 2 if to.layout is Layout.counts else 4
        written = self.scheduler.run(task, flows, tasks_per_worker=per_worker, file=file, to=to)
        return [Stored.of(file, written, index, to) for index in range(to.partitions)], written

    def _route(self, flows: Sequence[Flow], size: int) -> list[Flow]:
        """For flows of (the index of a partition, an item)."""
        bounds = tuple(_core.sort_key(index) for index in range(1, size))
        return [
            Flow(each)
            for each in self._write(flows, Format(Layout.ordered, size, bounds=bounds))[0]
        ]


class Routed(Shuffle):
    """`route` is a step that gives each item the index of its new partition."""

    def __init__(self, parent: Node, size: int, label: str, route: Step) -> None:
        super().__init__(parent, lambda: size, label)
        self._step = route

    def _run(self) -> list[Flow]:
        return self._route(self._parent.flows_through([self._step]), self.size)

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._parent.explain(out, [self._step], Writing.RECORDS)
        out.add_pass(self._label, Start.RECORDS, steps, writing)


class Grouped(Shuffle):
    """From (key, value) to (key, list of values)."""

    def _run(self) -> list[Flow]:
        stored, _ = self._write(self._parent.flows(), Format(Layout.pairs, self.size))
        return [Flow(replace(each, is_plain=False)) for each in stored]

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._parent.explain(out, (), Writing.RECORDS)
        out.add_pass(self._label, Start.OBJECTS, steps, writing)


class Combined(Shuffle):
    """With no `create`, values are their own totals, and both folds are the same function."""

    def __init__(
        self,
        parent: Node,
        size: Callable[[], int],
        label: str,
        create: Function | None,
        add: Fold,
        merge: Fold,
    ) -> None:
        super().__init__(parent, size, label)
        self._combine = Step(Kind.COMBINE, partial(_combine, create, add))
        self._merge = Step(Kind.MERGE, merge, label)
        self._may_compile = create is None and self.scheduler.settings.native

    def _run(self) -> list[Flow]:
        flows = self._parent.flows_through([self._combine])
        merge = compiled_merge(self._merge.function) if self._may_compile else ""
        if isinstance(merge, str):
            stored, _ = self._write(flows, Format(Layout.pairs, self.size))
            return [Flow(replace(each, is_plain=False)).then([self._merge], 0) for each in stored]
        if merge.is_addition and _all_emit_counts(flows):
            return [Flow(each) for each in self._write(flows, Format(Layout.counts, self.size))[0]]
        stored, _ = self._write(flows, Format(Layout.pairs, self.size, self._merge.function))
        return [Flow(each).then([self._merge], 0) for each in stored]

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        merge = compiled_merge(self._merge.function) if self._may_compile else ""
        if isinstance(merge, str):
            self._parent.explain(out, [self._combine], Writing.NOTHING)
            out.add_pass("shuffle", Start.OBJECTS, [self._merge, *steps], writing, merge)
        else:
            self._parent.explain(out, [self._combine], Writing.RECORDS)
            out.add_pass("shuffle", Start.RECORDS, [self._merge, *steps], writing)


def _all_emit_counts(flows: Sequence[Flow]) -> bool:
    if not all(isinstance(flow.source, Lines) for flow in flows):
        return False
    for steps in {flow.steps for flow in flows}:
        division = Division(steps, plain=True, reads_lines=True, native=True, writes=True)
        if not (division.head and division.is_all_native and division.head.chain.emits_counts):
            return False
    return True


def _combine(
    create: Function | None, add: Fold, _index: int, pairs: Iterator[Any]
) -> Iterator[tuple[Any, Any]]:
    """Totals that are Python objects cannot lie in the runtime's table, so they start in a dict."""
    totals: dict[Any, Any] = {}
    while True:
        for key, value in islice(pairs, MOST_COMBINED_ITEMS):
            if key in totals:
                totals[key] = add(totals[key], value)
            else:
                totals[key] = value if create is None else create(value)
                if len(totals) >= MOST_COMBINED_KEYS:
                    break
        if not totals:
            return
        yield from totals.items()
        totals.clear()


class Sorted(Shuffle):
    """Stable. Keys that have no byte order are sorted by Python, a partition at a time."""

    def __init__(
        self,
        parent: Node,
        size: Callable[[], int],
        label: str,
        key: Function,
        *,
        descending: bool,
    ) -> None:
        super().__init__(parent, size, label)
        self._key, self._descending = key, descending
        self._add_key = Step(Kind.MAP, lambda item: (key(item), item), label)

    def _first(self, count: int) -> Node:
        if count > LARGEST_TOP or "_partitions" in vars(self):
            return self
        return _Top(self, count)

    def top(self, count: int) -> Flow | None:
        """None if the keys have no byte order."""
        to = Format(Layout.ordered, sorted=True, descending=self._descending, limit=count)
        (stored,), written = self._write(self._parent.flows_through([self._add_key]), to)
        return Flow(stored) if _have_byte_order(written) else None

    def _run(self) -> list[Flow]:
        flows, file = self._parent.flows_through([self._add_key]), self.scheduler.new_file()
        sample_size = SAMPLES_PER_PARTITION * self.size // max(len(flows), 1) + 4
        unsorted = Format(Layout.ordered)
        written = self.scheduler.run(
            tasks.store_each, flows, file=file, to=unsorted, sample_size=sample_size
        )
        flows = [Flow(Stored.of(file, [each], 0, unsorted)) for each in written]
        if not _have_byte_order(written):
            return self._sort_in_python(flows, [each.records for each in written], sample_size)
        bounds = self._bounds([(each.records, each.sample) for each in written])
        to = Format(
            Layout.ordered, self.size, None, bounds, sorted=True, descending=self._descending
        )
        return [Flow(each) for each in self._write(flows, to, tasks.move)[0]]

    def _bounds(self, samples: Iterable[tuple[int, Sequence[Any]]]) -> tuple[Any, ...]:
        """From each partition's size and sample."""
        weighted = [(key, size / len(keys)) for size, keys in samples for key in keys]
        weighted.sort(key=lambda each: each[0], reverse=self._descending)
        sums = list(accumulate(weight for _, weight in weighted))
        shares = range(1, self.size) if weighted else ()
        return tuple(weighted[bisect_left(sums, sums[-1] * i / self.size)][0] for i in shares)

    def _sort_in_python(self, flows: list[Flow], sizes: list[int], sample_size: int) -> list[Flow]:
        key, descending = self._key, self._descending

        def sample(index: int, items: Iterator[Any]) -> Iterable[Any]:
            return (key(item) for item in islice(items, 0, None, sizes[index] // sample_size + 1))

        def place(item: Any) -> tuple[int, Any]:
            below = bisect_left(bounds, key(item))
            return len(bounds) - below if descending else below, item

        def sort(_index: int, items: Iterator[Any]) -> list[Any]:
            return sorted(items, key=key, reverse=descending)

        sampled = _through(flows, Step(Kind.PARTITION, sample))
        samples = self.scheduler.run(tasks.collect, sampled if self.size > 1 else [])
        bounds = self._bounds(zip(sizes, samples, strict=False))[:: -1 if descending else 1]
        routed = self._route(_through(flows, Step(Kind.MAP, place)), self.size)
        return _through(routed, Step(Kind.PARTITION, sort))

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._parent.explain(out, [self._add_key], Writing.RECORDS)
        out.add_pass("sort", Start.RECORDS, steps, writing)


class _Top(Node):
    """The first items of a sort, for which each task keeps only its best."""

    def __init__(self, whole: Sorted, count: int) -> None:
        super().__init__(whole.scheduler)
        self._whole, self._top = whole, whole.top(count)

    @property
    def size(self) -> int:
        return 1 if self._top else self._whole.size

    def _flows(self, indices: Sequence[int]) -> list[Flow]:
        return [self._top for _ in indices] if self._top else self._whole.flows(indices)

    def _explain(self, out: Explainer, steps: Sequence[Step], writing: Writing) -> None:
        self._whole.explain(out, steps, writing)


def _through(flows: Sequence[Flow], step: Step) -> list[Flow]:
    return [flow.then([step], index) for index, flow in enumerate(flows)]


def _have_byte_order(written: Sequence[Written]) -> bool:
    longest = max((each.sort_shape for each in written), key=len, default="")
    return longest != "?" and all(longest.startswith(each.sort_shape) for each in written)

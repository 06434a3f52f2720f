"""PySpark's RDD methods, each put in terms of a few lineage nodes and two actions.

Where a method wraps the user's function in a lambda, the compiler sees through both.
"""

import builtins
import heapq
import operator
import random
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import partial, reduce
from itertools import accumulate, chain, cycle, islice
from typing import Any, NoReturn, Self

from finetooth._rdd import tasks
from finetooth._rdd.explain import Explainer, Explanation, Writing
from finetooth._rdd.lineage import Coalesced, Node, Stepped, Union
from finetooth._rdd.results import ResultIterable, StatCounter, StorageLevel
from finetooth._rdd.sampling import sample_partition
from finetooth._rdd.saving import save_as_text
from finetooth._rdd.shuffles import Combined, Grouped, Routed, Sorted
from finetooth._rdd.sources import PathName
from finetooth._rdd.steps import Kind, Step
lazy from finetooth._rdd.context import SparkContext

MOST_PARTITIONS = 100_000
TAKE_GROWTH = 4


def partition_count(asked: int) -> int:
    if not 1 <= operator.index(asked) <= MOST_PARTITIONS:
        raise ValueError(f"the number of partitions must be from 1 to {MOST_PARTITIONS}: {asked}")
    return operator.index(asked)


def _itself(value: Any) -> Any:
    return value


class RDD[T]:
    """A lazy collection in partitions. A SparkContext makes the first one."""

    def __init__(self, context: SparkContext, node: Node) -> None:
        self.context = self.ctx = context
        self._node = node

    def _then(self, kind: Kind, function: Callable[..., Any], label: str = "") -> RDD[Any]:
        return RDD(self.context, Stepped(self._node, Step(kind, function, label)))

    def _shuffled(
        self, shuffle: Callable[..., Node], label: str, asked: int | None, *more: Any, **named: Any
    ) -> RDD[Any]:
        count = self.context._shuffle_partitions if asked is None else partition_count(asked)
        parent = self._node
        return RDD(
            self.context, shuffle(parent, lambda: count or parent.size, label, *more, **named)
        )

    def _of_each_partition[U](self, function: Callable[[Iterator[T]], U]) -> list[U]:
        return self._then(Kind.PARTITION, lambda _, items: [function(items)]).collect()

    # One item or partition at a time

    def map[U](self, f: Callable[[T], U], preservesPartitioning: bool = False) -> RDD[U]:
        return self._then(Kind.MAP, f, "map")

    def filter(self, f: Callable[[T], object]) -> RDD[T]:
        return self._then(Kind.FILTER, f, "filter")

    def flatMap[U](
        self, f: Callable[[T], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        return self._then(Kind.FLAT_MAP, f, "flatMap")

    def mapPartitions[U](
        self, f: Callable[[Iterator[T]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        return self._then(Kind.PARTITION, lambda _, items: f(items), "mapPartitions")

    def mapPartitionsWithIndex[U](
        self, f: Callable[[int, Iterator[T]], Iterable[U]], preservesPartitioning: bool = False
    ) -> RDD[U]:
        return self._then(Kind.PARTITION, f, "mapPartitionsWithIndex")

    def mapValues[U, K, V](self: RDD[tuple[K, V]], f: Callable[[V], U]) -> RDD[tuple[K, U]]:
        return self._then(Kind.MAP, lambda pair: (pair[0], f(pair[1])), "mapValues")

    def flatMapValues[U, K, V](
        self: RDD[tuple[K, V]], f: Callable[[V], Iterable[U]]
    ) -> RDD[tuple[K, U]]:
        return self._then(
            Kind.FLAT_MAP, lambda pair: ((pair[0], each) for each in f(pair[1])), "flatMapValues"
        )

    def keys[K, V](self: RDD[tuple[K, V]]) -> RDD[K]:
        return self._then(Kind.MAP, lambda pair: pair[0], "keys")

    def values[K, V](self: RDD[tuple[K, V]]) -> RDD[V]:
        return self._then(Kind.MAP, lambda pair: pair[1], "values")

    def keyBy[K](self, f: Callable[[T], K]) -> RDD[tuple[K, T]]:
        return self._then(Kind.MAP, lambda item: (f(item), item), "keyBy")

    def glom(self) -> RDD[list[T]]:
        return self._then(Kind.PARTITION, lambda _, items: [list(items)], "glom")

    def sample(self, withReplacement: bool, fraction: float, seed: int | None = None) -> RDD[T]:
        if not fraction >= 0:
            raise ValueError(f"the fraction cannot be negative: {fraction}")
        seed = random.randint(0, sys.maxsize) if seed is None else seed
        draw = partial(sample_partition, withReplacement, fraction, seed)
        return self._then(Kind.PARTITION, draw, "sample")

    def zipWithIndex(self) -> RDD[tuple[T, int]]:
        """Counts the partitions now, if there are several."""
        starts = [0, *accumulate(self._counts(range(self._node.size - 1)))]
        return self._then(
            Kind.PARTITION,
            lambda index, items: ((item, at) for at, item in enumerate(items, starts[index])),
            "zipWithIndex",
        )

    # Partitions

    def getNumPartitions(self) -> int:
        return self._node.size

    def union[U](self, other: RDD[U]) -> RDD[T | U]:
        return RDD(self.context, Union([self._node, other._node]))

    def __add__[U](self, other: RDD[U]) -> RDD[T | U]:
        return self.union(other) if isinstance(other, RDD) else NotImplemented

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> RDD[T]:
        if shuffle:
            return self.repartition(numPartitions)
        return RDD(self.context, Coalesced(self._node, partition_count(numPartitions)))

    def repartition(self, numPartitions: int) -> RDD[T]:
        count = partition_count(numPartitions)

        def deal(index: int, items: Iterator[T]) -> Iterator[tuple[int, T]]:
            return zip(islice(cycle(range(count)), index % count, None), items, strict=False)

        return RDD(
            self.context, Routed(self._node, count, "repartition", Step(Kind.PARTITION, deal))
        )

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_ONLY) -> Self:
        """Keeps each partition once it has been computed."""
        if self._node.cache is None:
            self._node.cache = {}
        return self

    def cache(self) -> Self:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self._node.cache = None
        return self

    @property
    def is_cached(self) -> bool:
        return self._node.cache is not None

    # By key

    def reduceByKey[K, V](
        self: RDD[tuple[K, V]], func: Callable[[V, V], V], numPartitions: int | None = None
    ) -> RDD[tuple[K, V]]:
        return self._shuffled(Combined, "reduceByKey", numPartitions, None, func, func)

    def combineByKey[U, K, V](
        self: RDD[tuple[K, V]],
        createCombiner: Callable[[V], U],
        mergeValue: Callable[[U, V], U],
        mergeCombiners: Callable[[U, U], U],
        numPartitions: int | None = None,
    ) -> RDD[tuple[K, U]]:
        functions = createCombiner, mergeValue, mergeCombiners
        return self._shuffled(Combined, "combineByKey", numPartitions, *functions)

    def aggregateByKey[U, K, V](
        self: RDD[tuple[K, V]],
        zeroValue: U,
        seqFunc: Callable[[U, V], U],
        combFunc: Callable[[U, U], U],
        numPartitions: int | None = None,
    ) -> RDD[tuple[K, U]]:
        return self.combineByKey(
            lambda value: seqFunc(deepcopy(zeroValue), value), seqFunc, combFunc, numPartitions
        )

    def foldByKey[K, V](
        self: RDD[tuple[K, V]],
        zeroValue: V,
        func: Callable[[V, V], V],
        numPartitions: int | None = None,
    ) -> RDD[tuple[K, V]]:
        return self.aggregateByKey(zeroValue, func, func, numPartitions)

    def groupByKey[K, V](
        self: RDD[tuple[K, V]], numPartitions: int | None = None
    ) -> RDD[tuple[K, ResultIterable[V]]]:
        groups = self._shuffled(Grouped, "groupByKey", numPartitions)
        return groups._then(Kind.MAP, lambda group: (group[0], ResultIterable(group[1])))

    def groupBy[K](
        self, f: Callable[[T], K], numPartitions: int | None = None
    ) -> RDD[tuple[K, ResultIterable[T]]]:
        keyed: RDD[Any] = self.keyBy(f)
        return keyed.groupByKey(numPartitions)

    def distinct(self, numPartitions: int | None = None) -> RDD[T]:
        def first(kept: None, _other: None) -> None:
            return kept

        unique = self._as_keys()._shuffled(Combined, "distinct", numPartitions, None, first, first)
        return unique._then(Kind.MAP, lambda pair: pair[0])

    def _cogrouped(self, label: str, others: Iterable[RDD[Any]], asked: int | None) -> RDD[Any]:
        """(key, a list of values for each side)."""
        sides = [self, *others]
        count = len(sides)

        def tagged(side: int) -> Node:
            return sides[side]._then(Kind.MAP, lambda pair: (pair[0], (side, pair[1])))._node

        def by_side(group: tuple[Any, list[tuple[int, Any]]]) -> tuple[Any, list[list[Any]]]:
            lists: list[list[Any]] = [[] for _ in range(count)]
            for side, value in group[1]:
                lists[side].append(value)
            return group[0], lists

        together: RDD[Any] = RDD(self.context, Union([tagged(side) for side in range(count)]))
        return together._shuffled(Grouped, label, asked)._then(Kind.MAP, by_side)

    def cogroup[U, K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[ResultIterable[V], ResultIterable[U]]]]:
        return self._cogrouped("cogroup", [other], numPartitions)._then(Kind.MAP, _wrap_sides)

    def groupWith[K, V](self: RDD[tuple[K, V]], *others: RDD[Any]) -> RDD[tuple[K, Any]]:
        return self._cogrouped("groupWith", others, None)._then(Kind.MAP, _wrap_sides)

    def _join(
        self, label: str, other: RDD[Any], asked: int | None, *, all_left: bool, all_right: bool
    ) -> RDD[Any]:
        def pair_up(group: tuple[Any, list[list[Any]]]) -> Iterator[Any]:
            key, (left, right) = group
            left, right = left or [None] * all_right, right or [None] * all_left
            return ((key, (ours, theirs)) for ours in left for theirs in right)

        return self._cogrouped(label, [other], asked)._then(Kind.FLAT_MAP, pair_up)

    def join[U, K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U]]]:
        return self._join("join", other, numPartitions, all_left=False, all_right=False)

    def leftOuterJoin[U, K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V, U | None]]]:
        return self._join("leftOuterJoin", other, numPartitions, all_left=True, all_right=False)

    def rightOuterJoin[U, K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U]]]:
        return self._join("rightOuterJoin", other, numPartitions, all_left=False, all_right=True)

    def fullOuterJoin[U, K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, U]], numPartitions: int | None = None
    ) -> RDD[tuple[K, tuple[V | None, U | None]]]:
        return self._join("fullOuterJoin", other, numPartitions, all_left=True, all_right=True)

    def subtractByKey[K, V](
        self: RDD[tuple[K, V]], other: RDD[tuple[K, Any]], numPartitions: int | None = None
    ) -> RDD[tuple[K, V]]:
        def unmatched(group: tuple[Any, list[list[Any]]]) -> list[Any]:
            key, (left, right) = group
            return [] if right else [(key, value) for value in left]

        return self._cogrouped("subtract", [other], numPartitions)._then(Kind.FLAT_MAP, unmatched)

    def _as_keys(self) -> RDD[Any]:
        return self._then(Kind.MAP, lambda item: (item, None))

    def subtract(self, other: RDD[T], numPartitions: int | None = None) -> RDD[T]:
        return self._as_keys().subtractByKey(other._as_keys(), numPartitions).keys()

    def intersection(self, other: RDD[T]) -> RDD[T]:
        groups = self._as_keys()._cogrouped("intersection", [other._as_keys()], None)
        return groups._then(Kind.FLAT_MAP, lambda group: [group[0]] if all(group[1]) else [])

    def sortBy(
        self, keyfunc: Callable[[T], Any], ascending: bool = True, numPartitions: int | None = None
    ) -> RDD[T]:
        return self._shuffled(Sorted, "sortBy", numPartitions, keyfunc, descending=not ascending)

    def sortByKey[K, V](
        self: RDD[tuple[K, V]],
        ascending: bool = True,
        numPartitions: int | None = None,
        keyfunc: Callable[[K], Any] = _itself,
    ) -> RDD[tuple[K, V]]:
        def key(pair: tuple[K, V]) -> Any:
            return keyfunc(pair[0])

        return self._shuffled(Sorted, "sortByKey", numPartitions, key, descending=not ascending)

    # Actions

    def collect(self) -> list[T]:
        partitions = self._node.scheduler.run(tasks.collect, self._node.flows())
        return list(chain.from_iterable(partitions))

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[T]:
        """Holds one partition for each worker at a time."""
        return chain.from_iterable(self._node.scheduler.partitions_of(self._node.flows()))

    def _counts(self, indices: range) -> list[int]:
        return self._node.scheduler.run(tasks.count, self._node.flows(indices))

    def count(self) -> int:
        return builtins.sum(self._counts(range(self._node.size)))

    def take(self, num: int) -> list[T]:
        """Reads no further than it must. After a sort, it sorts only the first items."""
        if operator.index(num) <= 0:
            return []
        node = self._node.first(num)
        taken: list[T] = []
        start = 0
        while len(taken) < num and start < node.size:
            stop = builtins.min(node.size, start * TAKE_GROWTH or 1)
            head = Step(Kind.PARTITION, partial(_head, builtins.min(num - len(taken), sys.maxsize)))
            flows = Stepped(node, head).flows(range(start, stop))
            for items in node.scheduler.run(tasks.collect, flows):
                taken += items
            start = stop
        return taken[:num]

    def first(self) -> T:
        if taken := self.take(1):
            return taken[0]
        raise ValueError("RDD is empty")

    def isEmpty(self) -> bool:
        return not self.take(1)

    def _best(self, pick: Callable[..., list[T]], num: int, key: Any) -> list[T]:
        best = self._of_each_partition(lambda items: pick(num, items, key=key))
        return pick(num, chain.from_iterable(best), key=key)

    def top(self, num: int, key: Callable[[T], Any] | None = None) -> list[T]:
        return self._best(heapq.nlargest, num, key)

    def takeOrdered(self, num: int, key: Callable[[T], Any] | None = None) -> list[T]:
        if num < 0:
            raise ValueError("top N cannot be negative.")
        return self._best(heapq.nsmallest, num, key)

    def collectAsMap[K, V](self: RDD[tuple[K, V]]) -> dict[K, V]:
        return dict(self.collect())

    def lookup[K, V](self: RDD[tuple[K, V]], key: K) -> list[V]:
        return self.filter(lambda pair: pair[0] == key).values().collect()

    def countByValue(self) -> dict[T, int]:
        ones = self._then(Kind.MAP, lambda item: (item, 1))
        return defaultdict(
            int, ones.reduceByKey(operator.add, self._node.scheduler.workers).collect()
        )

    def countByKey[K, V](self: RDD[tuple[K, V]]) -> dict[K, int]:
        return self.keys().countByValue()

    def reduce(self, f: Callable[[T, T], T]) -> T:
        def total(_index: int, items: Iterator[T]) -> Iterator[T]:
            return (reduce(f, items, first) for first in islice(items, 1))

        totals: list[T] = self._then(Kind.PARTITION, total).collect()
        if totals:
            return reduce(f, totals)
        raise ValueError("Can not reduce() empty RDD")

    def aggregate[U](
        self, zeroValue: U, seqOp: Callable[[U, T], U], combOp: Callable[[U, U], U]
    ) -> U:
        totals = self._of_each_partition(lambda items: reduce(seqOp, items, zeroValue))
        return reduce(combOp, totals, zeroValue)

    def fold(self, zeroValue: T, op: Callable[[T, T], T]) -> T:
        return self.aggregate(zeroValue, op, op)

    def sum(self: RDD[Any]) -> Any:
        return reduce(operator.add, self._of_each_partition(builtins.sum), 0)

    def _extreme(self, pick: Callable[..., T], key: Any) -> T:
        def best(_index: int, items: Iterator[T]) -> Iterator[T]:
            return (pick(chain([first], items), key=key) for first in islice(items, 1))

        if found := self._then(Kind.PARTITION, best).collect():
            return pick(found, key=key)
        raise ValueError("Can not reduce() empty RDD")

    def min(self, key: Callable[[T], Any] | None = None) -> T:
        return self._extreme(builtins.min, key)

    def max(self, key: Callable[[T], Any] | None = None) -> T:
        return self._extreme(builtins.max, key)

    def stats(self: RDD[Any]) -> StatCounter:
        return reduce(StatCounter.mergeStats, self._of_each_partition(StatCounter), StatCounter())

    def mean(self) -> float:
        return self.stats().mean()

    def variance(self) -> float:
        return self.stats().variance()

    def stdev(self) -> float:
        return self.stats().stdev()

    def foreach(self, f: Callable[[T], object]) -> None:
        self.map(f).foreachPartition(partial(deque, maxlen=0))

    def foreachPartition(self, f: Callable[[Iterator[T]], object]) -> None:
        def run(items: Iterator[T]) -> None:
            if isinstance(result := f(items), Iterator):
                deque(result, maxlen=0)

        self._of_each_partition(run)

    def saveAsTextFile(self, path: PathName, compressionCodecClass: str | None = None) -> None:
        """Writes part-00000 and so on to a new folder, which appears only when it is complete."""
        save_as_text(path, compressionCodecClass, self._node)

    def explain(self) -> Explanation:
        """Which steps run natively, and what keeps the others in Python."""
        out = Explainer(native=self._node.scheduler.settings.native)
        self._node.explain(out, (), Writing.NOTHING)
        return out.text()

    def __repr__(self) -> str:
        return f"<RDD of {self.context.appName}>"

    def __reduce__(self) -> NoReturn:
        raise RuntimeError("an RDD cannot be used within a function that an RDD runs")


def _head[T](count: int, _index: int, items: Iterator[T]) -> Iterator[T]:
    return islice(items, count)


def _wrap_sides[K](group: tuple[K, list[list[Any]]]) -> tuple[K, tuple[ResultIterable[Any], ...]]:
    return group[0], tuple(ResultIterable(side) for side in group[1])

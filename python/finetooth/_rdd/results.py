"""The small classes that PySpark's methods give or take."""

import math
from collections.abc import Iterable, Iterator
from copy import copy
from typing import ClassVar, Self


class ResultIterable[Item]:
    """The values of one key, in the order of the input."""

    def __init__(self, data: list[Item]) -> None:
        self.data = data

    def __iter__(self) -> Iterator[Item]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"ResultIterable({self.data!r})"


class StorageLevel:
    """All levels are the same here: a temporary file, which the system may keep in memory."""

    NONE: ClassVar[StorageLevel]
    DISK_ONLY: ClassVar[StorageLevel]
    MEMORY_ONLY: ClassVar[StorageLevel]
    MEMORY_AND_DISK: ClassVar[StorageLevel]
    MEMORY_AND_DISK_DESER: ClassVar[StorageLevel]

    def __init__(
        self,
        useDisk: bool,
        useMemory: bool,
        useOffHeap: bool,
        deserialized: bool,
        replication: int = 1,
    ) -> None:
        self.useDisk, self.useMemory, self.useOffHeap = useDisk, useMemory, useOffHeap
        self.deserialized, self.replication = deserialized, replication


StorageLevel.NONE = StorageLevel(False, False, False, False)
StorageLevel.DISK_ONLY = StorageLevel(True, False, False, False)
StorageLevel.MEMORY_ONLY = StorageLevel(False, True, False, False)
StorageLevel.MEMORY_AND_DISK = StorageLevel(True, True, False, False)
StorageLevel.MEMORY_AND_DISK_DESER = StorageLevel(True, True, False, True)


class StatCounter:
    """Count, mean and variance in one pass (Welford), and of two parts together (Chan et al.)."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self._count, self._mean, self._squares = 0, 0.0, 0.0
        self._min, self._max = math.inf, -math.inf
        for value in values:
            self.merge(value)

    def merge(self, value: float) -> Self:
        deviation = value - self._mean
        self._count += 1
        self._mean += deviation / self._count
        self._squares += deviation * (value - self._mean)
        self._widen(value, value)
        return self

    def mergeStats(self, other: StatCounter) -> Self:
        ours, theirs = self._count, other._count
        both, gap = ours + theirs, other._mean - self._mean
        if theirs == 0:
            return self
        # Of three equal forms, the one that rounds as PySpark's does.
        if theirs * 10 < ours:
            self._mean += gap * theirs / both
        elif ours * 10 < theirs:
            self._mean = other._mean - gap * ours / both
        else:
            self._mean = (self._mean * ours + other._mean * theirs) / both
        self._squares += other._squares + gap * gap * ours * theirs / both
        self._count = both
        self._widen(other._min, other._max)
        return self

    def _widen(self, low: float, high: float) -> None:
        if low < self._min or low != low:
            self._min = float(low)
        if high > self._max or high != high:
            self._max = float(high)

    def copy(self) -> Self:
        return copy(self)

    def count(self) -> int:
        return self._count

    def mean(self) -> float:
        return self._mean

    def sum(self) -> float:
        return self._count * self._mean

    def min(self) -> float:
        return self._min

    def max(self) -> float:
        return self._max

    def variance(self) -> float:
        return self._squares / self._count if self._count > 0 else math.nan

    def sampleVariance(self) -> float:
        return self._squares / (self._count - 1) if self._count > 1 else math.nan

    def stdev(self) -> float:
        return math.sqrt(self.variance())

    def sampleStdev(self) -> float:
        return math.sqrt(self.sampleVariance())

    def asDict(self, sample: bool = False) -> dict[str, float]:
        # PySpark has these two the wrong way round, and programs rely on it.
        return {
            "count": self.count(),
            "mean": self.mean(),
            "sum": self.sum(),
            "min": self.min(),
            "max": self.max(),
            "stdev": self.stdev() if sample else self.sampleStdev(),
            "variance": self.variance() if sample else self.sampleVariance(),
        }

    def __repr__(self) -> str:
        return (
            f"(count: {self.count()}, mean: {self.mean()}, stdev: {self.stdev()}, "
            f"max: {self.max()}, min: {self.min()})"
        )

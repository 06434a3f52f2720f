"""What the driver sends to a worker: where a partition's items come from, and where they go."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from finetooth._core import Layout
from finetooth._rdd.scratch import Scratch
from finetooth._rdd.steps import Step


@dataclass(frozen=True)
class Format:
    """How records are written, and read back."""

    layout: Layout = Layout.items
    partitions: int = 1
    #: For Layout.pairs: merges two values of a key, if C++ can run it.
    merge: Callable[[Any, Any], Any] | None = None
    #: For Layout.ordered: the first key of each partition after the first.
    bounds: tuple[bytes, ...] = ()
    sorted: bool = False
    descending: bool = False
    limit: int | None = None


@dataclass(frozen=True)
class Lines:
    split: bytes


@dataclass(frozen=True)
class WholeFiles:
    splits_by_name: Sequence[tuple[str, bytes]]


@dataclass(frozen=True)
class Stored:
    #: None on a cluster.
    file: Scratch | None
    #: One from each task that wrote to the partition. In a file, where to look `index` up; on a
    #: cluster, a Blob, which a worker gets as bytes.
    places: Sequence[Any]
    index: int
    format: Format
    #: Whether C++ can work on the items: none holds a pickled object or is a group.
    is_plain: bool

    @classmethod
    def of(
        cls, file: Scratch | None, written: Sequence[Written], index: int, format: Format
    ) -> Stored:
        places = [each.place if file else each.place[index] for each in written]
        return cls(file, places, index, format, all(each.is_plain for each in written))


@dataclass(frozen=True)
class Objects:
    items: Iterable[Any]


@dataclass(frozen=True)
class Several:
    flows: Sequence[Flow]


Source = Lines | WholeFiles | Stored | Objects | Several


@dataclass(frozen=True)
class Flow:
    source: Source
    steps: tuple[Step, ...] = ()
    #: The index of the partition as each step sees it. A union changes it midway.
    indices: tuple[int, ...] = ()
    #: Takes the place of `steps` on the way to a worker.
    pickled_steps: bytes = b""

    def then(self, steps: Sequence[Step], index: int) -> Flow:
        return replace(
            self, steps=(*self.steps, *steps), indices=self.indices + (index,) * len(steps)
        )


class Written(NamedTuple):
    #: In the file or, on a cluster, a Blob for each partition.
    place: Any
    records: int
    is_plain: bool
    #: See SortKeys::shape.
    sort_shape: str
    sample: Sequence[bytes] = ()


class Settings(NamedTuple):
    native: bool
    anonymous: bool
    #: For each worker.
    memory_limit: int
    temp_dir: str | None

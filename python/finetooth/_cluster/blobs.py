"""Bytes that stay on the workers. A pickle refers to them, and Dask moves them."""

import io
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from finetooth._executor import pickled


class Keep(NamedTuple):
    """In a task's result: bytes to stay on the worker. The driver gets a Blob in their place."""

    data: bytes


class Holding:
    """All the blobs of one task. Dask runs the task again should their worker die."""

    def __init__(self, future: Any) -> None:
        self.future = future
        self.size = 0


class Blob:
    """In a task: the worker gets the bytes in its place."""

    __slots__ = ("holding", "index", "size")

    def __init__(self, holding: Holding, index: int, size: int) -> None:
        self.holding, self.index, self.size = holding, index, size
        holding.size += size


def dump_task(task: object) -> tuple[bytes, dict[Holding, list[Blob]]]:
    """Also the blobs that it needs, which load_task takes in the same order."""
    needed: dict[Holding, list[Blob]] = {}
    numbers: dict[Holding, int] = {}

    def refer(value: object) -> Any:
        if not isinstance(value, Blob):
            return NotImplemented
        if value.size == 0:
            return bytes, ()
        needed.setdefault(value.holding, []).append(value)
        return _blob, (numbers.setdefault(value.holding, len(numbers)), value.index)

    return pickled(task, "an input", refer), needed


def load_task(data: bytes, inputs: Sequence[Mapping[int, bytes]]) -> Any:
    return _Unpickler(data, lambda number, index: inputs[number][index]).load()


def dump_result(result: object) -> tuple[bytes, dict[int, bytes]]:
    """Also the bytes to keep."""
    kept: dict[int, bytes] = {}

    def refer(value: object) -> Any:
        if not isinstance(value, Keep):
            return NotImplemented
        kept[len(kept)] = value.data
        return _blob, (len(kept) - 1, len(value.data))

    return pickled(result, "the result", refer), kept


def load_result(data: bytes, future: Any) -> Any:
    holding = Holding(future)
    return _Unpickler(data, lambda index, size: Blob(holding, index, size)).load()


def _blob() -> None:
    """Only a name in a pickle, for which _Unpickler has another function."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, make_blob: object) -> None:
        super().__init__(io.BytesIO(data))
        self._make_blob = make_blob

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._make_blob if found is _blob else found

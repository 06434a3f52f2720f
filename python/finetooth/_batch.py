"""The worker's half of remote_parallel_map: many calls as one task."""

import functools
import io
import pickle
import time
from collections.abc import Callable
from typing import Any

import cloudpickle

from finetooth._executor import pickled
from finetooth._executor.failure import Raised
from finetooth._executor.worker import open_journal

# Past this, or its time, a batch hands back the inputs that it has not reached.
MOST_BYTES = 16 << 20


def run_batch(
    function: Callable[..., Any], stop_at_error: bool, most_seconds: float, inputs: list[Any]
) -> list[bytes]:
    """The pickled result, or Raised, of the first input and as many more as fit.

    The journal has each as soon as it is known, so a crash never makes a call run twice.
    """
    journal = open_journal() if len(inputs) > 1 else None
    dumps = _ResultPickler().dumps
    records: list[bytes] = []
    deadline, room = time.monotonic() + most_seconds, MOST_BYTES
    for value in inputs:
        try:
            record = dumps(function(*value) if isinstance(value, tuple) else function(value))
        except BaseException as error:
            record = pickle.dumps(Raised.capture(error))
            if stop_at_error:
                room = 0
        records.append(record)
        room -= len(record)
        if room <= 0 or time.monotonic() > deadline:
            break
        if journal:
            journal.add(record)
    return records


class _ResultPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Uses plain pickle, which is several times quicker on small values, until that fails."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self._is_plain = True

    def dumps(self, result: object) -> bytes:
        if self._is_plain:
            try:
                return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
            except Exception:
                self._is_plain = False
        self._file.seek(0)
        self._file.truncate()
        self.clear_memo()
        try:
            self.dump(result)
        except Exception:
            return pickled(result, "the result")
        return self._file.getvalue()

    def reducer_override(self, value: object) -> Any:
        """A class from __main__ travels by value, which would cost far more than each instance."""
        if value is _load_class:
            return NotImplemented
        if isinstance(value, type) and (
            value.__module__ == "__main__" or "<locals>" in value.__qualname__
        ):
            return _load_class, (_dump_class(value),)
        return super().reducer_override(value)


@functools.lru_cache
def _dump_class(kind: Any) -> Any:
    return cloudpickle.dumps(kind)


@functools.lru_cache
def _load_class(data: bytes) -> Any:
    return pickle.loads(data)

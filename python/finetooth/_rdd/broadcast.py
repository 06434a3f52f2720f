import pickle
import threading
from typing import Any
from uuid import uuid4

from finetooth._executor import pickled

MOST_KEPT = 16
_values: dict[str, Any] = {}
# A Dask worker runs tasks on several threads, and one broadcast may hold another.
_lock = threading.RLock()


class Broadcast[Value]:
    """A read-only value for functions to use. It is pickled once, and unpickled once a worker."""

    def __init__(self, value: Value) -> None:
        self._name = uuid4().hex
        self._pickled: bytes | None = pickled(value, "the value to broadcast")
        self._value = value

    @property
    def value(self) -> Value:
        if self._pickled is None:
            raise RuntimeError("this broadcast has been destroyed")
        return self._value

    def unpersist(self, blocking: bool = False) -> None:
        """Workers let go of old values by themselves."""

    def destroy(self, blocking: bool = False) -> None:
        self._pickled = None
        vars(self).pop("_value", None)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._pickled is None:
            raise RuntimeError("this broadcast has been destroyed")
        return _restore, (self._name, self._pickled)


def _restore(name: str, data: bytes) -> Broadcast[Any]:
    with _lock:
        value = _values[name] = _values.pop(name) if name in _values else pickle.loads(data)
        if len(_values) > MOST_KEPT:
            del _values[next(iter(_values))]
    restored: Broadcast[Any] = Broadcast.__new__(Broadcast)
    restored._name, restored._pickled, restored._value = name, data, value
    return restored

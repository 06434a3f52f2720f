"""What C++ asks about objects other than None, bool, 64-bit int, float, str, tuple and list."""

import dataclasses
import io
import math
import numbers
import pickle
import sys
from datetime import UTC, date, datetime, timedelta
from enum import Enum
from functools import lru_cache
from typing import Any

import cloudpickle

_MICROSECOND = timedelta(microseconds=1)
_NAMED_BY_TEXT = {"ipaddress", "uuid"}


@lru_cache(maxsize=256)
def _class_from(pickled: bytes) -> Any:
    return pickle.loads(pickled)


_pickled_class = lru_cache(maxsize=256)(cloudpickle.dumps)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A class from a notebook travels by value, which is too slow to do anew for each item."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, type):
            return _class_from, (_pickled_class(thing),)
        return super().reducer_override(thing)


def dumps(thing: object) -> bytes:
    try:
        return pickle.dumps(thing, pickle.HIGHEST_PROTOCOL)
    except Exception:
        stream = io.BytesIO()
    try:
        _Pickler(stream).dump(thing)
    except Exception as error:
        message = f"an item of type {type(thing).__name__} cannot be pickled to be stored: {error}"
        raise pickle.PicklingError(message) from error
    return stream.getvalue()


loads = pickle.loads


def as_pair(item: Any) -> tuple[Any, Any]:
    key, value = item
    return key, value


def _microseconds(time: datetime) -> int:
    is_aware = time.utcoffset() is not None
    return (time - datetime(1970, 1, 1, tzinfo=UTC if is_aware else None)) // _MICROSECOND


def _is_numpy(thing: object, name: str) -> bool:
    return "numpy" in sys.modules and isinstance(thing, getattr(sys.modules["numpy"], name))


def grouping_stand_in(key: Any) -> object:
    """A simpler key, which is the same for keys that are equal. Unequal ones may share it.

    Python's hash() would do, were it the same in every process. For a type whose equality is not
    known, all keys share one stand-in.
    """
    # A key that cannot be hashed fails as it would in a dict.
    dict.fromkeys([key])
    if isinstance(key, str) and hash(key) == str.__hash__(key):
        return str.encode(key, errors="backslashreplace").decode()
    if isinstance(key, tuple) and type(key).__eq__ is tuple.__eq__:
        return tuple(key)
    if isinstance(key, numbers.Number) or _is_numpy(key, "bool_"):
        return _number_for(key)
    if isinstance(key, Enum):
        return str.__str__(key) if isinstance(key, str) else key.name
    if isinstance(key, bytes):
        return key.decode("latin-1")
    if isinstance(key, datetime):
        return _microseconds(key) if key == key else None
    if isinstance(key, date):
        return key.toordinal()
    if isinstance(key, timedelta):
        return key // _MICROSECOND
    if isinstance(key, frozenset):
        return tuple(sorted(str(grouping_stand_in(each)) for each in key if isinstance(each, str)))
    if type(key).__module__ in _NAMED_BY_TEXT:
        return str(key)
    comparison = getattr(type(key).__eq__, "__code__", None)
    if dataclasses.is_dataclass(key) and comparison and comparison.co_filename == "<string>":
        fields = dataclasses.fields(key)
        return tuple(
            getattr(key, each.name) for each in fields if each.compare and each.hash is None
        )
    return None


def _number_for(number: Any) -> object:
    try:
        real = float(number.real)
        # A float has too few digits for the larger of the integers that stand for themselves.
        return int(number.real) if abs(real) >= 2**53 and -(2**63) <= number.real < 2**63 else real
    except OverflowError:
        return math.inf if number.real > 0 else -math.inf
    except AttributeError, TypeError, ValueError:
        return None


def sorting_stand_in(key: Any) -> object:
    """A simpler key with the same order, or NaN. Leading Nones keep the types apart."""
    if isinstance(key, tuple) and (type(key).__lt__, type(key).__eq__) == (
        tuple.__lt__,
        tuple.__eq__,
    ):
        return tuple(key)
    if type(key) is bytes:
        return None, key.decode("latin-1")
    if type(key) is date:
        return None, key.toordinal()
    if type(key) is timedelta:
        return None, None, key // _MICROSECOND
    if type(key) is datetime and key.tzinfo is None:
        return None, None, None, _microseconds(key)
    # In a zone with summer time, Python compares by the clock.
    if type(key) is datetime and key.tzinfo and key.tzinfo.utcoffset(None) is not None:
        return None, None, None, None, _microseconds(key)
    if _is_numpy(key, "integer") or _is_numpy(key, "float64"):
        return key.item()
    return math.nan

"""Expressions. Equal ones are the same object, so each is computed once for an item."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

MOST_DEPTH = 100


class Unsupported(Exception):
    """The function has to run in Python. The message completes "it uses ..."."""


class Type(Enum):
    """What is known of a value before any item is seen."""

    ANY = auto()
    TEXT = auto()
    TEXTS = auto()
    INTEGER = auto()
    BOOLEAN = auto()
    #: A re.Match or None. C++ has it as a tuple, so it must never be used as a value.
    MATCH = auto()


@dataclass(frozen=True, eq=False)
class Node:
    #: An operation in src/expression, "constant" or "variable".
    operation: str
    operands: tuple[Node, ...]
    type: Type
    #: Whether Python cannot raise here, given the operands. Only then may it go uncomputed.
    total: bool
    texts: tuple[str, ...]
    #: A constant itself, a variable's name, or the re.Pattern of a search.
    value: Any
    depth: int

    @property
    def is_constant(self) -> bool:
        return self.operation == "constant"

    @cached_property
    def holds_match(self) -> bool:
        parts = self.operands if self.operation == "tuple" else ()
        return self.type is Type.MATCH or any(part.holds_match for part in parts)

    @cached_property
    def may_raise(self) -> bool:
        return not self.total or any(operand.may_raise for operand in self.operands)


@dataclass(frozen=True, eq=False)
class Known:
    """An object that exists only while compiling, such as a module, a function or a pattern."""

    object: Any


#: Stands for a callable while compiling, and has its signature.
Handler = Callable[..., Node | Known]

_nodes: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
_TAKE_MATCHES = {"tuple", "not", "is_none"}


def make(
    operation: str,
    *operands: object,
    type: Type = Type.ANY,
    total: bool = False,
    texts: Iterable[str] = (),
    value: object = None,
    reads_match: bool = False,
) -> Node:
    nodes = tuple(as_node(operand) for operand in operands)
    if not reads_match and operation not in _TAKE_MATCHES and any(n.holds_match for n in nodes):
        raise Unsupported("a match object as a value")
    depth = 1 + max((node.depth for node in nodes), default=0)
    if depth > MOST_DEPTH:
        raise Unsupported("too long an expression")
    texts = tuple(texts)
    # By repr, since 1, 1.0 and True are equal. That of a long pattern is cut short.
    key = operation, nodes, type, total, texts, value if is_pattern(value) else repr(value)
    return _nodes.setdefault(key, Node(operation, nodes, type, total, texts, value, depth))


def is_pattern(value: object) -> bool:
    return type(value) is re.Pattern and type(value.pattern) is str


def is_plain_text(value: object) -> bool:
    """A lone surrogate has no UTF-8."""
    return type(value) is str and (value.isascii() or not re.search("[\ud800-\udfff]", value))


def _is_plain(value: Any, depth: int = 0) -> bool:
    if type(value) in (tuple, list):
        return depth < 4 and all(_is_plain(item, depth + 1) for item in value)
    if type(value) is int:
        return bool(-(2**63) <= value < 2**63)
    if type(value) is float:
        return not math.isnan(value)
    return value is None or type(value) is bool or is_plain_text(value)


def lift(value: object) -> Node | Known:
    if not _is_plain(value):
        return Known(value)
    types = {str: Type.TEXT, int: Type.INTEGER, bool: Type.BOOLEAN}
    known = types.get(type(value), Type.ANY)
    return make("constant", type=known, total=True, value=deepcopy(value))


def as_node(value: object) -> Node:
    lifted = value if isinstance(value, Node | Known) else lift(value)
    if isinstance(lifted, Known):
        raise Unsupported(describe(lifted.object))
    return lifted


def variable(name: str, type: Type = Type.ANY) -> Node:
    return make("variable", type=type, total=True, value=name)


def constant_in(value: object, *types: type) -> Any:
    """The constant, which must be of one of these types."""
    node = as_node(value)
    if not node.is_constant or type(node.value) not in types:
        raise Unsupported(f"an argument that is no constant {types[0].__name__}")
    return node.value


def describe(thing: object) -> str:
    name = getattr(thing, "__qualname__", None) if callable(thing) else None
    return f"{name}()" if isinstance(name, str) else f"a value of type {type(thing).__name__}"


def nodes_below(roots: Iterable[Node]) -> Iterator[Node]:
    pending, seen = list(roots), set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += node.operands
            yield node

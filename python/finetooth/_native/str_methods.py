"""The methods of str that can be compiled, each with the signature that Python has."""

from collections.abc import Callable
from functools import partial

from finetooth._native import operators
from finetooth._native.nodes import (
    Handler,
    Known,
    Node,
    Type,
    Unsupported,
    as_node,
    constant_in,
    lift,
    make,
)
from finetooth._native.operators import is_text
from finetooth._native.patterns import ASCII

WHITESPACE = "".join(filter(str.isspace, ASCII))


def _change_case(operation: str, text: Node, /) -> Node:
    return make(operation, text, type=Type.TEXT, total=is_text(text))


def _strip(operation: str, text: Node, characters: object = None, /) -> Node:
    chosen = constant_in(characters, str, type(None))
    beyond_ascii = chosen is None or not chosen.isascii()
    stripped = WHITESPACE if chosen is None else "".join(filter(str.isascii, chosen))
    return make(
        operation, text, beyond_ascii, type=Type.TEXT, total=is_text(text), texts=[stripped]
    )


def _has_edge(operation: str, text: Node, edge: object, /) -> Node:
    return make(operation, text, edge, type=Type.BOOLEAN, total=is_text(text, edge))


def _consists_of(test: Callable[[str], bool], text: Node, /) -> Node:
    members = "".join(filter(test, ASCII))
    return make("consists_of", text, type=Type.BOOLEAN, total=is_text(text), texts=[members])


def split_at(operation: str, text: object, cuts: int, characters: str, *, unicode: bool) -> Node:
    total = is_text(text)
    return make(operation, text, cuts, unicode, type=Type.TEXTS, total=total, texts=[characters])


def _split(text: Node, /, sep: object = None, maxsplit: object = -1) -> Node:
    separator, cuts = as_node(sep), max(constant_in(maxsplit, int), -1)
    if separator is lift(None):
        return split_at("split_between_runs", text, cuts, WHITESPACE, unicode=True)
    fixed = separator.value if separator.is_constant and is_text(separator) else ""
    if len(fixed) == 1 and fixed.isascii():
        return split_at("split_at_each", text, cuts, fixed, unicode=False)
    total = is_text(text) and fixed != ""
    return make("split_at_text", text, cuts, separator, type=Type.TEXTS, total=total)


def join(glue: object, texts: object, /) -> Node:
    total = is_text(glue) and as_node(texts).type is Type.TEXTS
    return make("join", glue, texts, type=Type.TEXT, total=total)


def _cut_at(text: Node, separator: object) -> Node:
    if as_node(separator) is lift(None):
        raise Unsupported("None as a text")
    return _split(text, separator)


def _count(text: Node, part: object, /) -> Node | Known:
    return operators.arithmetic("-", operators.length(_cut_at(text, part)), 1)


TEXT_METHODS: dict[str, Handler] = {
    **{name: partial(_change_case, name) for name in ("lower", "upper")},
    **{name: partial(_strip, name) for name in ("strip", "lstrip", "rstrip")},
    **{name: partial(_has_edge, name) for name in ("startswith", "endswith")},
    **{
        test.__name__: partial(_consists_of, test)
        for test in (str.isdigit, str.isdecimal, str.isalpha, str.isalnum, str.isspace)
    },
    "split": _split,
    "join": join,
    "count": _count,
    "replace": lambda text, old, new, /: join(new, _cut_at(text, old)),
    "partition": lambda text, part, /: make("partition", text, part, type=Type.TEXTS),
    "find": lambda text, part, /: make("find", text, part, type=Type.INTEGER),
}

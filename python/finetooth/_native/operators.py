"""Python's operators as nodes."""

import re
from collections.abc import Callable
from typing import Any

from finetooth._native.nodes import (
    Known,
    Node,
    Type,
    Unsupported,
    as_node,
    constant_in,
    is_plain_text,
    lift,
    make,
)

SPLITS_AT_CHARACTERS = {"split_at_each", "split_at_runs", "split_between_runs"}
_ARITHMETIC = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "//": "floor_divide",
    "%": "modulo",
}


def is_text(*values: object) -> bool:
    return all(as_node(value).type is Type.TEXT for value in values)


def negation(value: object) -> Node:
    return make("not", value, type=Type.BOOLEAN, total=True)


def truth(value: object) -> Node:
    return negation(negation(value))


def is_none(value: object) -> Node:
    return make("is_none", value, type=Type.BOOLEAN, total=True)


def identity(a: object, b: object) -> Node | Known:
    # As Python checks that `any` is the real one before it inlines a generator.
    if isinstance(a, Known) and isinstance(b, Known):
        return lift(a.object is b.object)
    if as_node(b) is not lift(None):
        raise Unsupported("'is' with something other than None")
    return is_none(a)


def new_tuple(*items: object) -> Node:
    return make("tuple", *items, total=True)


def new_list(*items: object) -> Node:
    return make("list", *items, total=True)


def arithmetic(symbol: str, a: object, b: object) -> Node | Known:
    flags = [each.object for each in (a, b) if isinstance(each, Known)]
    if symbol == "|" and [type(flag) for flag in flags] == [re.RegexFlag] * 2:
        return Known(flags[0] | flags[1])
    types = {as_node(a).type, as_node(b).type}
    # On a list, += would change what others see.
    if as_node(a).type in (Type.TEXT, Type.INTEGER):
        symbol = symbol.removesuffix("=")
    if symbol not in _ARITHMETIC or (symbol in "*%" and Type.TEXT in types):
        raise Unsupported(f"the operator {symbol}")
    if symbol == "+" and Type.TEXT in types:
        return make("add", a, b, type=Type.TEXT, total=len(types) == 1)
    is_whole = types == {Type.INTEGER} and symbol != "/"
    return make(_ARITHMETIC[symbol], a, b, type=Type.INTEGER if is_whole else Type.ANY)


def comparison(symbol: str, a: object, b: object) -> Node:
    if symbol in ("==", "!="):
        equal = make("equal", a, b, type=Type.BOOLEAN, total=True)
        return equal if symbol == "==" else negation(equal)
    if symbol.startswith(">"):
        a, b = b, a
    total = {as_node(a).type, as_node(b).type} in ({Type.TEXT}, {Type.INTEGER})
    return make("at_most" if "=" in symbol else "less", a, b, type=Type.BOOLEAN, total=total)


def contains(whole: object, part: object) -> Node:
    part = as_node(part)
    if isinstance(whole, Known) and type(whole.object) in (set, frozenset, dict):
        if all(map(is_plain_text, whole.object)):
            return _is_one_of(part, whole.object)
        whole, part = list(whole.object), make("check_hashable", part)
    whole = as_node(whole)
    is_listed = whole.is_constant and type(whole.value) in (tuple, list)
    if is_listed and is_text(part) and all(map(is_plain_text, whole.value)):
        return _is_one_of(part, whole.value)
    if _is_whole_piece(whole, part):
        text, _, beyond_ascii = whole.operands
        return make(
            "has_piece",
            text,
            part,
            beyond_ascii,
            type=Type.BOOLEAN,
            total=whole.total,
            texts=whole.texts,
        )
    total = is_listed or whole.type is Type.TEXTS or is_text(whole, part)
    return make("contains", whole, part, type=Type.BOOLEAN, total=total)


def _is_one_of(part: Node, texts: Any) -> Node:
    return make("is_one_of", part, type=Type.BOOLEAN, total=is_text(part), texts=texts)


def _is_whole_piece(pieces: Node, part: Node) -> bool:
    """Then a search for it is enough, and the list need not be made."""
    return (
        pieces.operation in SPLITS_AT_CHARACTERS
        and pieces.operands[1] is lift(-1)
        and part.is_constant
        and is_text(part)
        and part.value != ""
        and set(part.value).isdisjoint(pieces.texts[0])
    )


def length(value: object, /) -> Node:
    total = as_node(value).type in (Type.TEXT, Type.TEXTS)
    return make("length", value, type=Type.INTEGER, total=total)


def item(whole: object, index: object) -> Node:
    whole, index = as_node(whole), as_node(index)
    if whole.type is Type.MATCH:
        return group(whole, index)
    size = len(whole.operands) if whole.operation in ("tuple", "list") else 0
    if index.is_constant and index.type is Type.INTEGER and -size <= index.value < size:
        return as_node(whole.operands[index.value])
    return make("item", whole, index, type=element_type(whole))


def element_type(whole: Node) -> Type:
    return Type.TEXT if whole.type in (Type.TEXT, Type.TEXTS) else Type.ANY


def slice_of(whole: object, start: object, stop: object) -> Node:
    kept = as_node(whole).type if as_node(whole).type in (Type.TEXT, Type.TEXTS) else Type.ANY
    bounds = map(as_node, (start, stop))
    total = all(bound.type is Type.INTEGER or bound is lift(None) for bound in bounds)
    return make("slice", whole, start, stop, type=kept, total=total and kept is not Type.ANY)


def unpack(whole: object, count: int) -> list[Node]:
    whole = as_node(whole)
    if whole.operation in ("tuple", "list") and len(whole.operands) == count:
        return list(whole.operands)
    if count == 0 or whole.type is Type.TEXT:
        raise Unsupported("unpacking of a text, or into nothing")
    checked = make("check_length", whole, count, type=whole.type)
    return [item(checked, index) for index in range(count)]


def group(match: Node, /, *names: object) -> Node:
    if len(names) > 1:
        return new_tuple(*(group(match, name) for name in names))
    name = constant_in(names[0], int, str) if names else 0
    number = match.value.groupindex.get(name, name)
    if number not in range(match.value.groups + 1):
        raise Unsupported("a group that the pattern lacks")
    return make("item", match, number, reads_match=True)


def groups(match: Node, /) -> Node:
    return make("slice", match, 1, None, reads_match=True)


def extreme(operation: str) -> Callable[..., Node]:
    def choose(first: object, second: object, /, *others: object) -> Node:
        best = make(operation, first, second)
        return choose(best, *others) if others else best

    return choose

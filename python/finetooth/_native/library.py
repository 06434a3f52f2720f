"""Which callables can be compiled, and the built-in ones among them.

A callable is known by what it is, never by the name that a function has for it.
"""

import builtins
import inspect
import operator
import re
from functools import partial
from importlib import import_module
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType
from typing import Any

from finetooth._native import operators
from finetooth._native.nodes import (
    Handler,
    Known,
    Node,
    Type,
    Unsupported,
    as_node,
    constant_in,
    is_pattern,
    make,
)
from finetooth._native.operators import is_text
from finetooth._native.re_functions import MATCH_METHODS, PATTERN_METHODS, RE_FUNCTIONS
from finetooth._native.str_methods import TEXT_METHODS


def _integer(value: object, /, base: object = None) -> Node:
    if base is None:
        return make("to_integer", value, type=Type.INTEGER)
    if constant_in(base, int) not in range(2, 37):
        raise Unsupported("int() with such a base")
    return make("parse_integer", value, base, type=Type.INTEGER)


def to_text(value: object, /) -> Node:
    return as_node(value) if is_text(value) else make("to_text", value, type=Type.TEXT)


_TYPES: dict[type, Handler] = {
    int: _integer,
    float: lambda value, /: make("to_real", value),
    str: to_text,
    bool: lambda value, /: operators.truth(value),
    tuple: lambda value, /: make("to_tuple", value),
    list: lambda value, /: make("to_list", value),
}

_BUILT_INS: dict[str, Handler] = {
    "len": operators.length,
    "min": operators.extreme("minimum"),
    "max": operators.extreme("maximum"),
}


def _binary(symbol: str) -> Handler:
    return lambda a, b, /: operators.arithmetic(symbol, a, b)


_OPERATORS: dict[str, Handler] = {"add": _binary("+"), "sub": _binary("-"), "mul": _binary("*")}


def _get_items(indices: tuple[Any, ...], whole: object, /) -> Node:
    items = [operators.item(whole, index) for index in indices]
    return items[0] if len(items) == 1 else operators.new_tuple(*items)


def method_of(owner: Node, name: str) -> Handler:
    methods = MATCH_METHODS if owner.type is Type.MATCH else TEXT_METHODS
    if name not in methods:
        raise Unsupported(f".{name}")
    return partial(methods[name], owner)


def handler_for(function: Any) -> Handler | None:
    if type(function) is FunctionType and function.__globals__ is vars(re):
        return RE_FUNCTIONS.get(function.__code__.co_name)
    if type(function) is type:
        return _TYPES.get(function)
    if type(function) is MethodDescriptorType and function.__objclass__ is str:
        return TEXT_METHODS.get(function.__name__)
    if type(function) is operator.itemgetter:
        return partial(_get_items, tuple(function.__reduce__()[1]))
    if not isinstance(function, BuiltinFunctionType):
        return None
    owner, name = function.__self__, function.__name__
    if owner is builtins:
        return _BUILT_INS.get(name)
    if owner is import_module("_operator"):
        return _OPERATORS.get(name)
    if is_pattern(owner) and name in PATTERN_METHODS:
        return partial(PATTERN_METHODS[name], Known(owner))
    return method_of(as_node(owner), name) if type(owner) is str else None


def apply(handler: Handler, arguments: list[Any], keywords: dict[str, Any]) -> Node | Known:
    try:
        inspect.signature(handler).bind(*arguments, **keywords)
    except TypeError:
        raise Unsupported("a call with other arguments than the usual ones") from None
    return handler(*arguments, **keywords)

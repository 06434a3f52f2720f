"""The functions of re, and the methods of its patterns and matches, that can be compiled."""

import re
from functools import partial

from finetooth._native import operators
from finetooth._native.nodes import (
    Handler,
    Known,
    Node,
    Type,
    Unsupported,
    constant_in,
    is_pattern,
    make,
)
from finetooth._native.operators import is_text
from finetooth._native.patterns import Translation, all_but, translate
from finetooth._native.str_methods import join, split_at

MATCH_METHODS: dict[str, Handler] = {"group": operators.group, "groups": operators.groups}


def _compile(pattern: object, flags: object = 0) -> Known:
    is_flag = isinstance(flags, Known) and type(flags.object) is re.RegexFlag
    chosen = flags.object if isinstance(flags, Known) and is_flag else constant_in(flags, int)
    is_compiled = isinstance(pattern, Known) and is_pattern(pattern.object)
    source = (
        pattern.object if isinstance(pattern, Known) and is_compiled else constant_in(pattern, str)
    )
    try:
        return Known(re.compile(source, chosen))
    except Exception:
        raise Unsupported("a pattern that does not compile") from None


def _search(template: str, pattern: Known, string: object) -> Node:
    texts = [template.format(translate(pattern.object).source)]
    total = is_text(string)
    return make("search", string, type=Type.MATCH, total=total, texts=texts, value=pattern.object)


def _never_empty(pattern: Known, *, captures: bool = True) -> Translation:
    translation = translate(pattern.object, captures=captures)
    if translation.may_be_empty:
        raise Unsupported("a pattern that may match the empty text")
    return translation


def _pieces_between(found: Translation, string: object, limit: object, type: Type) -> Node:
    if (cuts := constant_in(limit, int)) < 0:
        raise Unsupported("a negative limit")
    cuts = cuts or -1
    if found.characters is not None:
        operation = "split_at_runs" if found.is_run else "split_at_each"
        return split_at(operation, string, cuts, found.characters, unicode=True)
    total = is_text(string)
    return make("split_at_pattern", string, cuts, type=type, total=total, texts=[found.source])


def _split_by(pattern: Known, string: object, maxsplit: object = 0) -> Node:
    type = Type.ANY if pattern.object.groups else Type.TEXTS
    return _pieces_between(_never_empty(pattern), string, maxsplit, type)


def _substitute(pattern: Known, repl: object, string: object, count: object = 0) -> Node:
    if "\\" in constant_in(repl, str):
        raise Unsupported("a replacement with a backslash")
    found = _never_empty(pattern, captures=False)
    return join(repl, _pieces_between(found, string, count, Type.TEXTS))


def _find_all(pattern: Known, string: object) -> Node:
    found = _never_empty(pattern)
    if found.characters is not None and found.is_run:
        return split_at("split_between_runs", string, -1, all_but(found.characters), unicode=True)
    type = Type.ANY if pattern.object.groups > 1 else Type.TEXTS
    return make("find_all", string, type=type, total=is_text(string), texts=[found.source])


PATTERN_METHODS: dict[str, Handler] = {
    "search": partial(_search, "{}"),
    "match": partial(_search, r"\A(?:{})"),
    "fullmatch": partial(_search, r"\A(?:{})\z"),
    "findall": _find_all,
    "split": _split_by,
    "sub": _substitute,
}


def _with_pattern(method: Handler) -> Handler:
    return lambda pattern, string, flags=0: method(_compile(pattern, flags), string)


RE_FUNCTIONS: dict[str, Handler] = {
    **{
        name: _with_pattern(PATTERN_METHODS[name])
        for name in ("search", "match", "fullmatch", "findall")
    },
    "compile": _compile,
    "split": lambda pattern, string, maxsplit=0, flags=0: _split_by(
        _compile(pattern, flags), string, maxsplit
    ),
    "sub": lambda pattern, repl, string, count=0, flags=0: _substitute(
        _compile(pattern, flags), repl, string, count
    ),
}

"""Python's regular expressions, rewritten for PCRE2 and for ASCII text.

Python's own parser reads the pattern, and Python's own matcher says which characters each class
takes, so flags and escapes cannot be misread. What is left is structure, on which two backtracking
matchers agree, but for empty repetitions and for groups that are set more than once.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from itertools import groupby
from typing import Any

from finetooth import _core
from finetooth._native.nodes import Unsupported

_parser = import_module("re._parser")
_compiler = import_module("re._compiler")

ASCII: str = "".join(map(chr, range(128)))
_SINGLE = {"LITERAL", "NOT_LITERAL", "IN", "ANY"}
# Without and with re.MULTILINE.
_ANCHORS = {
    "AT_BEGINNING": (r"\A", r"(?<![^\n])"),
    "AT_END": (r"(?=\n?\z)", r"(?![^\n])"),
    "AT_BEGINNING_STRING": (r"\A", r"\A"),
    "AT_END_STRING": (r"\z", r"\z"),
    "AT_BOUNDARY": (r"\b", r"\b"),
    "AT_NON_BOUNDARY": (r"\B", r"\B"),
}


@dataclass(frozen=True)
class Translation:
    source: str
    may_be_empty: bool
    #: Every match holds this text, in some case.
    needle: str
    #: If the pattern is one class, alone or with a plus: its characters.
    characters: str | None
    is_run: bool


def escaped(text: Iterable[str]) -> str:
    return "".join(f"\\x{ord(character):02x}" for character in text)


def all_but(characters: str) -> str:
    return "".join(character for character in ASCII if character not in characters)


@lru_cache(maxsize=256)
def translate(pattern: re.Pattern[str], *, captures: bool = True) -> Translation:
    parsed = _parser.parse(pattern.pattern, pattern.flags & ~re.DEBUG)
    source = _Translator(captures).sequence(parsed, pattern.flags, may_capture=True)
    _check(source)
    only, is_run = list(parsed), False
    if len(only) == 1 and only[0][0].name == "MAX_REPEAT":
        least, most, body = only[0][1]
        if is_run := (least, most) == (1, _parser.MAXREPEAT):
            only = list(body)
    is_class = len(only) == 1 and only[0][0].name in _SINGLE
    runs = groupby(parsed, lambda item: item[0].name == "LITERAL" and item[1] < 128)
    literals = ["".join(chr(code) for _, code in run) for is_literal, run in runs if is_literal]
    return Translation(
        source,
        may_be_empty=parsed.getwidth()[0] == 0,
        needle=max(literals, key=len, default=""),
        characters=_characters_of(only[0], pattern.flags) if is_class else None,
        is_run=is_run,
    )


def _check(source: str) -> None:
    program = _core.Program()
    program.add("search", 0, [], [source])
    try:
        program.check()
    except ValueError:
        raise Unsupported("a pattern that PCRE2 cannot compile") from None


def _characters_of(item: tuple[Any, Any], flags: int) -> str:
    if item[0].name == "LITERAL" and not flags & re.IGNORECASE:
        return ASCII[item[1] : item[1] + 1]
    state = _parser.State()
    state.flags = flags
    single = _compiler.compile(_parser.SubPattern(state, [item]), flags)
    return "".join(filter(single.match, ASCII))


def _class_of(characters: str) -> str:
    if len(characters) == 1:
        return escaped(characters)
    # The text has no bytes beyond ASCII. Taking them lets PCRE2 use its faster "all but one".
    others = all_but(characters)
    return f"[^{escaped(others)}]" if others else r"[\s\S]"


@dataclass
class _Translator:
    captures: bool

    def sequence(self, items: Any, flags: int, *, may_capture: bool) -> str:
        return "".join(self._item(item, flags, may_capture) for item in items)

    def _item(self, item: tuple[Any, Any], flags: int, may_capture: bool) -> str:
        name, argument = item[0].name, item[1]
        if name in _SINGLE:
            return _class_of(_characters_of(item, flags))
        if name == "AT" and argument.name in _ANCHORS:
            return _ANCHORS[argument.name][bool(flags & re.MULTILINE)]
        if name == "BRANCH":
            choices = (self.sequence(each, flags, may_capture=may_capture) for each in argument[1])
            return f"(?:{'|'.join(choices)})"
        if name == "SUBPATTERN":
            number, added, removed, body = argument
            captures = self.captures and number is not None
            if (captures and not may_capture) or added & (re.ASCII | re.UNICODE):
                raise Unsupported("a pattern with a group that repeats, looks around or sets (?a)")
            inner = self.sequence(body, (flags | added) & ~removed, may_capture=may_capture)
            return f"({inner})" if captures else f"(?:{inner})"
        if name in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, body = argument
            if body.getwidth()[0] == 0 or most == 0:
                raise Unsupported("a pattern that repeats what may be empty")
            inner = self.sequence(body, flags, may_capture=may_capture and most == 1)
            if len(body) > 1 or body[0][0].name not in _SINGLE:
                inner = f"(?:{inner})"
            bounds = f"{{{least},{'' if most == _parser.MAXREPEAT else most}}}"
            return inner + bounds + ("?" if name == "MIN_REPEAT" else "")
        if name in ("ASSERT", "ASSERT_NOT"):
            direction, body = argument
            opening = ("<" if direction < 0 else "") + ("=" if name == "ASSERT" else "!")
            return f"(?{opening}{self.sequence(body, flags, may_capture=False)})"
        raise Unsupported("a pattern with a back reference or an atomic part")

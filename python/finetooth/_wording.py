"""The engine's messages name the command's flags; Python's callers know them as keywords."""

import inspect
import re

lazy from finetooth import audit, logs

_SHORT_FLAGS = {"A": "after_context", "B": "before_context", "C": "context", "F": "fixed_strings"}
# Quoted text is the caller's own, such as a pattern.
_QUOTE_OR_FLAG = re.compile(r"(?<!\w)'[^']*'|(?<!\S)(?:--([a-z-]+)|-([ABCF]))(?![^\s,;:)])")


def name_keywords(message: str) -> str:
    keywords = _keywords()

    def reword(match: re.Match[str]) -> str:
        name = match[1].replace("-", "_") if match[1] else _SHORT_FLAGS.get(match[2])
        return f"`{name}`" if name in keywords else match[0]

    return _QUOTE_OR_FLAG.sub(reword, message)


def _keywords() -> set[str]:
    jobs = filter(inspect.isfunction, [audit, *(getattr(logs, name) for name in logs.__all__)])
    own = (inspect.signature(job).parameters for job in jobs)
    return set(logs.Options.__annotations__).union(*own)

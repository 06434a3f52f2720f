"""The verbs of `finetooth logs`. Each takes one path or any number, and returns a table.

Every option of the command is a keyword. All verbs take those of `Options`.
"""

import warnings
from collections.abc import Mapping
from datetime import date, timedelta, tzinfo
from functools import partial
from typing import Any, Literal, Unpack

from finetooth import _core
from finetooth._jobs import (
    JobOptions,
    Names,
    Paths,
    resources_in,
    run_job,
    size_in_bytes,
    warn_of_gaps,
)
from finetooth._table import Table

__all__ = [
    "LogTable",
    "Options",
    "count",
    "parse",
    "show",
    "summary",
    "templates",
    "timeline",
    "words",
]

_Verb = _core.LogVerb


class Options(JobOptions, total=False):
    # Filters, all of which must hold.
    word: Names | None
    grep: Names | None
    ignore_case: bool
    fixed_strings: bool
    where: Names | None
    since: str | date | None
    until: str | date | None
    # How to read the lines.
    log_format: Literal["auto", "plain", "lustre", "syslog", "access", "json", "logfmt", "app"]
    pattern: str | None
    extract: Names | None
    timezone: str | tzinfo | None
    year: int | None
    encoding: str | None
    split_size: int | str | None


class LogTable(Table):
    """A verb's rows, and what was read to get them."""

    files: int
    bytes: int
    lines: int
    #: The lines that passed the filters, if the verb counted them.
    matched: int | None
    #: Left out by a verb or a filter that needs a time.
    lines_without_time: int
    #: Of the files, if the verb needed fields.
    formats: list[str]
    #: How many names were not read, by reason.
    skipped: dict[str, int]
    #: What could not be listed or read to its end. With any, the command would exit with 2.
    gaps: list[str]

    def __init__(self, result: _core.LogResult, resources: dict[str, Any], drawn: bool) -> None:
        super().__init__(result.table, result.write, resources, result.screen if drawn else None)
        self.files = result.files
        self.bytes = result.bytes
        self.lines = result.lines
        self.matched = result.matched
        self.lines_without_time = result.lines_without_time
        self.formats = result.formats
        self.skipped = result.skipped
        self.gaps = result.gaps


def summary(paths: Paths = (), **options: Unpack[Options]) -> LogTable:
    """What happened, when, and who was behind it. `.write("page.html")` gives the full page."""
    return _run(_Verb.summary, locals())


def count(
    paths: Paths = (), *, by: Names | None = None, top: int = 0, **options: Unpack[Options]
) -> LogTable:
    """How many lines match, in all or for each value of the fields in `by`."""
    return _run(_Verb.count, locals())


def words(
    paths: Paths = (), *, top: int = 20, min_length: int = 3, **options: Unpack[Options]
) -> LogTable:
    """The most frequent words; all of them with `top=0`."""
    return _run(_Verb.words, locals())


def show(
    paths: Paths = (),
    *,
    context: int = 0,
    before_context: int | None = None,
    after_context: int | None = None,
    limit: int = 0,
    sort: Literal["time"] | None = None,
    **options: Unpack[Options],
) -> LogTable:
    """The matching lines. With `output`, they go to that file and the table is empty."""
    return _run(_Verb.show, locals())


def templates(paths: Paths = (), *, top: int = 20, **options: Unpack[Options]) -> LogTable:
    """The kinds of message, with <*> for what varies; all of them with `top=0`."""
    return _run(_Verb.templates, locals())


def timeline(
    paths: Paths = (),
    *,
    every: str | timedelta | None = None,
    by: Names | None = None,
    **options: Unpack[Options],
) -> LogTable:
    """The lines in each bucket of time, such as `every="5m"`."""
    return _run(_Verb.timeline, locals())


def parse(paths: Paths = (), *, templates: bool = False, **options: Unpack[Options]) -> LogTable:
    """One typed row for each line. With `output`, they go to that file and the table is empty."""
    return _run(_Verb.parse, locals())


def _run(verb: _Verb, arguments: Mapping[str, Any]) -> LogTable:
    keywords = {**arguments, **arguments["options"]}
    del keywords["options"]
    keywords["split_size"] = size_in_bytes("split_size", keywords.get("split_size"))
    for name in ("since", "until"):
        if isinstance(keywords.get(name), date):
            keywords[name] = keywords[name].isoformat()
    if isinstance(keywords.get("every"), timedelta):
        keywords["every"] = f"{keywords['every'].total_seconds():f}s"
    if isinstance(keywords.get("timezone"), tzinfo):
        # A ZoneInfo prints as its key, and a fixed offset as UTC+05:30.
        keywords["timezone"] = str(keywords["timezone"]).removeprefix("UTC") or "UTC"

    result = run_job(verb.name, partial(_core.logs, verb), keywords)
    if result.lines_without_time:
        warnings.warn(result.describe_untimed_lines(), stacklevel=3)
    warn_of_gaps(result.gaps, stacklevel=3)
    drawn = verb in (_Verb.summary, _Verb.timeline) or bool(keywords.get("dry_run"))
    return LogTable(result, resources_in(keywords), drawn)

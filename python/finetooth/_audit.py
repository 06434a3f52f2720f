"""Listing files, and auditing Parquet data sets."""

import warnings
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Unpack

from finetooth import _core
from finetooth._jobs import (
    InputOptions,
    JobOptions,
    Names,
    Path,
    Paths,
    resources_in,
    run_job,
    warn_of_gaps,
)
from finetooth._table import Table


class Counts(NamedTuple):
    files: int
    bytes: int
    #: Of the files that are neither unreadable nor unscanned.
    rows: int
    unreadable: int
    unscanned: int
    #: Files whose result came from the cache.
    cached: int
    #: Of `rows`, those that Delta tables' deletion vectors hide from queries.
    deleted_rows: int
    #: How many names got no row, by reason.
    skipped: dict[str, int]


class Report(Table):
    """An audit's rows, and what it found."""

    #: One row for each file, column and kind of fault.
    findings: Table
    #: One row for each column, over all files that could be read.
    totals: Table
    counts: Counts
    #: Whether some finding reaches `fail_on`: the command would exit with 1.
    failed: bool
    #: The files with such a finding, as `--list-bad` prints them.
    bad_files: list[str]
    #: What could not be listed or scanned. With any, the command would exit with 2.
    gaps: list[str]
    #: What is no fault but worth knowing, such as a column that was added.
    notes: list[str]
    #: The columns that `columns` left out.
    unchecked_columns: list[str]

    def __init__(self, result: _core.AuditResult, resources: dict[str, Any]) -> None:
        super().__init__(result.report, result.write, resources, result.screen)
        self.findings = Table(result.findings, result.write, resources)
        self.totals = Table(result.totals, result.write, resources)
        self.counts = Counts._make(getattr(result.counts, name) for name in Counts._fields)
        self.failed = result.failed
        self.bad_files = result.bad_files
        self.gaps = result.gaps
        self.notes = result.input_notes + result.notes
        self.unchecked_columns = result.unchecked_columns


def list_files(
    paths: Paths = (),
    suffix: Names | None = None,
    *,
    all_files: bool = False,
    **options: Unpack[InputOptions],
) -> list[str]:
    """The sorted paths or URLs of the files in these folders, globs or S3 prefixes.

    `suffix` keeps the names with that ending, or with one of several. Of a Delta table, only the
    live files are listed unless `all_files` is set. Raises FileNotFoundError if there is no file,
    and OSError rather than return a partial list.
    """
    own = {"paths": paths, "suffix": suffix, "all_files": all_files}
    return _core.list_files({**own, **options, **resources_in(options)})


def audit(
    paths: Paths = (),
    *,
    columns: Names | None = None,
    distinct: Names | None = None,
    sum: Names | None = None,
    long: bool = False,
    by: Names | None = None,
    show_values: bool = False,
    findings: Path | None = None,
    rules: Path | None = None,
    suggest_rules: Path | None = None,
    baseline: Path | None = None,
    focus: Names | None = None,
    ignore: Names | None = None,
    fail_on: Literal["error", "warning", "never"] = "error",
    all_files: bool = False,
    cache: Path | None = None,
    shard: str | tuple[int, int] | None = None,
    **options: Unpack[JobOptions],
) -> Report:
    """Reads every page of every Parquet file, and returns one row for each file.

    `paths` is a file, folder, glob or s3:// URL, or any number of them. Each keyword is the option
    of `finetooth audit` by that name. So are `files_from`, `exclude`, `anonymous`, `output`,
    `dry_run`, `threads`, `memory_limit` and `temp_dir`. `progress` forces the bar on or off.

    `shard` is "I/N" or (I, N): scan only that share into `cache`, and return no rows. See `merge`.

    A damaged file is a row and a finding, never an exception. Files that could not be listed or
    scanned give an IncompleteScanWarning.
    """
    if isinstance(shard, tuple):
        shard = "/".join(map(str, shard))
    return _report("audit", _core.audit, dict(locals()))


def merge(
    paths: Paths = (),
    *,
    distinct: Names | None = None,
    sum: Names | None = None,
    long: bool = False,
    by: Names | None = None,
    show_values: bool = False,
    findings: Path | None = None,
    rules: Path | None = None,
    suggest_rules: Path | None = None,
    baseline: Path | None = None,
    focus: Names | None = None,
    ignore: Names | None = None,
    fail_on: Literal["error", "warning", "never"] = "error",
    **options: Unpack[JobOptions],
) -> Report:
    """The report of a single audit, from the caches that `audit(shard=...)` filled.

    `paths` is the caches, or folders or globs of them. The keywords are those of `audit`. Raises
    ValueError for shares that are missing, unfinished, or from another listing or other options.
    """
    # There is nothing for a cluster to scan.
    options["cluster"] = ""
    return _report("merge", lambda given, show, _: _core.merge(given, show), dict(locals()))


def _report(label: str, job: Callable[..., _core.AuditResult], arguments: dict[str, Any]) -> Report:
    options = arguments.pop("options")
    result = run_job(label, job, arguments | options)
    for message in result.warnings:
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    warn_of_gaps(result.gaps, stacklevel=3)
    return Report(result, resources_in(options))

"""What every call into the C++ engine shares: its keywords and its progress bar."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any, TypedDict

from finetooth import _core
from finetooth._cluster import chosen_cluster, threads_of_task
from finetooth._progress import Bar
lazy from finetooth._cluster.engine import EngineCluster
lazy from finetooth._wording import name_keywords

type Path = str | os.PathLike[str]
type Paths = Path | Iterable[Path]
type Names = str | Iterable[str]

MOST_GAPS_SHOWN = 5


class IncompleteScanWarning(UserWarning):
    """Some input could not be listed or read, so the result does not cover it."""


class InputOptions(TypedDict, total=False):
    files_from: Path | None
    exclude: Names | None
    anonymous: bool
    threads: int | None


class JobOptions(InputOptions, total=False):
    output: Paths | None
    dry_run: bool
    memory_limit: int | str | None
    temp_dir: Path | None
    progress: bool | None
    cluster: object


def size_in_bytes(name: str, size: int | str | None) -> int | None:
    """Takes sizes such as "2G", "512m" or "1.5 GiB", all in powers of 1,024."""
    if not isinstance(size, str):
        return size
    parts = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?b?\s*", size.lower())
    if not parts:
        raise ValueError(f"{name} must be a size such as '2G', not {size!r}")
    return int(float(parts[1]) * 1024 ** " kmgt".index(parts[2] or " "))


def resources_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """In a worker, the default thread count is what its task was given."""
    threads = options.get("threads")
    if threads is None and (
        allowed := threads_of_task.get() or os.environ.get("FINETOOTH_THREADS")
    ):
        threads = int(allowed)
    return {
        "threads": threads,
        "memory_limit": size_in_bytes("memory_limit", options.get("memory_limit")),
        "temp_dir": options.get("temp_dir"),
    }


def run_job[Result](
    label: str,
    function: Callable[[dict[str, Any], Callable[[_core.Progress], None], object], Result],
    options: Mapping[str, Any],
) -> Result:
    keywords = {**options, **resources_in(options)}
    shown, cluster = keywords.pop("progress", None), keywords.pop("cluster", None)
    with _engine_on(cluster, keywords) as engine, Bar(label, "B", shown) as bar:

        def show(progress: _core.Progress) -> None:
            files = f"{progress.files_done:,}/{progress.files_total:,} files"
            bar.update(progress.bytes_done, progress.bytes_total, files)

        return function(keywords, show, engine)


def _engine_on(cluster: object, keywords: Mapping[str, Any]) -> AbstractContextManager[object]:
    if keywords.get("dry_run") or (cluster := chosen_cluster(cluster)) is None:
        return nullcontext()
    return closing(EngineCluster(cluster, keywords["threads"], keywords["memory_limit"]))


def warn_of_gaps(gaps: list[str], stacklevel: int) -> None:
    """What makes the command exit with 2 must not pass unseen here."""
    if gaps:
        more = len(gaps) - MOST_GAPS_SHOWN
        lines = gaps[:MOST_GAPS_SHOWN] + [f"and {more:,} more"] * (more > 0)
        message = "\n  ".join(["the scan is incomplete:", *lines])
        warnings.warn(name_keywords(message), IncompleteScanWarning, stacklevel=stacklevel + 1)

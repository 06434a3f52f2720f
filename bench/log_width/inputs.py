"""The logs, each in three sizes, and the right answers, which come from what was written."""

import collections
import functools
import json
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from bench.data import generated
from bench.log_width import events as styles
from bench.log_width.events import Event, Style, events
from bench.logs.answers import top_words, words_in
from examples.make_lustre_dump import binary_records, dump_records

# In events.
SIZES = {"tiny": 1_000, "quarter": 200_000, "large": 800_000}
LONG_LINES = 4
# The commands that make the archives. With -dc in place of their flags, they are the floor.
ARCHIVES = {
    "gzip": ["igzip", "-3"],
    "zstd": ["zstd", "-3"],
    "bzip2": ["bzip2", "-9"],
    "xz": ["xz", "-1", "-T2"],
    "lz4": ["lz4", "-1"],
}


def lines(style: Style, count: int) -> str:
    return "".join(f"{style(event)}\n" for event in events(count))


def in_language(language: str) -> Callable[[int], str]:
    return functools.partial(lines, functools.partial(styles.app, language=language))


def long_lines(count: int) -> str:
    """As many lines at any size, so that they grow longer."""
    parts = (events(count)[first::LONG_LINES] for first in range(LONG_LINES))
    return "".join(" ".join(map(styles.plain, part)) + "\n" for part in parts)


def long_trace(count: int) -> str:
    """One record, with all the other lines as its stack trace."""
    frames = (
        f"\tat org.shop.{e.service}.Handler.run({e.user}.java:{e.ms})\n" for e in events(count)
    )
    return styles.app(events(count)[0]) + "\n" + "".join(frames)


TEXTS: dict[str, Callable[[int], str]] = {
    "plain": functools.partial(lines, styles.plain),
    "syslog": functools.partial(lines, styles.syslog),
    "access": functools.partial(lines, styles.access),
    "json": functools.partial(lines, styles.json_line),
    "logfmt": functools.partial(lines, styles.logfmt),
    "app": in_language("English"),
    "coloured": functools.partial(lines, styles.coloured),
    "accents": in_language("accents"),
    "Cyrillic": in_language("Cyrillic"),
    "CJK": in_language("CJK"),
    "lustre": lambda count: "".join(dump_records(count, seed=7)),
    "long": long_lines,
    "trace": long_trace,
}


def text(name: str, size: str) -> str:
    return path(name, size).read_text(encoding="utf-8")


def content(name: str, size: str) -> bytes:
    if name in TEXTS:
        return TEXTS[name](SIZES[size]).encode()
    if name in ARCHIVES:
        return subprocess.check_output([*ARCHIVES[name], "-c", path("app", size)])
    if name == "binary":
        return b"".join(binary_records(text("lustre", size)))
    if name == "crlf":
        return text("app", size).replace("\n", "\r\n").encode()
    return text("accents", size).encode(name)


def path(name: str, size: str) -> Path:
    """`name` is that of a text or an archive, `binary`, `crlf`, or an encoding."""

    def write(folder: Path) -> None:
        (folder / "input.log").write_bytes(content(name, size))

    return generated(f"log-width/{name}-{size}", write) / "input.log"


def kept(name: str, size: str, work_out: Callable[[], object]) -> Any:
    def write(folder: Path) -> None:
        (folder / "answer.json").write_text(json.dumps(work_out()))

    folder = generated(f"log-width/answer-{name}-{size}", write)
    return json.loads((folder / "answer.json").read_text())


def counted(values: Iterable[object]) -> dict[str, int]:
    return collections.Counter(map(str, values))


GROUPS: dict[str, Callable[[Event], object]] = {
    "service": lambda event: event.service,
    "status": lambda event: event.status,
    "level": lambda event: event.level,
    "path": lambda event: event.path,
    "ms": lambda event: event.ms,
    "pid": lambda event: event.pid,
    "minute": lambda event: event.stamp()[:16],
}


def groups(by: str, size: str) -> dict[str, int]:
    """How many events have each value."""
    return dict(kept(by, size, lambda: counted(map(GROUPS[by], events(SIZES[size])))))


def lustre_pids(size: str) -> dict[str, int]:
    def work_out() -> dict[str, int]:
        records = dump_records(SIZES[size], seed=7)
        return counted(record.split(":", 6)[5] for record in records)

    return dict(kept("lustre", size, work_out))


def words(name: str, size: str) -> list[list[Any]]:
    return list(kept(f"words-{name}", size, lambda: top_words(words_in(text(name, size)))))

"""Progress bars, in a terminal or a notebook."""

import sys
import time
import warnings
from typing import Any, Self, TextIO

# Quick jobs show nothing, and do not pay for loading tqdm.
SECONDS_BEFORE_BAR = 0.5


def is_watched() -> bool:
    """Whether someone would see a bar."""
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return True
    return sys.stderr is not None and sys.stderr.isatty()


class Bar:
    """Appears once the job has run for a moment, and leaves no trace.

    `shown=None` shows it only in a terminal or a notebook.
    """

    def __init__(self, label: str, unit: str, shown: bool | None = None) -> None:
        self._style = {"desc": label, "unit": unit, "unit_scale": unit == "B", "leave": False}
        self._shown = is_watched() if shown is None else shown
        self._started = time.monotonic()
        self._tqdm: Any = None

    def update(self, done: int, total: int, note: str = "") -> None:
        if self._tqdm is None:
            if not self._shown or time.monotonic() < self._started + SECONDS_BEFORE_BAR:
                return
            # Without ipywidgets, tqdm warns and draws a text bar, which serves as well.
            with warnings.catch_warnings(action="ignore"):
                from tqdm.auto import tqdm
            self._tqdm = tqdm(total=total, initial=done, postfix=note, miniters=0, **self._style)
        self._tqdm.total = total
        if widget := getattr(self._tqdm, "container", None):
            widget.children[1].max = total or 1
        self._tqdm.set_postfix_str(note, refresh=False)
        self._tqdm.update(done - self._tqdm.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._tqdm is not None:
            # In a notebook, tqdm leaves an unfinished bar standing, in red.
            self._tqdm.total = self._tqdm.n
            self._tqdm.close()


def print_above_bars(text: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    if (tqdm := sys.modules.get("tqdm.auto")) is not None:
        tqdm.tqdm.write(text, file=stream, end="")
    else:
        stream.write(text)
    stream.flush()


def say(message: str) -> None:
    print_above_bars(f"finetooth: {message}\n", sys.stderr)

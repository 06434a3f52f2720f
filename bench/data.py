"""Seeded input, generated once and kept under build/."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import BUILD
from bench.report import say

DATA = BUILD / "bench-data"


def generated(name: str, write: Callable[[Path], None]) -> Path:
    """The folder `name`, which `write` fills the first time. Delete it to generate it anew."""
    folder = DATA / name
    if not folder.exists():
        say(f"generating {name}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        # An interrupted run must not leave half a data set under the final name.
        partial = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
        try:
            write(partial)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder

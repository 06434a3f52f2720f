"""saveAsTextFile: a folder of part files that appears whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from finetooth._rdd import tasks
from finetooth._rdd.lineage import Node
from finetooth._rdd.sources import PathName, resolved
from finetooth._rdd.steps import Kind, Step

LINES_PER_WRITE = 1024
# By Hadoop's class: the ending, and the module that writes it.
CODECS = {"GzipCodec": (".gz", "gzip"), "BZip2Codec": (".bz2", "bz2")}


def save_as_text(name: PathName, codec: str | None, node: Node) -> None:
    if (path := resolved(name)).startswith("s3://"):
        raise ValueError("saveAsTextFile writes only to this machine's file systems")
    if codec and codec.rpartition(".")[2] not in CODECS:
        raise ValueError(f"the codec {codec} is not supported: use {' or '.join(CODECS)}")
    folder = Path(path)
    if os.path.lexists(folder):
        raise FileExistsError(f"the output folder {folder} already exists")
    unfinished = folder.with_name(f".unfinished-{uuid4().hex}")
    unfinished.mkdir(parents=True)
    try:
        ending, module = CODECS[codec.rpartition(".")[2]] if codec else ("", "")
        write = Step(Kind.PARTITION, partial(_write_part, unfinished, ending, module))
        flows, collect = (
            node.flows_through([write]),
            partial(tasks.collect, node.scheduler.settings),
        )
        for handed_over in node.scheduler.stream(collect, flows, len(flows)):
            for part, content in handed_over:
                part.write_bytes(content)
        (unfinished / "_SUCCESS").touch()
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _write_part(
    folder: Path, ending: str, module: str, index: int, items: Iterator[Any]
) -> list[tuple[Path, bytes]]:
    """A worker that shares no disk with the driver hands the part over instead."""
    path, content = folder / f"part-{index:05}{ending}", io.BytesIO()
    lines = (item if isinstance(item, bytes) else str(item).encode() for item in items)
    with ExitStack() as files:
        file = files.enter_context(open(path, "wb")) if folder.is_dir() else content
        packed = files.enter_context(import_module(module).open(file, "wb")) if module else file
        while some := list(islice(lines, LINES_PER_WRITE)):
            packed.write(b"\n".join(some) + b"\n")
    return [(path, content.getvalue())] if file is content else []

"""The worker's side: running flows."""

import os
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from itertools import chain
from typing import Any

from finetooth import _core
from finetooth._cluster.blobs import Keep
from finetooth._core import Layout
from finetooth._rdd.division import Division, Stretch, compiled_merge, is_plain
from finetooth._rdd.flow import (
    Flow,
    Format,
    Lines,
    Objects,
    Settings,
    Several,
    Source,
    Stored,
    WholeFiles,
    Written,
)
from finetooth._rdd.scratch import Scratch
from finetooth._rdd.steps import Kind, run_steps


def collect(settings: Settings, flows: Sequence[Flow]) -> list[list[Any]]:
    worker = _Worker(settings)
    return [worker.collect(flow) for flow in flows]


def count(settings: Settings, flows: Sequence[Flow]) -> list[int]:
    worker = _Worker(settings)
    return [worker.count(flow) for flow in flows]


def shuffle(
    settings: Settings, flows: Sequence[Flow], file: Scratch | None, to: Format
) -> list[Written]:
    return [_kept(_Worker(settings).write(flows, file, to))]


def store_each(
    settings: Settings,
    flows: Sequence[Flow],
    file: Scratch | None,
    to: Format,
    sample_size: int = 0,
) -> list[Written]:
    worker = _Worker(settings)
    stored = []
    for flow in flows:
        written = worker.write([flow], file, to)
        if sample_size:
            source = worker.input(Stored.of(file, [written], 0, to))
            written = written._replace(sample=worker.session.sample_keys(source, sample_size))
        stored.append(_kept(written))
    return stored


def move(
    settings: Settings, flows: Sequence[Flow], file: Scratch | None, to: Format
) -> list[Written]:
    """Deals out stored records as they are."""
    worker = _Worker(settings)
    writer = _core.Writer(worker.session, _exchange_for(to), to.layout)
    for flow in flows:
        assert isinstance(flow.source, Stored)
        writer.add_input(worker.input(flow.source), None)
    plain = all(is_plain(flow.source) for flow in flows)
    return [_kept(Written(_finish(writer, file), writer.records, plain, ""))]


def _finish(writer: _core.Writer, file: Scratch | None) -> int | list[bytes]:
    return writer.finish_in_file(os.fspath(file)) if file else writer.finish_as_blobs()


def _kept(written: Written) -> Written:
    """Blobs stay on the worker."""
    if isinstance(written.place, int):
        return written
    return written._replace(place=[Keep(blob) for blob in written.place])


def _exchange_for(format: Format) -> _core.Exchange:
    if format.layout is Layout.ordered:
        exchange = _core.Exchange.by_range(format.partitions, format.bounds)
        exchange.sorted, exchange.descending = format.sorted, format.descending
        if format.limit is not None:
            exchange.limit = format.limit
        return exchange
    exchange = _core.Exchange.by_hash(format.partitions)
    if format.layout is Layout.counts:
        exchange.add_counts()
    elif format.layout is Layout.pairs:
        if format.merge is None or isinstance(merge := compiled_merge(format.merge), str):
            exchange.gather_entries()
        else:
            exchange.merge_entries(merge.program())
    return exchange


class _Worker:
    """Functions are compiled here, where the globals are those that Python would use."""

    def __init__(self, settings: Settings) -> None:
        options = _core.RunOptions()
        options.memory_limit, options.temp_dir = settings.memory_limit, settings.temp_dir or ""
        self.session = _core.Session(options, settings.anonymous)
        self._native = settings.native
        self._divide = cache(self._divide_anew)
        self._compile = cache(Stretch.compiled)

    def input(self, source: Source) -> _core.Input:
        if isinstance(source, Lines):
            return self.session.text(source.split)
        assert isinstance(source, Stored)
        exchange, layout = _exchange_for(source.format), source.format.layout
        if source.file is None:
            return self.session.blobs(source.places, exchange, layout)
        return self.session.stored(
            os.fspath(source.file), source.places, source.index, exchange, layout
        )

    def collect(self, flow: Flow) -> list[Any]:
        with ExitStack() as readers:
            return list(self._items(flow, self._division(flow), readers))

    def count(self, flow: Flow) -> int:
        division = self._division(flow)
        if division.head and division.is_all_native:
            needs_steps = bool(division.head.steps)
            compiled = self._compile(division.head, Layout.nothing) if needs_steps else None
            return self.session.count(self.input(flow.source), compiled)
        with ExitStack() as readers:
            return sum(1 for _ in self._items(flow, division, readers))

    def write(self, flows: Sequence[Flow], file: Scratch | None, to: Format) -> Written:
        writer = _core.Writer(self.session, _exchange_for(to), to.layout)
        for flow in flows:
            division = self._division(flow, to)
            if division.head and division.is_all_native:
                writer.add_input(self.input(flow.source), self._compile(division.head, to.layout))
                continue
            with ExitStack() as readers:
                tail = self._compile(division.tail, to.layout) if division.tail else None
                writer.add_items(self._items(flow, division, readers), tail)
        place = _finish(writer, file)
        return Written(place, writer.records, not writer.met_foreign, writer.sort_shape)

    def _division(self, flow: Flow, to: Format | None = None) -> Division:
        source = flow.source
        merges = to is not None and (to.layout is Layout.counts or to.merge is not None)
        return self._divide(
            flow.pickled_steps, is_plain(source), isinstance(source, Lines), to is not None, merges
        )

    def _divide_anew(
        self, pickled: bytes, plain: bool, reads_lines: bool, writes: bool, merges: bool
    ) -> Division:
        steps = pickle.loads(pickled)
        needs_combining = bool(steps) and steps[-1].kind is Kind.COMBINE
        writes &= merges or not needs_combining
        return Division(
            steps, plain=plain, reads_lines=reads_lines, native=self._native, writes=writes
        )

    def _items(self, flow: Flow, division: Division, readers: ExitStack) -> Iterator[Any]:
        # As in PySpark, what a function keeps between calls starts afresh for each partition.
        steps = () if division.is_all_native else pickle.loads(flow.pickled_steps)
        items = self._read(flow.source, division.head, readers)
        return run_steps(steps[division.middle], items, flow.indices[division.middle])

    def _read(self, source: Source, head: Stretch | None, readers: ExitStack) -> Iterable[Any]:
        match source:
            case Objects():
                return source.items
            case WholeFiles():
                return (
                    (name, self.session.whole_file(split).decode("utf-8-sig", "replace"))
                    for name, split in source.splits_by_name
                )
            case Several():
                return chain.from_iterable(
                    self._items(each, self._division(each), readers) for each in source.flows
                )
        compiled = self._compile(head, Layout.items) if head and head.steps else None
        reader = _core.Reader(self.session, self.input(source), compiled)
        readers.enter_context(closing(reader))
        return chain.from_iterable(_batches_of(reader))


def _batches_of(reader: _core.Reader) -> Iterator[list[Any]]:
    yield from iter(reader.next_items, None)
    reader.close()

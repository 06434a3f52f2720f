"""The data sets that are audited."""

import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bench.audit import events
from bench.data import generated
from bench.peer_environment import PEER_PYTHON

FILES_PER_FOLDER = 100


@dataclass(frozen=True)
class Shape:
    name: str
    note: str
    files: int
    rows_per_file: int
    table: Callable[[np.random.Generator, int, int], pa.Table] = events.events
    codec: str = "snappy"
    # The peer that writes the files again, with its own defaults.
    rewritten_by: str | None = None
    # More options of pyarrow's writer.
    writer: Mapping[str, object] = field(default_factory=dict, hash=False)
    row_group_rows: int = 1 << 20

    def label(self) -> str:
        return f"{self.files:,} x {self.rows_per_file:,} rows, {self.note}"

    def sample(self) -> Shape:
        return replace(
            self,
            name=f"sample-{self.name}",
            files=max(self.files // 100, min(self.files, 3)),
            rows_per_file=max(self.rows_per_file // 100, 200),
        )

    def folder(self) -> Path:
        return generated(f"audit-{self.name}", self._write)

    def warm_page_cache(self) -> None:
        for path in self.folder().rglob("*.parquet"):
            with path.open("rb") as file:
                while file.read(1 << 20):
                    pass

    def _write(self, folder: Path) -> None:
        random = np.random.default_rng(0)
        for number in range(self.files):
            path = folder / f"{number // FILES_PER_FOLDER:04}" / f"part-{number:06}.parquet"
            path.parent.mkdir(exist_ok=True)
            first, end = number * self.rows_per_file, (number + 1) * self.rows_per_file
            tables = (
                self.table(random, start, min(self.row_group_rows, end - start))
                for start in range(first, end, self.row_group_rows)
            )
            head = next(tables)
            with pq.ParquetWriter(
                path, head.schema, compression=self.codec, **self.writer
            ) as writer:
                writer.write_table(head)
                for table in tables:
                    writer.write_table(table)
        if self.rewritten_by:
            rewrite = [PEER_PYTHON, "-m", "bench.audit.peers.rewrite", self.rewritten_by, folder]
            subprocess.run(list(map(str, rewrite)), check=True)


SPEED_SHAPES = [
    Shape("shards", "snappy", 2_000, 20_000),
    Shape("large", "zstd", 8, 5_000_000, codec="zstd"),
    Shape("tiny", "snappy", 10_000, 200),
    Shape("strings", "string ids", 100, 200_000, events.events_with_string_ids),
    Shape("single", "snappy", 1, 50_000_000),
    Shape("wide", "300 columns", 40, 20_000, events.wide_events),
    Shape("nested", "nested columns", 100, 100_000, events.nested_events),
    Shape("duckdb", "written by DuckDB", 20, 1_000_000, rewritten_by="duckdb"),
    Shape("polars", "written by Polars", 20, 1_000_000, rewritten_by="polars"),
]

MANY_FILES = Shape("many", "8 columns", 100_000, 50)
ALL_DISTINCT_SHAPES = [
    Shape("spill-integers", "all distinct integers", 1, 100_000_000, events.unique_numbers),
    Shape("spill-strings", "all distinct strings", 1, 30_000_000, events.unique_strings),
]

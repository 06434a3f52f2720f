"""Writes small, sound inputs for one fuzz target to start from: seeds.py NAME FOLDER"""

import bz2
import gzip
import lzma
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from delta.tables import HISTORIES, Table
from support.random_parquet import KINDS, write_random_files

from examples.make_lustre_dump import binary_records

LOG_LINES = Path(__file__).with_name("log_lines.txt").read_text().splitlines(keepends=True)


def pages(scratch: Path) -> Iterator[bytes]:
    # With no checksums, a changed page gets as far as the decoders.
    for kind in KINDS:
        write_random_files(scratch, kind, ("few",), row_counts=(9, 40), checksums=False)
    files = (path.read_bytes() for path in sorted(scratch.iterdir()))
    yield from (file for file in files if len(file) < 4000)
    for bit_width in (0, 1, 2, 3, 4, 9, 15, 29, 32):
        # 4,096 values: two groups of eight that are packed, and then a run.
        packed = bytes([2 << 1 | 1, *range(2 * bit_width)])
        yield bytes([bit_width, 200, 0, 16]) + packed + b"\xe0\x3f\1\0\0\0"


def logs(scratch: Path) -> Iterator[bytes]:
    yield from (line.encode() for line in LOG_LINES)
    yield "\ufeff\x1b[1;31m1.3.2025 2:30:05\u202fPM CET ERROR\x1b[0m in colour\0 \n".encode()
    text = LOG_LINES[0] + "Traceback (most recent call last):\r\n  File é\rKeyError: 1\n"
    yield from (text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "latin1"))
    data = text.encode()
    yield from (gzip.compress(data, mtime=0) * 2, bz2.compress(data), lzma.compress(data, preset=0))
    yield from (pa.compress(data, codec, asbytes=True) for codec in ("zstd", "lz4"))


def lustre(scratch: Path) -> Iterator[bytes]:
    records = list(binary_records("".join(LOG_LINES[-3:])))
    yield from records
    yield bytes(5).join(records)


def delta(scratch: Path) -> Iterator[bytes]:
    for history in HISTORIES:
        table = Table(scratch / history.__name__)
        history(table)
        files = sorted(path for path in table.log.iterdir() if path.is_file())
        yield "\n".join(path.name for path in files).encode()
        yield b"\f".join(path.read_bytes() for path in files if path.suffix == ".json")
        for path in (path for path in files if path.suffix == ".parquet"):
            # Bare, so that most of the bytes are ones that matter.
            rows = pq.read_table(path, columns=["add", "protocol", "sidecar"])
            pq.write_table(
                rows, path, compression="none", store_schema=False, write_statistics=False
            )
            yield path.read_bytes()


def cache(scratch: Path) -> Iterator[bytes]:
    """The target makes its own stored results. These eight bytes choose a sketch to pack."""
    yield from (number.to_bytes(8, "little") for number in (1, 300, 988))


def main(name: str, folder: Path) -> None:
    seeds = {target.__name__: target for target in (pages, logs, lustre, delta, cache)}[name]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(seeds(Path(scratch))):
            (folder / str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

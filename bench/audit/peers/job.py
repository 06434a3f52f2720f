"""What the peers share: the request, the listing, and ways to spread files over the cores."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]

CPUS = len(os.sched_getaffinity(0))
# Workers mostly wait when the files are remote. The best number differs from peer to peer.
REMOTE_WORKERS = int(os.environ.get("REMOTE_WORKERS", 8 * CPUS))


@cache
def s3_store() -> Any:
    from pyarrow import fs

    # Without a region, pyarrow would ask Amazon for the bucket's.
    endpoint, region = os.environ["AWS_ENDPOINT_URL"], os.environ["AWS_REGION"]
    return fs.S3FileSystem(endpoint_override=endpoint, region=region)


class Column(NamedTuple):
    """A column of the report. Peers are told these, which spares them reading a schema."""

    name: str
    metrics: list[str]
    # The top-level column that holds the values, and the way from it to them:
    # "flat", "field" (of a struct), "element" (of a list), "key" or "value" (of a map).
    source: str
    step: str = "flat"

    @property
    def fields(self) -> list[str]:
        """The way down through nested structs."""
        return self.name.split(".")[1:]

    @property
    def list_depth(self) -> int:
        return self.name.count("[]")

    @property
    def is_repeated(self) -> bool:
        return self.step in ("element", "key", "value")


class Job(NamedTuple):
    folder: str
    columns: list[Column]

    @property
    def is_remote(self) -> bool:
        return self.folder.startswith("s3://")

    @property
    def glob(self) -> str:
        return f"{self.folder}/**/*.parquet"

    def files(self) -> list[str]:
        if not self.is_remote:
            return sorted(map(str, Path(self.folder).rglob("*.parquet")))
        from pyarrow import fs

        below = fs.FileSelector(self.folder.removeprefix("s3://"), recursive=True)
        entries = s3_store().get_file_info(below)
        return sorted(f"s3://{each.path}" for each in entries if each.extension == "parquet")

    def workers(self) -> int:
        return REMOTE_WORKERS if self.is_remote else CPUS

    def in_threads(self, scan: Callable[[str], Row]) -> Iterable[Row]:
        with ThreadPoolExecutor(self.workers()) as pool:
            return list(pool.map(scan, self.files()))

    def in_processes(self, scan: Callable[[str], Row]) -> Iterable[Row]:
        files = self.files()
        batch = max(1, len(files) // (self.workers() * 16))
        # Forking saves the imports, but the S3 client that listed the files does not survive it.
        context = get_context("spawn" if self.is_remote else "fork")
        with ProcessPoolExecutor(min(self.workers(), len(files)), context) as pool:
            return list(pool.map(scan, files, chunksize=batch))


class WithoutPandas:
    """chDB installs pandas, and the other peers then spend 0.2 s importing it to no purpose."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def run(ways: Mapping[str, Callable[[Job], Iterable[Row]]]) -> None:
    """The command line of every peer: WAY FOLDER FILE_OF_COLUMNS_AS_JSON"""
    sys.meta_path.insert(0, WithoutPandas())
    way, folder, columns = sys.argv[1:]
    job = Job(folder.rstrip("/"), [Column(*each) for each in json.loads(Path(columns).read_text())])
    sys.stdout.writelines(json.dumps(row, default=str) + "\n" for row in ways[way](job))

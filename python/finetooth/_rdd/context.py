import builtins
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NoReturn, Self

from finetooth._rdd.broadcast import Broadcast
from finetooth._rdd.conf import SparkConf
from finetooth._rdd.lineage import Union
from finetooth._rdd.rdd import RDD, partition_count
from finetooth._rdd.scheduler import Scheduler
from finetooth._rdd.sources import Collection, PathName, TextFile, WholeTextFiles


class SparkContext:
    """Makes RDDs, and keeps the worker processes that compute them.

    `master` is "local[*]", for one worker a CPU, or "local[N]". With `native=False` every function
    runs in Python. `memory_limit`, in bytes, is what the workers' shuffles may take together before
    they spill to `temp_dir`. `anonymous` sends S3 requests unsigned. `cluster` is a Dask
    address, Client or cluster object, by default $FINETOOTH_CLUSTER.
    """

    _active: ClassVar[SparkContext | None] = None

    def __init__(
        self,
        master: str | SparkConf | None = None,
        appName: str | None = None,
        *,
        conf: SparkConf | None = None,
        native: bool = True,
        memory_limit: int | None = None,
        temp_dir: PathName | None = None,
        anonymous: bool = False,
        cluster: object = None,
    ) -> None:
        if isinstance(master, SparkConf):
            master, conf = None, master
        self._conf = SparkConf().setAll(conf.getAll() if conf else ())
        self.master = master or self._conf.get("spark.master") or "local[*]"
        self.appName = appName or self._conf.get("spark.app.name") or "finetooth"
        self._conf.setMaster(self.master).setAppName(self.appName)
        asked = self._conf.get("spark.default.parallelism")
        self._shuffle_partitions = None if asked is None else partition_count(int(asked))
        folder = temp_dir or (self._conf.get("spark.local.dir") or "").partition(",")[0]
        workers = _workers_in(self.master)
        self._scheduler = Scheduler(
            workers,
            native=native,
            anonymous=anonymous,
            memory_limit=memory_limit,
            temp_dir=os.fspath(folder) or None,
            cluster=cluster,
        )
        self.defaultParallelism = self._shuffle_partitions or workers or self._scheduler.workers
        self.defaultMinPartitions = min(self.defaultParallelism, 2)
        SparkContext._active = self

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        return SparkContext._active or cls(conf=conf)

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def setLogLevel(self, logLevel: str) -> None:
        """There is no log to quieten."""

    def stop(self) -> None:
        """Ends the workers, and frees all that was shuffled or cached."""
        self._scheduler.stop()
        if SparkContext._active is self:
            SparkContext._active = None

    def textFile(
        self, name: PathName, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[str]:
        """The lines of a file, a folder, a glob or a comma-separated list of those."""
        count = partition_count(minPartitions or self.defaultMinPartitions)
        lines: RDD[Any] = RDD(self, TextFile(self._scheduler, name, count))
        return lines if use_unicode else lines.map(lambda line: line.encode())

    def wholeTextFiles(
        self, path: PathName, minPartitions: int | None = None, use_unicode: bool = True
    ) -> RDD[tuple[str, str]]:
        """(URL, content) for each file."""
        count = partition_count(minPartitions or max(self.defaultParallelism, 2))
        files: RDD[Any] = RDD(self, WholeTextFiles(self._scheduler, path, count))
        return files if use_unicode else files.map(_in_bytes)

    def parallelize[Item](self, c: Iterable[Item], numSlices: int | None = None) -> RDD[Item]:
        count = self.defaultParallelism if numSlices is None else partition_count(numSlices)
        return RDD(self, Collection(self._scheduler, c, count))

    def range(
        self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None
    ) -> RDD[int]:
        bounds = (0, start) if end is None else (start, end)
        return self.parallelize(builtins.range(*bounds, step), numSlices)

    def emptyRDD(self) -> RDD[Any]:
        return RDD(self, Collection(self._scheduler, builtins.range(0), 0))

    def union[Item](self, rdds: Sequence[RDD[Item]]) -> RDD[Item]:
        return RDD(self, Union([rdd._node for rdd in rdds])) if rdds else self.emptyRDD()

    def broadcast[Item](self, value: Item) -> Broadcast[Item]:
        return Broadcast(value)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __reduce__(self) -> NoReturn:
        raise RuntimeError("a SparkContext cannot be used within a function that an RDD runs")


def _in_bytes(file: tuple[str, str]) -> Any:
    return os.fsencode(file[0]), file[1].encode()


def _workers_in(master: str) -> int | None:
    local = re.fullmatch(r"local(?:\[\s*(\*|[1-9]\d*)\s*(?:,\s*\d+\s*)?\])?", master)
    if not local:
        raise ValueError(f"the master {master!r} is not supported: use 'local[*]' or 'local[N]'")
    return None if local[1] == "*" else int(local[1] or 1)

"""Scans every file: audits Parquet data sets, analyses big logs and maps functions over inputs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from finetooth import logs as logs
    from finetooth._audit import Report as Report
    from finetooth._audit import audit as audit
    from finetooth._audit import list_files as list_files
    from finetooth._audit import merge as merge
    from finetooth._executor import WorkerCrashed as WorkerCrashed
    from finetooth._jobs import IncompleteScanWarning as IncompleteScanWarning
    from finetooth._parallel_map import Failure as Failure
    from finetooth._parallel_map import remote_parallel_map as remote_parallel_map
    from finetooth._rdd.broadcast import Broadcast as Broadcast
    from finetooth._rdd.conf import SparkConf as SparkConf
    from finetooth._rdd.context import SparkContext as SparkContext
    from finetooth._rdd.rdd import RDD as RDD
    from finetooth._rdd.results import StorageLevel as StorageLevel
    from finetooth._table import Table as Table

# Each name loads on first use, so importing is quick and a worker pays only for what it needs.
_MODULE_OF = {
    "Broadcast": "_rdd.broadcast",
    "Failure": "_parallel_map",
    "IncompleteScanWarning": "_jobs",
    "RDD": "_rdd.rdd",
    "Report": "_audit",
    "SparkConf": "_rdd.conf",
    "SparkContext": "_rdd.context",
    "StorageLevel": "_rdd.results",
    "Table": "_table",
    "WorkerCrashed": "_executor",
    "audit": "_audit",
    "list_files": "_audit",
    "logs": "logs",
    "merge": "_audit",
    "remote_parallel_map": "_parallel_map",
}

__version__: str

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name):
        if name == "__version__":
            return import_module("finetooth._core").version
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'finetooth' has no attribute {name!r}")
        module = import_module(f"finetooth.{_MODULE_OF[name]}")
        globals()[name] = module if name == _MODULE_OF[name] else getattr(module, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_MODULE_OF})

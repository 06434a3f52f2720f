"""Scans every file: audits Parquet data sets, analyses big logs and maps functions over inputs."""

# Lazy, so that importing is quick and a worker pays only for what it needs.
lazy from finetooth import logs
lazy from finetooth._audit import Report, audit, list_files, merge
lazy from finetooth._core import version as __version__
lazy from finetooth._executor import WorkerCrashed
lazy from finetooth._jobs import IncompleteScanWarning
lazy from finetooth._parallel_map import Failure, remote_parallel_map
lazy from finetooth._rdd.broadcast import Broadcast
lazy from finetooth._rdd.conf import SparkConf
lazy from finetooth._rdd.context import SparkContext
lazy from finetooth._rdd.rdd import RDD
lazy from finetooth._rdd.results import StorageLevel
lazy from finetooth._table import Table

__all__ = [
    "RDD",
    "Broadcast",
    "Failure",
    "IncompleteScanWarning",
    "Report",
    "SparkConf",
    "SparkContext",
    "StorageLevel",
    "Table",
    "WorkerCrashed",
    "__version__",
    "audit",
    "list_files",
    "logs",
    "merge",
    "remote_parallel_map",
]

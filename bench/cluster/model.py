"""What a task and a file cost the driver and the scheduler, and what that implies at scale."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

import finetooth
from bench.audit.shapes import Shape
from bench.report import print_table
from finetooth._cluster.executor import DaskExecutor
from finetooth._executor import Resources
from tests.support.dask_cluster import DaskCluster

EMPTY_TASKS = 2000
FILES, BYTES, CORES = 10**6, 10**14, 1000
# As in src/cluster/batches.cpp: 16 batches of full size for each worker, and some smaller ones.
TASKS_PER_WORKER = 30
MOST_FILES_PER_TASK = 512


class Cost(NamedTuple):
    """Processor seconds."""

    driver: float
    scheduler: float


def cost_of(job: Callable[[], object], cluster: DaskCluster) -> Cost:
    scheduler = psutil.Process(cluster.scheduler.pid)

    def spent() -> Cost:
        return Cost(time.process_time(), sum(scheduler.cpu_times()[:2]))

    before = spent()
    job()
    return Cost(*(now - then for now, then in zip(spent(), before, strict=True)))


def cost_of_a_task(cluster: DaskCluster) -> Cost:
    with DaskExecutor(cluster.address, Resources()) as executor:
        total = cost_of(lambda: list(executor.map(abs, range(EMPTY_TASKS))), cluster)
    return Cost(*(each / EMPTY_TASKS for each in total))


def cost_of_a_file(shape: Shape, cluster: DaskCluster, *, cached: bool) -> Cost:
    """From listing to the written report. It includes the file's part of its task."""
    with tempfile.TemporaryDirectory() as folder:
        total = cost_of(
            lambda: finetooth.audit(
                shape.folder(),
                output=Path(folder, "report.parquet"),
                cache=Path(folder, "cache") if cached else None,
                cluster=cluster.address,
            ),
            cluster,
        )
    return Cost(*(each / shape.files for each in total))


def print_model(shape: Shape, cluster: DaskCluster, bytes_per_core_second: float) -> None:
    task = cost_of_a_task(cluster)
    file, cached_file = (cost_of_a_file(shape, cluster, cached=each) for each in (False, True))
    costs = {"a task": task, "a file": file, "a file, with `--cache`": cached_file}
    print_table(
        ["Measured: processor time for", "Driver, ms", "Scheduler, ms"],
        [[name, *(f"{1000 * each:.3f}" for each in cost)] for name, cost in costs.items()],
    )

    def row(workers: int, per_file: Cost, note: str) -> list[str]:
        tasks = max(TASKS_PER_WORKER * workers, FILES // MOST_FILES_PER_TASK)
        seconds = [BYTES / bytes_per_core_second / CORES]
        seconds += [tasks * a + FILES * b for a, b in zip(task, per_file, strict=True)]
        label = f"{workers:,} x {CORES // workers}{note}"
        return [label, f"{tasks:,}", *(f"{each:,.0f}" for each in seconds)]

    print(f"A model, at {bytes_per_core_second / 1e6:.0f} MB a second for each core.\n")
    print_table(
        ["Workers x threads", "Tasks", "Scanning, s", "Driver, s", "Scheduler, s"],
        [row(25, file, ""), row(1000, file, ""), row(25, cached_file, ", with `--cache`")],
    )

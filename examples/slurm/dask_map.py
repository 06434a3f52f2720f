"""Maps a function over files on as many Slurm jobs as it needs: python dask_map.py DATA JOBS"""

import csv
import os
import sys

import pyarrow.parquet as pq
from dask_jobqueue import SLURMCluster

import finetooth

data, jobs = sys.argv[1], int(sys.argv[2])
CORES = 2


def count_rows(path: str) -> tuple[str, int, str]:
    return path, pq.read_table(path).num_rows, os.environ["SLURM_JOB_ID"]


# It starts with no job. One process for each core, as Python functions share a process's lock.
with SLURMCluster(cores=CORES, processes=CORES, memory="4GB", walltime="01:00:00") as cluster:
    rows = finetooth.remote_parallel_map(
        count_rows,
        finetooth.list_files(data, suffix=".parquet"),
        cluster=cluster,
        grow=True,
        max_parallelism=jobs * CORES,
    )
csv.writer(sys.stdout).writerows([("file", "rows", "job"), *rows])

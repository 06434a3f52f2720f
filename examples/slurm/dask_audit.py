"""Audits a data set on Dask workers that run as Slurm jobs: python dask_audit.py DATA JOBS

The site's queue, account and network interface belong in ~/.config/dask/jobqueue.yaml.
"""

import sys

from dask_jobqueue import SLURMCluster

import finetooth

data, jobs = sys.argv[1], int(sys.argv[2])

# One process for each job: finetooth's own threads use all its cores.
with SLURMCluster(cores=4, processes=1, memory="4GB", walltime="01:00:00") as cluster:
    cluster.scale(jobs=jobs)
    report = finetooth.audit(
        data, output=["report.html", "report.csv"], findings="findings.csv", cluster=cluster
    )
print(report)

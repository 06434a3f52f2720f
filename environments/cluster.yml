# Added for jobs on a Dask cluster.
dependencies:
  - dask-jobqueue=0.9
  - distributed=2026.8

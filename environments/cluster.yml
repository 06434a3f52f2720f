# Added for jobs on a Dask cluster.
dependencies:
  - pip:
      - dask-jobqueue==0.9.*
      - distributed==2027.1.*

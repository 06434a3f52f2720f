"""Two Dask workers against two threads and dask.bag, and a model of a large cluster."""

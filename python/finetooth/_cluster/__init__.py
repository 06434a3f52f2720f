"""Jobs on a Dask cluster. Dask is imported only once a job asks for one."""

import os
import sys
from contextvars import ContextVar
from importlib.util import find_spec

#: Set while a Dask worker runs one of our tasks.
threads_of_task: ContextVar[int | None] = ContextVar("threads_of_task", default=None)


def chosen_cluster(cluster: object) -> object:
    """None for this machine."""
    # A task that waited for its own cluster could leave no worker to do the work.
    if cluster is None and threads_of_task.get() is None:
        cluster = os.environ.get("FINETOOTH_CLUSTER")
    if cluster is None or (isinstance(cluster, str) and not cluster):
        return None
    if find_spec("distributed") is None:
        raise ModuleNotFoundError(
            f"a cluster needs Dask, which {sys.executable} lacks: `pip install distributed`, "
            "or `conda install -c conda-forge distributed`",
            name="distributed",
        )
    return cluster

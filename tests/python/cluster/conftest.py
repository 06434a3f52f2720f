import pytest
from support.buckets import Bucket
from support.dask_cluster import running_dask
from support.minio import aws_variables
from support.proxy import Proxy

from .data import write_data


@pytest.fixture(scope="session")
def data(tmp_path_factory, project):
    folder = tmp_path_factory.mktemp("data")
    write_data(folder, project / "examples")
    return folder


@pytest.fixture(scope="session")
def stored_data(minio, data):
    minio.client.create_bucket(Bucket="cluster")
    minio.put_folder("cluster", data)
    with Proxy(minio.port) as proxy:
        yield Bucket("cluster", minio, proxy)


@pytest.fixture
def store(stored_data):
    """A bucket that holds `data`."""
    yield stored_data
    stored_data.proxy.intercept = lambda _: None
    stored_data.proxy.requests.clear()


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory, stored_data):
    variables = aws_variables(stored_data.proxy.port)
    with running_dask(tmp_path_factory.mktemp("dask"), 2, variables) as cluster:
        yield cluster


@pytest.fixture
def dask(shared_cluster):
    """Two workers of one thread each, which come back if they are killed."""
    shared_cluster.wait_for_workers()
    return shared_cluster


@pytest.fixture
def empty_dask(tmp_path_factory, store):
    """A scheduler for this test alone."""
    with running_dask(tmp_path_factory.mktemp("dask"), 0, store.env) as cluster:
        yield cluster

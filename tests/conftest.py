import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.buckets"]

PROJECT = Path(__file__).resolve().parent.parent

# No test may reach a real store, the instance metadata service or the developer's own account.
LOOPBACK_AWS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing-secret",
    "AWS_REGION": "us-east-1",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(("AWS_", "FINETOOTH_CLUSTER"))]:
        del os.environ[name]
    os.environ.update(LOOPBACK_AWS)


@pytest.fixture(scope="session")
def project():
    """The root of the checkout."""
    return PROJECT


@pytest.fixture(scope="session")
def events():
    return PROJECT / "examples" / "events"


@pytest.fixture(scope="session")
def dump():
    return PROJECT / "examples" / "lustre_debug.out"


@pytest.fixture(scope="session")
def corpus():
    """Public files that other people's software wrote, kept beside the checkout."""
    folder = PROJECT.parent / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("no public test files in ../shared/corpus")
    return folder.resolve()

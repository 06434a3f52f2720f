import shutil

import pytest

from install.builds import Builds


@pytest.fixture(scope="session")
def builds(project, tmp_path_factory, worker_id):
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "install"
    folder.mkdir(exist_ok=True)
    return Builds(project, folder)


@pytest.fixture
def examples(project, tmp_path):
    """A folder outside the checkout, with events/ and lustre_debug.out."""
    shutil.copytree(project / "examples/events", tmp_path / "events")
    shutil.copy(project / "examples/lustre_debug.out", tmp_path)
    return tmp_path

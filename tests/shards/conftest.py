import shutil

import pytest
from cache.runs import settle
from support.audit import write

from triage import sets


@pytest.fixture(scope="session")
def events(tmp_path_factory):
    """Settled files with a null spike, a copy, a cut file, and a column that only one has."""
    folder = sets.daily(tmp_path_factory.mktemp("events"), change=sets.null_users, on=[7])
    shutil.copy(folder / sets.name(3), (folder / sets.name(3)).with_name("retry.parquet"))
    (folder / sets.name(9)).with_name("cut.parquet").write_bytes(b"PAR1" + bytes(40))
    write(folder / sets.name(20), sets.events(20) | {"late": range(400)})
    (folder / "_SUCCESS").touch()
    settle()
    return folder


@pytest.fixture
def fresh(events, tmp_path):
    """A copy to change, whose results are too recent to be reused."""
    return shutil.copytree(events, tmp_path / "fresh")


@pytest.fixture
def shares(tmp_path):
    return tmp_path / "shares"

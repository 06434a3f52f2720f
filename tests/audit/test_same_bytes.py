"""The same input gives the same report, whatever runs it."""

import re

import numpy as np
import pytest
from support.audit import write
from support.command import finetooth
from support.random_parquet import KINDS, write_random_files


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every-kind")
    for kind in KINDS:
        (folder / kind).mkdir()
        write_random_files(folder / kind, kind, null_patterns=("few",), seed=100)
    random = np.random.default_rng(0)
    rows = 400_000
    large = {
        "float": random.normal(size=rows) * 10.0 ** random.integers(-30, 30, rows),
        "wide": random.integers(-(2**63), 2**63, rows),
        "narrow": random.integers(0, 1000, rows, np.int32),
    }
    write(folder / "large" / "large.parquet", large, row_group_size=50_001)
    (folder / "large" / "empty.parquet").touch()
    return folder


def reports(data, *options, env=None):
    """The rows, and the summary with its merged totals."""
    return [
        finetooth("audit", data, *view, *options, env=env, status=1).stdout
        for view in (["--long", "--format", "csv"], [])
    ]


@pytest.fixture(scope="module")
def reference(data):
    found = reports(data, "--threads", 1)
    assert found[0].count("\n") > 1000
    return found


@pytest.mark.parametrize("options", ["--threads 2", "--threads 13", "--memory-limit 64M"])
def test_threads_and_memory(data, reference, options):
    assert reports(data, *options.split()) == reference


def test_every_vector_target(data, reference):
    targets = re.search(r"^vector targets: (.+)$", finetooth("--version").stdout, re.MULTILINE)
    for target in targets[1].split():
        assert reports(data, env={"FINETOOTH_VECTOR_TARGET": target}) == reference, target


def test_an_unknown_vector_target_is_refused(data):
    done = finetooth("audit", data, env={"FINETOOTH_VECTOR_TARGET": "ABACUS"}, status=2)
    assert "ABACUS" in done.stderr


@pytest.mark.threads
def test_parquet_reports(data, tmp_path):
    for threads in (1, 5):
        report = tmp_path / f"{threads}.parquet"
        finetooth("audit", data / "large", "--threads", threads, "-o", report, status=1)
    assert (tmp_path / "1.parquet").read_bytes() == (tmp_path / "5.parquet").read_bytes()

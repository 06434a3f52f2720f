"""Runs examples/slurm as they stand, and holds their results against a local run."""

import csv
import ipaddress
import json
import sys
import tempfile
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from support.command import finetooth

from slurm.node import obstacle, running_slurm

pytestmark = pytest.mark.slow

REPORTS = ["report.html", "report.csv", "findings.csv"]

# Stands where a site has its queue and network interface.
DASK_ON_LOOPBACK = {
    "scheduler-options": {
        "host": "127.0.0.1",
        "dashboard": False,
        "dashboard_address": "127.0.0.1:0",
    },
    "worker-extra-args": [
        *("--host", "127.0.0.1"),
        *("--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
    ],
}


@pytest.fixture(scope="module")
def slurm():
    if reason := obstacle():
        pytest.skip(reason)
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        folder = Path(name)
        # munged refuses a socket that not every user can reach.
        folder.chmod(0o711)
        (folder / "dask.json").write_text(json.dumps({"jobqueue": {"slurm": DASK_ON_LOOPBACK}}))
        with running_slurm(folder) as running:
            running.env["DASK_CONFIG"] = str(folder / "dask.json")
            yield running


@pytest.fixture(scope="module")
def events(project):
    return project / "examples" / "events"


@pytest.fixture(scope="module")
def recipes(project):
    return project / "examples" / "slurm"


def reports_in(folder):
    return {name: (folder / name).read_bytes() for name in REPORTS}


@pytest.fixture(scope="module")
def local_reports(events, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    page, table, findings = REPORTS
    finetooth(
        "audit", events, "-o", page, "-o", table, "--findings", findings, cwd=folder, status=1
    )
    return reports_in(folder)


def test_slurm_listens_on_loopback_only(slurm):
    addresses = [
        connection.laddr.ip
        for daemon in slurm.daemons
        for connection in psutil.Process(daemon.pid).net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert len(addresses) >= 2
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses)


def test_a_job_array_whose_missing_shares_are_run_later(
    slurm, recipes, events, local_reports, tmp_path
):
    slurm.run(recipes / "job_array.sh", events, 5, "0,2,4", cwd=tmp_path)
    slurm.wait_for_all_jobs()
    assert "shares 1,3 of 5 are missing" in (tmp_path / "logs" / "merge.txt").read_text()
    assert not (tmp_path / "report.csv").exists()

    slurm.run(recipes / "job_array.sh", events, 5, "1,3", cwd=tmp_path)
    slurm.wait_for_all_jobs()
    assert reports_in(tmp_path) == local_reports


def test_a_job_array(slurm, recipes, events, local_reports, tmp_path):
    merge = slurm.run(recipes / "job_array.sh", events, 4, cwd=tmp_path).strip()
    slurm.wait_for_all_jobs()
    assert reports_in(tmp_path) == local_reports
    assert "ExitCode=1:0" in slurm.run("scontrol", "show", "job", merge)


def test_an_audit_on_a_slurm_cluster(slurm, recipes, events, local_reports, tmp_path):
    slurm.run(sys.executable, recipes / "dask_audit.py", events, 2, cwd=tmp_path)
    assert reports_in(tmp_path) == local_reports
    assert any("Registered to" in log.read_text() for log in tmp_path.glob("slurm-*.out"))
    slurm.wait_for_all_jobs()


def test_a_map_grows_a_slurm_cluster_from_nothing(slurm, recipes, events, tmp_path):
    files = sorted(events.rglob("*.parquet"))[:12]
    data = tmp_path / "data"
    data.mkdir()
    for number, file in enumerate(files):
        (data / f"{number:02}.parquet").symlink_to(file)
    printed = slurm.run(sys.executable, recipes / "dask_map.py", data, 2, cwd=tmp_path)
    rows = list(csv.DictReader(printed.splitlines()))
    assert [int(row["rows"]) for row in rows] == [pq.read_table(file).num_rows for file in files]
    assert 1 <= len({row["job"] for row in rows}) <= 2
    slurm.wait_for_all_jobs()

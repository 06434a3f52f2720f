"""What every way of installing must give."""

import json
import os
import tomllib

import pytest
from support.command import finetooth

from install.installed import Installed, lines_of_dump, rows_of_events

pytestmark = pytest.mark.slow

WITH_PYTHON = ["wheel", "pip", "conda"]


@pytest.fixture
def installed(builds, route, examples):
    return Installed(getattr(builds, route)(), examples)


@pytest.fixture
def version(project):
    return tomllib.loads((project / "pyproject.toml").read_text())["project"]["version"]


@pytest.mark.parametrize("route", ["cmake", *WITH_PYTHON])
def test_the_command(installed, examples, version):
    assert (installed.prefix / "bin/finetooth").read_bytes().startswith(b"\x7fELF")
    assert installed.run("finetooth", "--version").stdout.startswith(f"finetooth {version}\n")

    audit = ["audit", "events", "--format", "json"]
    report = installed.run("finetooth", *audit, "-o", "report.html", status=1).stdout
    assert sum(row["rows"] or 0 for row in json.loads(report)) == rows_of_events(examples)
    assert report == finetooth(*audit, status=1, cwd=examples).stdout
    assert "timestamp_unit" in (examples / "report.html").read_text()

    summary = installed.run("finetooth", "logs", "summary", "lustre_debug.out").stdout
    assert f"{lines_of_dump(examples):,} lines" in summary
    assert "LBUG" in summary


@pytest.mark.parametrize("route", WITH_PYTHON)
def test_the_package(installed, examples, version):
    program = """
import finetooth, pathlib
print(finetooth.__version__)
print(sum(row["rows"] or 0 for row in finetooth.audit("events")))
print(finetooth.SparkContext().textFile("lustre_debug.out").count())
print(*finetooth.remote_parallel_map(lambda n: n * n, [2, 3], spinner=False))
print(pathlib.Path(finetooth.__file__).with_name("_core.pyi").exists())
finetooth.logs.summary("lustre_debug.out").write("summary.html")
"""
    expected = [version, rows_of_events(examples), lines_of_dump(examples), "4 9", True]
    assert installed.python(program).splitlines() == list(map(str, expected))
    assert "LBUG" in (examples / "summary.html").read_text()


@pytest.mark.parametrize("route", ["cmake", *WITH_PYTHON])
def test_completions_are_where_shells_look(installed):
    for shell, file in {
        "bash": "bash-completion/completions/finetooth",
        "zsh": "zsh/site-functions/_finetooth",
        "fish": "fish/vendor_completions.d/finetooth.fish",
    }.items():
        script = installed.run("finetooth", "completions", shell).stdout
        assert (installed.prefix / "share" / file).read_text() == script


@pytest.mark.parametrize("route", ["pip", "conda"])
def test_a_cluster_job_goes_to_the_python_beside_the_command(installed):
    audit = [installed.prefix / "bin/finetooth", "audit", "events", "--cluster", "127.0.0.1:1"]
    assert "distributed" in installed.run(*audit, env={"PATH": os.defpath}, status=2).stderr

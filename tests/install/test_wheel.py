"""The wheel, on a machine that has no conda."""

import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest
from support.dask_cluster import running_dask
from support.minio import HOST
from support.proxy import Proxy, self_signed

from install.builds import TOOLS, run
from install.installed import Installed, rows_of_events

pytestmark = pytest.mark.slow

# From the manylinux policy.
EVERY_LINUX_HAS = {
    *("ld-linux-x86-64", "libc", "libdl", "libgcc_s", "libm", "libpthread", "libresolv", "librt"),
}


@pytest.fixture
def installed(builds, examples):
    return Installed(builds.wheel(), examples)


@pytest.fixture
def events(bucket, examples):
    bucket.minio.put_folder(bucket.name, examples / "events")
    return bucket


@pytest.fixture
def with_mounts(installed):
    """Runs finetooth after these mounts, which only it sees."""
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode != 0:
        pytest.skip("needs user namespaces")

    def run_finetooth(mounts, *arguments, **options):
        script = "".join(f"mount {mount} && " for mount in mounts) + 'exec finetooth "$@"'
        isolated = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        return installed.run(*isolated, *arguments, **options)

    return run_finetooth


def test_it_needs_only_what_its_tag_promises(builds, installed):
    (site,) = installed.prefix.glob("lib/*/site-packages")
    ours = [installed.prefix / "bin/finetooth", *site.glob("finetooth/*.so")]
    headers = run("objdump", "--private-headers", *ours, *site.glob("finetooth.libs/*"))
    needed = set(re.findall(r"NEEDED +(\S+)", headers))
    assert {name.split(".")[0] for name in needed if "-finetooth" not in name} <= EVERY_LINUX_HAS
    assert "libstdc++-finetooth.so.6" in needed

    (promised,) = re.findall(r"manylinux_2_(\d+)_", builds.wheel_file().name)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= int(promised) <= 28
    from_libgcc = "".join(re.findall(r"required from libgcc_s\.so\.1:\n((?:    .*\n)+)", headers))
    assert max(map(int, re.findall(r"GCC_(\d+)", from_libgcc))) <= 7


def test_it_looks_in_no_folder_of_the_build(builds, installed):
    with zipfile.ZipFile(builds.wheel_file()) as wheel:
        libraries = [name for name in wheel.namelist() if ".libs/" in name]
        assert any("libcrypto" in name for name in libraries)
        assert [name for name in libraries if bytes(TOOLS) in wheel.read(name)] == []
    assert str(TOOLS) not in installed.run("ldd", installed.prefix / "bin/finetooth").stdout


def test_licences(installed):
    (folder,) = installed.prefix.glob("lib/*/site-packages/finetooth-*/licenses/bundled")
    without = {each.name for each in folder.glob("*/") if not any(each.glob("licenses/*"))}
    assert without == {"libsqlite"}, "only SQLite is in the public domain"
    for name in "libarrow", "openssl", "libstdcxx", "cli11", "nanobind":
        assert f"\n{name} " in (folder / "README").read_text()


IMPORTS = {
    "ours first": "import finetooth._core, pyarrow.dataset, pandas",
    "pyarrow first": "import pandas, pyarrow.dataset, finetooth._core",
    "after a library that makes the system's libstdc++ global, as PyTorch does": (
        "import ctypes; ctypes.CDLL('libstdc++.so.6', ctypes.RTLD_GLOBAL); "
        "import pyarrow.dataset, finetooth._core"
    ),
}


@pytest.mark.parametrize("imports", IMPORTS.values(), ids=IMPORTS)
def test_beside_pyarrow_on_s3(installed, examples, events, imports):
    program = f"""{imports}
import os, sys, pyarrow.compute, pyarrow.fs, pyarrow.parquet
store = pyarrow.fs.S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT_URL"])
for _ in range(2):
    report = finetooth.audit("s3://" + sys.argv[1])
    print(pyarrow.compute.sum(report.to_arrow()["rows"]), int(report.to_pandas()["rows"].sum()))
    report.write("report.parquet")
    files = pyarrow.parquet.read_table("report.parquet").to_pylist()
    whole = [row["file"].removeprefix("s3://") for row in files if row["status"] == "ok"]
    print(sum(pyarrow.parquet.read_metadata(key, filesystem=store).num_rows for key in whole))
    print(len(finetooth.logs.count("lustre_debug.out", timezone="Asia/Tokyo", grep="LBUG")))
"""
    rows = str(rows_of_events(examples))
    printed = installed.python(program, events.name, env=events.env)
    assert printed.split() == [rows, rows, rows, "1"] * 2


def test_time_zones_and_encodings_come_with_it(with_mounts, examples):
    (examples / "app.log").write_bytes("2025-07-01 12:00:00 ERROR 障害\n".encode("shift_jis"))
    hidden = [f"-t tmpfs none {each}" for each in (TOOLS, "/usr/share")]
    options = ["--encoding", "shift_jis", "--timezone", "Europe/Paris", "--format", "json"]
    (row,) = json.loads(with_mounts(hidden, "logs", "parse", "app.log", *options).stdout)
    assert (row["time"], row["message"]) == ("2025-07-01T10:00:00Z", "障害")


@pytest.mark.parametrize(
    "bundle",
    ["ssl/certs/ca-certificates.crt", "pki/tls/certs/ca-bundle.crt", "ssl/ca-bundle.pem"],
    ids=["Debian", "Red Hat", "SUSE"],
)
def test_https_trusts_the_system(with_mounts, examples, events, bundle):
    with Proxy(events.minio.port, tls=self_signed(examples, "store")) as proxy:
        audit = ["audit", events.url, "--format", "json"]
        env = {"AWS_ENDPOINT_URL": f"https://{HOST}:{proxy.port}", "AWS_MAX_ATTEMPTS": "1"}
        assert "certificate" in with_mounts([], *audit, env=env, status=2).stderr

        (examples / "etc" / bundle).parent.mkdir(parents=True)
        shutil.copy(examples / "store.pem", examples / "etc" / bundle)
        mounts = [f"-t tmpfs none {TOOLS}", "--bind etc /etc"]
        report = json.loads(with_mounts(mounts, *audit, env=env, status=1).stdout)
    assert sum(row["rows"] or 0 for row in report) == rows_of_events(examples)


def test_the_command_finds_its_libraries_in_other_layouts(builds, installed, examples):
    pip = [installed.prefix / "bin/pip", "install", "--no-deps", "--ignore-installed"]
    run(*pip, "--target", examples / "target", builds.wheel_file(), env=builds.outside)
    # As pipx and uv put it on PATH.
    (examples / "link").symlink_to(installed.prefix / "bin/finetooth")
    for command in "target/bin/finetooth", "./link":
        assert installed.run(command, "--version").stdout.startswith("finetooth ")


# Only the client that waits for the worker has other versions.
@pytest.mark.filterwarnings("ignore::distributed.versions.VersionMismatchWarning")
def test_on_a_cluster_of_the_same_installation(installed, examples):
    variables = {"PATH": f"{installed.prefix}/bin:{os.defpath}", "PYTHONPATH": ""}
    with running_dask(examples, workers=1, variables=variables) as cluster:
        audit = ["audit", "events", "--format", "json", "--cluster", cluster.address]
        report = json.loads(installed.run("finetooth", *audit, status=1).stdout)
    assert sum(row["rows"] or 0 for row in report) == rows_of_events(examples)

"""Builds and installs a copy of the checkout in each way, once for all of pytest's workers."""

import fcntl
import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

TOOLS = Path(sys.prefix)


def run(*command, env=None, cwd=None):
    done = subprocess.run(
        command, env=env, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-8000:]}"
    return done.stdout


def once(build):
    """The method fills a folder named after it. Other workers wait, and share a failure too."""

    @functools.wraps(build)
    def method(self):
        folder = self.folder / build.__name__
        with open(f"{folder}.outcome", "a+") as outcome:
            fcntl.flock(outcome, fcntl.LOCK_EX)
            outcome.seek(0)
            if not (text := outcome.read()):
                try:
                    build(self, folder)
                    text = "done"
                except Exception as error:
                    text = f"{build.__name__}: {error}"
                outcome.write(text)
        if text != "done":
            pytest.fail(text, pytrace=False)
        return folder

    return method


def builds_with_headers(prefix):
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    return {
        record["name"]: (record["version"], record["build"])
        for record in records
        if record["name"] != "python" and any("include/" in file for file in record["files"])
    }


class Builds:
    def __init__(self, project, folder):
        self.project = project
        self.folder = folder
        self.temporary = folder / "temporary"
        self.temporary.mkdir(exist_ok=True)
        ours = (TOOLS, project)
        path = [
            each for each in os.get_exec_path() if not any(map(Path(each).is_relative_to, ours))
        ]
        self.outside = {
            name: value
            for name, value in os.environ.items()
            if name not in ("CONDA_PREFIX", "PYTHONPATH")
        } | {"PATH": ":".join(path), "TMPDIR": str(self.temporary)}

    def installer(self):
        path = f"{self.outside['PATH']}:{self.project}/.env-bootstrap/conda/bin"
        found = (shutil.which(name, path=path) for name in ("micromamba", "mamba", "conda"))
        return next(filter(None, found))

    def activated(self, prefix):
        path = f"{prefix}/bin:{self.outside['PATH']}"
        return self.outside | {"PATH": path, "CONDA_PREFIX": str(prefix)}

    def cached(self, *settings):
        """Variables with which a build in SOURCE/build/NAME reuses the objects of the others."""
        launcher = [f"CCACHE_DIR={self.project}/build/ccache", f"{TOOLS}/bin/ccache"]
        shared = [f"CCACHE_BASEDIR={self.folder}", "CCACHE_NOHASHDIR=1", "CCACHE_DEPEND=1"]
        # ccache hashes the locale, and rattler-build sets its own.
        locale = [f"{name}={os.environ[name]}" for name in ("LANG", "LC_ALL") if name in os.environ]
        command = ["env", "-uLANG", "-uLC_ALL", *locale, *shared, *settings, *launcher]
        with tempfile.NamedTemporaryFile("w", dir=self.temporary, delete=False) as script:
            script.write(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        os.chmod(script.name, 0o700)
        return {
            # ccache shares no object between folders that have precompiled headers. This also
            # shows that each file includes what it uses.
            "CMAKE_ARGS": f"-DCMAKE_CXX_COMPILER_LAUNCHER={script.name} "
            "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON",
            "SKBUILD_BUILD_DIR": "build/python",
        }

    def cached_in_a_new_environment(self):
        """Where its compiler and headers equal ours, which ccache knows, ours stand in."""
        ours, new = builds_with_headers(TOOLS), builds_with_headers(self.environment())
        if new.items() - ours.items():
            return self.cached("CCACHE_NAMESPACE=other-packages")
        self.cmake()
        return self.cached(f"CCACHE_COMPILER={TOOLS}/bin/g++", "CCACHE_READONLY=1")

    @once
    def source(self, folder):
        """A repository of the files as they are now, committed or not."""
        listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=self.project)
        for name in listed.split("\0"):
            if (self.project / name).is_file():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.project / name, folder / name)
        git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        run(*git, "init")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message", "The working tree")
        (folder / ".env").symlink_to(TOOLS)

    @once
    def cmake(self, prefix):
        options = {"env": self.activated(TOOLS), "cwd": self.source()}
        run(
            "cmake",
            "--preset",
            "release",
            "-B",
            "build/install",
            *self.cached()["CMAKE_ARGS"].split(),
            **options,
        )
        run("cmake", "--build", "build/install", "-j", str(len(os.sched_getaffinity(0))), **options)
        run("cmake", "--install", "build/install", "--prefix", prefix, **options)

    @once
    def environment(self, prefix):
        create = [self.installer(), "env", "create", "--yes", "--quiet", "--prefix", prefix]
        run(*create, "--file", self.source() / "environment.yml", env=self.outside)

    @once
    def pip(self, prefix):
        env = self.activated(self.environment()) | self.cached_in_a_new_environment()
        run("pip", "install", f"git+{self.source().as_uri()}", env=env, cwd=self.folder)
        prefix.symlink_to(self.environment())

    @once
    def conda(self, prefix):
        env = self.outside | self.cached_in_a_new_environment()
        run(self.source() / "run", "conda-package", env=env, cwd=self.folder)
        channels = ["--channel", self.source() / "build/channel", "--channel", "conda-forge"]
        create = [self.installer(), "create", "--yes", "--quiet", "--prefix", prefix]
        run(*create, "--override-channels", *channels, "finetooth", env=self.outside)

    @once
    def wheel(self, venv):
        self.cmake()
        env = self.outside | self.cached("CCACHE_READONLY=1")
        run("python3", "-m", "venv", venv, env=self.outside)
        run(self.source() / "run", "wheel", env=env, cwd=self.folder)
        run(venv / "bin/pip", "install", f"{self.wheel_file()}[dask,pandas]", env=self.outside)

    def wheel_file(self):
        (file,) = self.source().glob("build/wheels/*.whl")
        return file

"""A real Dask scheduler and its workers, each a process of its own on loopback."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import psutil
from distributed import Client

from .minio import HOST, free_port

START_SECONDS = 240


class DaskCluster:
    """Its processes run in `folder`, and log to files there."""

    def __init__(self, folder: Path, variables: Mapping[str, str]) -> None:
        self.folder = folder
        self.address = f"tcp://{HOST}:{(port := free_port())}"
        self.workers: list[subprocess.Popen[bytes]] = []
        self._variables = {**os.environ, **variables, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        self.scheduler = self._start(["dask", "scheduler", "--port", str(port)], {})

    def add_worker(
        self,
        *options: str,
        threads: int = 1,
        variables: Mapping[str, str] | None = None,
        under: Sequence[str] = (),
    ) -> None:
        """A nanny starts it again if it dies, unless the options have --no-nanny."""
        command = [*under, "dask", "worker", self.address, "--nthreads", str(threads)]
        command += ["--memory-limit", "4GB", *options]
        self.workers.append(self._start(command, variables or {}))

    def client(self) -> Any:
        return Client(self.address, timeout=START_SECONDS, set_as_default=False)

    def wait_for_workers(self, count: int | None = None) -> None:
        with self.client() as client:
            deadline = time.monotonic() + START_SECONDS
            while len(client.nthreads()) != (len(self.workers) if count is None else count):
                if time.monotonic() > deadline:
                    raise TimeoutError(self.logs())
                time.sleep(0.05)

    def worker_using(self, port: int) -> psutil.Process | None:
        """The one that has a connection from this port."""
        for worker in self.workers:
            with contextlib.suppress(psutil.Error):
                nanny = psutil.Process(worker.pid)
                for process in (nanny, *nanny.children(recursive=True)):
                    if any(each.laddr.port == port for each in process.net_connections()):
                        return process
        return None

    def logs(self) -> str:
        return (self.folder / "dask.log").read_text(errors="replace")

    def stop(self) -> None:
        for process in (self.scheduler, *self.workers):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _start(self, command: list[str], variables: Mapping[str, str]) -> subprocess.Popen[bytes]:
        command += ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
        with open(self.folder / "dask.log", "ab") as log:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env={**self._variables, **variables},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


@contextlib.contextmanager
def running_dask(
    folder: Path, workers: int = 2, variables: Mapping[str, str] | None = None
) -> Iterator[DaskCluster]:
    """Each worker has one thread."""
    cluster = DaskCluster(folder, variables or {})
    try:
        for _ in range(workers):
            cluster.add_worker()
        cluster.wait_for_workers()
        yield cluster
    finally:
        cluster.stop()

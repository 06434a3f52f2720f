"""Wall time and peak memory of whole processes."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import BENCH

Command = Sequence[str | Path]

SAMPLE_SECONDS = 0.2


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int
    # False when the run was stopped at its time limit, which makes both figures lower bounds.
    finished: bool = True

    def time_text(self, digits: int = 2) -> str:
        return f"{self.seconds:.{digits}f}" if self.finished else f"> {self.seconds:.1f}"

    def memory_text(self) -> str:
        return f"{'' if self.finished else '> '}{self.peak_bytes / 1e6:,.0f}"


def measure(
    command: Command,
    check: Callable[[str], None],
    *,
    runs: int = 5,
    budget_seconds: float = 3,
    limit_seconds: float = 600,
    env: Mapping[str, str] | None = None,
) -> Timing:
    """The best time and the highest peak of up to `runs` runs.

    `check` gets the first run's stdout, and raises if the answer is wrong. No further run starts
    once `budget_seconds` are spent, and a run is stopped after `limit_seconds`.
    """
    first, output = run_once(command, limit_seconds, env)
    if not first.finished:
        return first
    check(output)
    timings = [first]
    while len(timings) < runs and sum(each.seconds for each in timings) < budget_seconds:
        timings.append(run_once(command, limit_seconds, env)[0])
    return Timing(min(each.seconds for each in timings), max(each.peak_bytes for each in timings))


def run_once(
    command: Command, limit_seconds: float = 600, env: Mapping[str, str] | None = None
) -> tuple[Timing, str]:
    """One run and its stdout. `env` adds variables."""
    with tempfile.TemporaryDirectory() as scratch:
        figures, stdout, stderr = (Path(scratch, name) for name in ("figures", "out", "err"))
        with stdout.open("wb") as out, stderr.open("wb") as err:
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", BENCH / "stopwatch.py", figures, *command],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                env={**os.environ, **(env or {})},
                start_new_session=True,
            )
        try:
            sampled_peak = _watch(process, limit_seconds)
        finally:
            stopped = process.poll() is None
            if stopped:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        if stopped:
            return Timing(limit_seconds, sampled_peak, finished=False), ""
        if process.returncode != 0:
            words = " ".join(map(str, command))
            raise SystemExit(f"bench: {words} failed:\n{stderr.read_text(errors='replace')}")
        seconds, peak = figures.read_text().split()
        return Timing(float(seconds), max(int(peak), sampled_peak)), stdout.read_text()


def _watch(process: subprocess.Popen[bytes], limit_seconds: float) -> int:
    """Waits for the end or the limit. The kernel keeps no peak for a pool, so this samples one."""
    deadline = time.monotonic() + limit_seconds
    peak = 0
    while process.poll() is None and (left := deadline - time.monotonic()) > 0:
        try:
            process.wait(min(SAMPLE_SECONDS, left))
        except subprocess.TimeoutExpired:
            peak = max(peak, _resident_bytes_below(process.pid))
    return peak


def _resident_bytes_below(session_leader: int) -> int:
    pages = 0
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError):
            if pid != session_leader and os.getsid(pid) == session_leader:
                pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE")

"""Every log format, encoding, archive, verb and interface, beside its best peer or the bare read.

Growth is the time of the large input over that of a quarter of it: above 4, something grows faster
than its input.
"""

import argparse
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.data import DATA
from bench.log_width import checks, inputs
from bench.log_width.cases import IN, OUT, SECTIONS, Case
from bench.log_width.checks import Check
from bench.log_width.interfaces import compare_interfaces
from bench.logs.benchmark import install_log_peers, ratio
from bench.measure import Timing, measure
from bench.report import print_setting, print_table, say

HEADER = [
    "MB",
    "Tiny",
    "Peer, tiny",
    "Large",
    "Peer, large",
    "Read",
    "Speed-up",
    "Growth",
    "Peak MB",
]


class Race:
    def __init__(self, case: Case, scratch: Path) -> None:
        self.case = case
        self.output = scratch / f"out.{case.ending}"

    def time(
        self, command: Sequence[str], size: str, check: Check, runs: int, limit_seconds: float = 60
    ) -> Timing:
        path = inputs.path(self.case.input, size)
        self.output.unlink(missing_ok=True)
        return measure(
            [word.replace(IN, str(path)).replace(OUT, str(self.output)) for word in command],
            lambda printed: check(size, printed, self.output),
            runs=runs,
            budget_seconds=0.6,
            limit_seconds=limit_seconds,
        )

    def ours(self, size: str) -> Timing:
        return self.time(["finetooth", "logs", *self.case.arguments, IN], size, self.case.check, 3)

    def floor(self) -> Timing:
        command = ["sh", "-c", '"$@" >/dev/null', "sh", *self.case.floor]
        return self.time(command, "large", checks.nothing, 2)

    def best_peer(self) -> tuple[str, Timing]:
        """Each is stopped once it has clearly lost to one before it."""
        best = "", Timing(50, 0, finished=False)
        for name, command in self.case.peers.items():
            timing = self.time(command, "large", self.case.check, 2, 1.1 * best[1].seconds)
            if timing.finished and timing.seconds < best[1].seconds:
                best = name, timing
        return best

    def row(self, with_peers: bool) -> list[str]:
        say(self.case.name)
        for size in inputs.SIZES:
            # Not timed: whoever reads a file first may have to wait for the disk.
            inputs.path(self.case.input, size).read_bytes()
        tiny, quarter, large = map(self.ours, inputs.SIZES)
        name = peer_tiny = peer_large = speed_up = ""
        if with_peers and self.case.peers:
            name, peer = self.best_peer()
            peer_tiny = seconds(self.time(self.case.peers[name], "tiny", self.case.check, 1))
            peer_large, speed_up = seconds(peer), ratio(peer, large)
        megabytes = inputs.path(self.case.input, "large").stat().st_size / 1e6
        return [
            *[self.case.name, name, f"{megabytes:.0f}", seconds(tiny), peer_tiny, seconds(large)],
            *[peer_large, seconds(self.floor()), speed_up, ratio(large, quarter)],
            large.memory_text(),
        ]


def seconds(timing: Timing) -> str:
    return timing.time_text(digits=3)


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="./run bench log-width", description=__doc__)
    parser.add_argument(
        "--only",
        metavar="REGEX",
        default="",
        help=f"the cases or sections ({', '.join(SECTIONS)}, interfaces) whose names have a match",
    )
    parser.add_argument("--no-peers", action="store_true", help="time finetooth and the read alone")
    options = parser.parse_args(arguments)
    is_wanted = re.compile(options.only).search

    print_setting({} if options.no_peers else install_log_peers())
    DATA.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        scratch = Path(folder)
        for section, cases in SECTIONS.items():
            chosen = [case for case in cases if is_wanted(section) or is_wanted(case.name)]
            rows = [Race(case, scratch).row(not options.no_peers) for case in chosen]
            if rows:
                print_table([section, "Best peer", *HEADER], rows, labels=2)
        if is_wanted("interfaces"):
            compare_interfaces(scratch)

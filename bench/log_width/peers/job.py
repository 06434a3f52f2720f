"""What every peer is asked: `python -m bench.log_width.peers.with_X JOB SUBJECT PATH OUTPUT`.

A peer finds one field by its place, with no check of the line, and all fields by one regex. It
leaves times and levels as text. JSON goes to its own reader.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass

from bench.logs.peers.job import HEADER, Rows

# A field, as the pieces to take in turn: at which separator, and which one, counted from 1.
PLACES = {
    "lustre": [(":", 6)],
    "syslog": [("[", 1), (" ", 5)],
    "access": [(" ", 9)],
    "logfmt": [(" ", 3), ("=", 2)],
    "app": [(" ", 3)],
    "path": [(" ", 7)],
}
PATTERN = r"^\((?P<service>\w+)/(?P<pid>\d+)\) (?P<status>\d+) \| (?P<message>.*)"
EXTRACT = r"(?P<ms>\d+)ms"
# With the number of the group that is counted, or that must come out as integers.
REGEXES = {
    "lustre": (HEADER, 6),
    "syslog": (r"^(.{15}) ([^ ]+) ([^\[]+)\[(\d+)\]: (.*)", 4),
    "access": (
        r'^([^ ]+) - ([^ ]+) \[([^\]]+)\] "([A-Z]+) ([^ ]+) ([^"]+)" (\d+) (\d+) '
        r'"([^"]*)" "([^"]*)"',
        7,
    ),
    "logfmt": (
        r'^ts=([^ ]+) level=([^ ]+) service=([^ ]+) pid=(\d+) path=([^ ]+) status=(\d+) msg="(.*)"',
        6,
    ),
    "app": (r"^(.{23}) ([A-Z]+) \[worker-(\d+)\] ([^ ]+) - (.*)", 3),
    "pattern": (r"^\((\w+)/(\d+)\) (\d+) \| (.*)", 3),
    "extract": (r"(\d+)ms", 1),
}


@dataclass(frozen=True)
class Job:
    # A key of PLACES or REGEXES, or "json".
    subject: str
    path: str
    output: str

    @property
    def format(self) -> str:
        return self.output.rpartition(".")[2]


def run(**jobs: Callable[[Job], Rows]) -> None:
    name, *arguments = sys.argv[1:]
    print(json.dumps([list(row) for row in jobs[name](Job(*arguments))]))

"""Each verb through the command, Python and C++, which must all write the same bytes."""

import hashlib
import sys
from pathlib import Path

from bench.log_width import inputs
from bench.logs.answers import require
from bench.measure import Command, measure
from bench.report import print_table, say

# run_verb.cpp sets the same options.
OPTIONS: dict[str, dict[str, str]] = {
    "summary": {},
    "count": {"by": "level"},
    "words": {},
    "show": {"word": "refused"},
    "templates": {},
    "timeline": {"by": "level"},
    "parse": {},
}
FRONTS = ["Command", "Python", "C++"]


def commands(verb: str, path: Path, output: Path) -> list[Command]:
    flags = [f"--{name}={value}" for name, value in OPTIONS[verb].items()]
    call = f"logs.{verb}({str(path)!r}, output={str(output)!r}, **{OPTIONS[verb]})"
    return [
        ["finetooth", "logs", verb, path, *flags, "-o", output],
        [sys.executable, "-c", f"from finetooth import logs; {call}"],
        ["log_width_run_verb", verb, path, output],
    ]


def times(job: str, size: str, scratch: Path) -> list[str]:
    path = inputs.path("app", size)
    output = scratch / ("rows.parquet" if job == "parse" else "rows.jsonl")
    digests = set()

    def is_as_before(_printed: str) -> None:
        digests.add(hashlib.sha1(output.read_bytes()).digest())
        require(len(digests) == 1, f"{job} differs between interfaces")

    def seconds(command: Command) -> str:
        output.unlink(missing_ok=True)
        return f"{measure(command, is_as_before, runs=3, budget_seconds=0.5).seconds:.3f}"

    if job == "text_file":
        command = commands("words", path, output)[0]
        return [seconds(command), "", seconds(["log_width_run_verb", job, path, output])]
    return [seconds(command) for command in commands(job, path, output)]


def compare_interfaces(scratch: Path) -> None:
    rows = []
    for job in [*OPTIONS, "text_file"]:
        say(f"interfaces: {job}")
        label = "words, as `text_file` and lambdas" if job == "text_file" else job
        rows.append([label, *times(job, "tiny", scratch), *times(job, "large", scratch)])
    header = [f"{front}, {size}" for size in ["tiny", "large"] for front in FRONTS]
    print_table(["interfaces", *header], rows)

"""`finetooth logs` against Polars, DuckDB, chDB, ripgrep and Drain3."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from bench.data import DATA
from bench.logs import inputs
from bench.logs.answers import answers_for, check, require
from bench.logs.inputs import INPUTS
from bench.measure import Command, Timing, measure
from bench.peer_environment import PEER_PYTHON, install_peers
from bench.report import print_setting, print_table, say

PEERS = {"Polars": "polars", "DuckDB": "duckdb", "chDB": "chdb"}
JOBS = ["words", "count", "parse", "header"]
PATTERNS = [["Change mfd"], ["evicting client|LBUG"], [r"rc = -\d+"], ["assertion", "-i"]]
# A peer is stopped once it has taken this many times as long as finetooth, or the fastest so far.
PATIENCE = 6
PATIENCE_BESIDE_A_PEER = 1.2


def logs(*args: str | Path) -> Command:
    return ["finetooth", "logs", *args]


def ratio(peer: Timing, ours: Timing) -> str:
    return f"{'' if peer.finished else '> '}{peer.seconds / ours.seconds:.1f}x"


def race(job: str, name: str, output: Path) -> list[str]:
    source = INPUTS[name]
    path = source.path()
    flags: dict[str, list[str | Path]] = {
        "words": ["--format", "json"],
        "count": ["--by", "service" if source.format == "json" else "pid", "--format", "json"],
    }
    is_right = partial(check, job, name, output=output)
    verb = [job, *flags[job]] if job in flags else ["parse", "-o", output]
    ours = measure(logs(*verb, path), is_right, budget_seconds=3)
    peers: dict[str, Timing] = {}
    # The one that is usually fastest goes first, so that the others can be stopped sooner.
    for module in ["chdb", "polars", "duckdb"]:
        say(f"{job}, {source.label}: {module}")
        output.unlink(missing_ok=True)
        command = [
            str(PEER_PYTHON),
            "-m",
            f"bench.logs.peers.with_{module}",
            job,
            source.format,
            path,
        ]
        best = min((each.seconds for each in peers.values()), default=60)
        limit = max(PATIENCE * ours.seconds, PATIENCE_BESIDE_A_PEER * best)
        peers[module] = measure(
            [*command, output],
            is_right,
            runs=3,
            budget_seconds=2 if peers else 6,
            limit_seconds=limit,
        )
    fastest = min(peers.values(), key=lambda each: each.seconds)
    times = [peers[module].time_text() for module in PEERS.values()]
    return [job, source.label, ours.time_text(), *times, ratio(fastest, ours), ours.memory_text()]


def against_engines(jobs: Sequence[str], names: Sequence[str], scratch: Path) -> None:
    print(f"The dump has {answers_for('dump')['distinct']:,} distinct words.\n")
    rows = [
        race(job, name, scratch / "out.parquet")
        for job in jobs
        for name in names
        if job != "header" or name == "dump"
    ]
    print_table(["Job", "Input", "finetooth", *PEERS, "Speed-up", "Peak MB"], rows, labels=2)


def against_ripgrep(tenfold: Path) -> None:
    rows = []
    for label, path in [("500 MB", inputs.dump()), ("5 GB", tenfold)]:
        for pattern in PATTERNS:
            counts: list[int] = []
            ripgrep: Command = ["rg", "--no-config", "--count", *pattern, path]
            ours = logs("count", path, "--grep", *pattern, "--format", "json")
            # Not timed: the first reader of a new file pays for mapping its pages.
            subprocess.run(ripgrep, check=True, capture_output=True)
            peer = measure(ripgrep, partial(note_count, counts), budget_seconds=1)
            timing = measure(ours, partial(note_count, counts), budget_seconds=1)
            require(counts[0] == counts[1], f"the matches of {pattern}")
            shown = " ".join(pattern).replace("|", "\\|")
            rows.append([f"`{shown}`", label, f"{timing.seconds:.3f}", f"{peer.seconds:.3f}"])
    print_table(["`count --grep`", "Input", "finetooth", "ripgrep"], rows, labels=2)


def note_count(counts: list[int], printed: str) -> None:
    value = json.loads(printed)
    counts.append(value if isinstance(value, int) else value[0]["matched"])


def against_drain() -> None:
    path = inputs.dump()
    largest = path.read_bytes().count(b"Change mfd")

    def finds_the_storm(printed: str) -> None:
        sizes = [row if isinstance(row, int) else row["count"] for row in json.loads(printed)]
        require(sum(sizes) == answers_for("dump")["lines"], "the lines of all templates")
        require(isinstance(json.loads(printed)[0], int) or largest in sizes, "the mfd template")

    ours = measure(logs("templates", path, "--top", "0", "--format", "json"), finds_the_storm)
    rows = []
    for way in ["bare", "masked"]:
        say(f"templates: Drain3, {way}")
        command: Command = [PEER_PYTHON, "-m", "bench.logs.peers.with_drain", path, way]
        drain = measure(command, finds_the_storm, runs=1, limit_seconds=30)
        rows.append([f"Drain3 {way}", ours.time_text(), drain.time_text(), ratio(drain, ours)])
    print_table(["`templates`, 500 MB dump", "finetooth", "Drain3", "Speed-up"], rows)


def counts_every_line(times: int, printed: str) -> None:
    rows = json.loads(printed)
    right = answers_for("dump")
    if "word" in rows[0]:
        require(rows[0]["count"] == times * right["words"][0][1], "the top word")
    else:
        counted = rows[:1] if "section" in rows[0] else rows
        require(sum(row["count"] for row in counted) == times * right["lines"], "the lines")


def scaling(tenfold: Path) -> None:
    rows = []
    for verb in [["words"], ["count", "--by", "pid"], ["templates", "--top", "0"], ["summary"]]:
        once, ten = (
            measure(
                logs(*verb, path, "--format", "json"),
                partial(counts_every_line, times),
                budget_seconds=2,
            )
            for times, path in [(1, inputs.dump()), (10, tenfold)]
        )
        rows.append(
            [
                f"`{' '.join(verb)}`",
                once.time_text(),
                ten.time_text(),
                ratio(ten, once),
                ten.memory_text(),
            ]
        )
    print_table(["Ten times the input", "500 MB", "5 GB", "Ratio", "Peak MB"], rows)


def within_a_memory_limit(scratch: Path) -> None:
    output = scratch / "words.csv"

    def has_every_word(_printed: str) -> None:
        # In order, and so all different; as many as there are; and each with its own count.
        rows, last = 0, (-2, "")
        with output.open() as lines:
            next(lines)
            for line in lines:
                word, count = line.split(",")
                number, here = int(word[1:-1], 16), (-int(count), word)
                if (
                    here <= last
                    or -here[0] != 1 + (number % 1000 == 0)
                    or number >= inputs.DISTINCT_WORDS
                ):
                    require(False, line)
                rows, last = rows + 1, here
        require(rows == inputs.DISTINCT_WORDS, "the number of words")

    command = logs("words", inputs.distinct_words(), "--top", "0", "-o", output)
    timing = measure([*command, "--memory-limit", "256M"], has_every_word, runs=1)
    row = [f"{inputs.DISTINCT_WORDS:,} distinct words, all written", timing.time_text()]
    print_table(
        ["`words --memory-limit 256M`", "Seconds", "Peak MB"], [[*row, timing.memory_text()]]
    )


def install_log_peers() -> dict[str, str]:
    versions = install_peers(Path(__file__).with_name("requirements.txt"))
    versions["ripgrep"] = subprocess.check_output(["rg", "--version"], text=True).split()[1]
    return versions


def main(arguments: Sequence[str]) -> None:
    parts = [*JOBS, "grep", "templates", "scaling", "memory"]
    parser = argparse.ArgumentParser(prog="./run bench logs", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    options = parser.parse_args(arguments)

    print_setting(install_log_peers())
    for name in options.inputs:
        answers_for(name)
        INPUTS[name].path()
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        scratch, tenfold = Path(folder), Path(folder, "tenfold.log")
        if jobs := [job for job in JOBS if job in options.only]:
            against_engines(jobs, options.inputs, scratch)
        if {"grep", "scaling"} & set(options.only):
            inputs.write_tenfold(tenfold)
            # Writing it back to the disk would otherwise take CPU from what is timed.
            subprocess.run(["sync", tenfold], check=True)
        others: dict[str, Callable[[], None]] = {
            "grep": partial(against_ripgrep, tenfold),
            "templates": against_drain,
            "scaling": partial(scaling, tenfold),
            "memory": partial(within_a_memory_limit, scratch),
        }
        for part, run in others.items():
            if part in options.only:
                run()

"""The command line of `./run bench cluster`."""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from bench import BENCH
from bench.audit.shapes import Shape
from bench.cluster.model import print_model
from bench.logs.inputs import dump
from bench.measure import Command, run_once
from bench.report import print_setting, print_table, say
from tests.support.dask_cluster import running_dask

WORKERS = 2
SHAPE = Shape("cluster", "zstd", 4_000, 50_000, codec="zstd")
PARTS = ("audit", "words", "model")


def best_in_turns(commands: Mapping[str, Command], turns: int) -> dict[str, tuple[float, str]]:
    """The least seconds of each, and what it printed."""
    best: dict[str, tuple[float, str]] = {}
    for _ in range(turns):
        for name, command in commands.items():
            timing, output = run_once(command)
            say(f"{name}: {timing.time_text()} s")
            best[name] = min(best.get(name, (timing.seconds, output)), (timing.seconds, output))
    return best


def time_audit(address: str) -> float:
    """Returns the seconds on this machine's threads."""
    audit: Command = ["finetooth", "audit", SHAPE.folder(), "--format", "csv"]
    commands = {
        "threads": [*audit, "--threads", str(WORKERS)],
        "workers": [*audit, "--cluster", address],
    }
    SHAPE.warm_page_cache()
    (here, report), (there, their_report) = best_in_turns(commands, 5).values()
    if their_report != report or report.count("\n") != SHAPE.files + 1:
        raise SystemExit("bench: the cluster's report differs")
    print_table(
        ["Audit of", "Two threads", "Two workers", "Ratio"],
        [[SHAPE.label(), f"{here:.2f}", f"{there:.2f}", f"{there / here:.2f}x"]],
    )
    return here


def time_words(address: str) -> None:
    words: Command = ["finetooth", "logs", "words", dump(), "--format", "json"]
    timings = best_in_turns({"finetooth": [*words, "--cluster", address]}, 3)
    bag = [sys.executable, "-m", "bench.cluster.with_bag"]
    ways = {"frequencies": "dask.bag, `frequencies`", "counters": "dask.bag, a `Counter` a block"}
    timings |= best_in_turns({name: [*bag, way, address, dump()] for way, name in ways.items()}, 1)

    ours, answer = timings["finetooth"]
    counts = {row["word"]: row["count"] for row in json.loads(answer)}
    for name, (_, output) in timings.items():
        theirs = {row["word"]: row["count"] for row in json.loads(output)}
        # Words that tie for the last place may differ.
        if sorted(theirs.values()) != sorted(counts.values()) or any(
            counts.get(word, min(counts.values())) != count for word, count in theirs.items()
        ):
            raise SystemExit(f"bench: {name} has other words")
    print_table(
        ["Top words of the 500 MB dump", "Seconds", "Against finetooth"],
        [[name, f"{each:.2f}", f"{each / ours:.1f}x"] for name, (each, _) in timings.items()],
    )


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="./run bench cluster")
    parser.add_argument("--skip", nargs="+", choices=PARTS, default=[])
    parts = set(PARTS) - set(parser.parse_args(arguments).skip)
    print_setting({"distributed": version("distributed")})
    variables = {"PYTHONPATH": os.pathsep.join([str(BENCH.parent), *sys.path])}
    with (
        tempfile.TemporaryDirectory() as folder,
        running_dask(Path(folder), WORKERS, variables) as cluster,
    ):
        if "words" in parts:
            time_words(cluster.address)
        if "audit" in parts:
            seconds = time_audit(cluster.address)
            size = sum(path.stat().st_size for path in SHAPE.folder().rglob("*.parquet"))
            if "model" in parts:
                print_model(SHAPE, cluster, size / seconds / WORKERS)

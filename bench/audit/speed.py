"""Times one job on one data set, with finetooth and with each peer."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

import pyarrow.parquet as pq

from bench import BUILD
from bench.audit import answers, jobs
from bench.audit.peers.job import Row
from bench.audit.shapes import SPEED_SHAPES, Shape
from bench.measure import Command, Timing, measure, run_once
from bench.peer_environment import PEER_PYTHON
from bench.report import print_table, say


@dataclass(frozen=True)
class Peer:
    name: str
    # Which of its ways proved the fastest on data of such a shape.
    way: Callable[[Shape], str]

    def command(self, shape: Shape, job: str, location: str) -> Command:
        schema = pq.read_schema(next(shape.folder().rglob("*.parquet")))
        # Thousands of columns are too many for a command line.
        columns = BUILD / "bench-columns" / f"{shape.name}-{job}.json"
        columns.parent.mkdir(exist_ok=True)
        columns.write_text(json.dumps(jobs.columns_of(job, schema)))
        module = f"bench.audit.peers.with_{self.name.lower()}"
        return [PEER_PYTHON, "-m", module, self.way(shape), location, columns]


def per_file_from(rows: int) -> Callable[[Shape], str]:
    return lambda shape: "per-file" if shape.rows_per_file >= rows else "grouped"


def pyarrow_way(shape: Shape) -> str:
    if shape.files == 1:
        return "columns"
    return "threads" if shape.rows_per_file >= 1_000_000 else "processes"


# The likely winner comes first, because it sets the time limit of the others.
PEERS = [
    Peer("Polars", per_file_from(2_000)),
    Peer("chDB", per_file_from(100_000)),
    Peer("DuckDB", per_file_from(10_000)),
    Peer("pyarrow", pyarrow_way),
]
# A peer is stopped once it has taken this many times as long as the fastest peer so far.
HOPELESS = 2
LEAST_LIMIT_SECONDS = 1


@dataclass(frozen=True)
class Result:
    label: str
    job: str
    ours: Timing
    peers: dict[str, Timing]
    # The part of the job that no reader can avoid.
    floor: Timing

    @property
    def ratio(self) -> float:
        return min(timing.seconds for timing in self.peers.values()) / self.ours.seconds

    @property
    def over_floor(self) -> float:
        return self.ours.seconds / self.floor.seconds


def time_finetooth(
    shape: Shape,
    location: str,
    options: Sequence[str],
    runs: int = 5,
    env: Mapping[str, str] | None = None,
) -> tuple[Timing, dict[str, Row]]:
    rows: dict[str, Row] = {}

    def keep(output: str) -> None:
        rows.update(answers.rows_by_file(output))
        answers.check_complete(rows, shape)

    command = ["finetooth", "audit", location, *options, "--format", "jsonl", "--fail-on", "never"]
    return measure(command, keep, runs=runs, env=env), rows


def time_floor(shape: Shape, job: str) -> Timing:
    """Only reading and decompressing the pages, as finetooth does it and on as many threads."""

    def check(output: str) -> None:
        if int(output) != shape.files * shape.rows_per_file:
            raise SystemExit(f"bench: the floor read {output.strip()} rows of {shape.label()}")

    return measure(["audit_floor", shape.folder(), *jobs.columns_read(job)], check)


def warm_up(peers: Sequence[Peer]) -> None:
    """A first run reads a peer's libraries from disk, and could be stopped for that alone."""
    shape = SPEED_SHAPES[0].sample()
    for peer in peers:
        run_once(peer.command(shape, "narrow", str(shape.folder())))


def time_case(
    shape: Shape,
    job: str,
    peers: Sequence[Peer],
    budget_seconds: float = 3,
) -> Result:
    location = str(shape.folder())
    ours, rows = time_finetooth(shape, location, jobs.OPTIONS[job])
    say(f"{shape.name}, {job}: finetooth {ours.time_text()}")
    timings: dict[str, Timing] = {}
    for peer in peers:
        fastest = min((timing.seconds for timing in timings.values()), default=120)
        timings[peer.name] = measure(
            peer.command(shape, job, location),
            partial(answers.check_agreement, rows, peer.name),
            budget_seconds=budget_seconds,
            limit_seconds=max(HOPELESS * fastest, LEAST_LIMIT_SECONDS),
        )
        say(f"{shape.name}, {job}: {peer.name} {timings[peer.name].time_text()}")
    return Result(shape.label(), job, ours, timings, time_floor(shape, job))


def print_times(results: Sequence[Result], digits: int = 2, floor: str = "Floor") -> None:
    """A peer that cannot do a case has an empty cell there."""
    peers = [peer.name for peer in PEERS if any(peer.name in each.peers for each in results)]

    def cells(result: Result) -> list[str]:
        timings = [result.ours, result.floor, *map(result.peers.get, peers)]
        return [
            result.label,
            result.job,
            *(timing.time_text(digits) if timing else "" for timing in timings),
            f"{result.ratio:.1f}x" if result.peers else "",
            f"{result.over_floor:.2f}x",
        ]

    print("Seconds, best of up to five runs (`>`: stopped there).\n")
    header = ["Data", "Job", "finetooth", floor, *peers, "Against the fastest", "Over the floor"]
    print_table(header, map(cells, results), labels=2)
    if ratios := [each.ratio for each in results if each.peers]:
        mean, least = geometric_mean(ratios), min(ratios)
        print(f"Against the fastest: geometric mean {mean:.1f}x, least {least:.1f}x.")
    ratios = [each.over_floor for each in results]
    print(
        f"Over the floor: geometric mean {geometric_mean(ratios):.2f}x, most {max(ratios):.2f}x.\n"
    )


def print_memory(results: Sequence[Result]) -> None:
    rows = [
        [each.label, each.job, *map(Timing.memory_text, [each.ours, *each.peers.values()])]
        for each in results
    ]
    print("Peak memory in MB.\n")
    print_table(["Data", "Job", "finetooth", *results[0].peers], rows, labels=2)

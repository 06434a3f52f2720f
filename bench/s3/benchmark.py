"""The command line of `./run bench s3`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import BENCH
from bench.audit import answers, jobs, speed
from bench.audit.options import parse_options
from bench.audit.shapes import SPEED_SHAPES, Shape
from bench.data import generated
from bench.measure import Timing, measure
from bench.peer_environment import install_peers
from bench.report import print_setting, say
from bench.s3.fetch import time_fetch
from bench.s3.peers import install_duckdb, settings_for
from tests.support.minio import Minio, aws_variables, running_minio
from tests.support.proxy import Proxy

DELAY_SECONDS = 0.03
BUCKET = "events"
# Fewer files than on disk, as the store shares the processors with what is being timed.
FILES = {"shards": 500, "tiny": 2_000, "large": 2}
SHAPES = {
    shape.name: replace(shape, name=f"s3-{shape.name}-{FILES[shape.name]}", files=FILES[shape.name])
    for shape in SPEED_SHAPES
    if shape.name in FILES
}
PEERS = [peer.name for peer in speed.PEERS]
# A peer is stopped once it has taken this many times as long as the fastest peer so far.
HOPELESS = 1.5
LEAST_LIMIT_SECONDS = 2


def upload(shape: Shape, store_folder: Path) -> None:
    with running_minio(store_folder) as minio:
        minio.client.create_bucket(Bucket=BUCKET)
        minio.put_folder(BUCKET, shape.folder())


def time_case(
    shape: Shape, job: str, peers: Sequence[str], minio: Minio, env: Mapping[str, str]
) -> speed.Result:
    location = f"s3://{BUCKET}"
    ours, rows = speed.time_finetooth(shape, location, jobs.OPTIONS[job], env=env)
    fetch = time_fetch(minio, BUCKET, shape.folder(), jobs.columns_read(job) or None, env)
    say(f"{shape.name}, {job}: finetooth {ours.time_text()}, curl {fetch.time_text()}")
    timings: dict[str, Timing] = {}
    for setting in settings_for(shape, job):
        if setting.peer not in peers:
            continue
        fastest = min((timing.seconds for timing in timings.values()), default=60)
        timings[setting.peer] = measure(
            setting.command(shape, job, location),
            partial(answers.check_agreement, rows, setting.peer),
            limit_seconds=max(HOPELESS * fastest, LEAST_LIMIT_SECONDS),
            env={**env, **setting.variables()},
        )
        say(f"{shape.name}, {job}: {setting.peer} {timings[setting.peer].time_text()}")
    return speed.Result(shape.label(), job, ours, timings, fetch)


def main(arguments: list[str]) -> None:
    options = parse_options("s3", list(SHAPES), arguments)
    peers = [name for name in PEERS if name.lower() in options.peer]
    versions = install_peers(BENCH / "audit" / "requirements.txt") if peers else {}
    if "DuckDB" in peers:
        versions["duckdb"] = install_duckdb()

    cases = []
    for name in options.case:
        shape = SHAPES[name].sample() if options.sample else SHAPES[name]
        store_folder = generated(f"minio-{shape.name}", partial(upload, shape))
        with running_minio(store_folder) as minio, Proxy(minio.port, DELAY_SECONDS) as proxy:
            env = aws_variables(proxy.port)
            # A store that has just started is slower, which would count against whoever is first.
            time_fetch(minio, BUCKET, shape.folder(), None, env)
            cases += [time_case(shape, job, peers, minio, env) for job in options.job]

    print(f"## Audit on S3, with {DELAY_SECONDS * 1000:.0f} ms added to each request\n")
    print_setting({name: versions[name.lower()] for name in peers})
    speed.print_times(cases, floor="Only fetching")

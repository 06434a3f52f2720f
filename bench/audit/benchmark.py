"""The command line of `./run bench audit`."""

from pathlib import Path

from bench.audit import memory, speed
from bench.audit.options import parse_options
from bench.audit.shapes import ALL_DISTINCT_SHAPES, MANY_FILES, SPEED_SHAPES, Shape
from bench.peer_environment import install_peers
from bench.report import print_setting
from bench.s3 import benchmark as s3

MEMORY_SHAPES = [MANY_FILES, *ALL_DISTINCT_SHAPES]
CASES = [shape.name for shape in SPEED_SHAPES + MEMORY_SHAPES] + ["s3"]


def main(arguments: list[str]) -> None:
    options = parse_options("audit", CASES, arguments)

    def chosen(shapes: list[Shape]) -> list[Shape]:
        named = [shape for shape in shapes if shape.name in options.case]
        return [shape.sample() if options.sample else shape for shape in named]

    speed_shapes = chosen(SPEED_SHAPES)
    peers = [peer for peer in speed.PEERS if peer.name.lower() in options.peer]
    versions = {}
    if any(peers or shape.rewritten_by for shape in speed_shapes):
        versions = install_peers(Path(__file__).with_name("requirements.txt"))
        speed.warm_up(peers)

    results = []
    for shape in speed_shapes:
        shape.warm_page_cache()
        results += [speed.time_case(shape, job, peers) for job in options.job]
    memory_rows = []
    for shape in chosen(MEMORY_SHAPES):
        shape.warm_page_cache()
        memory_rows.append(memory.measure_memory(shape))

    print("## Audit\n")
    print_setting({peer.name: versions[peer.name.lower()] for peer in peers if speed_shapes})
    if results:
        speed.print_times(results)
        speed.print_memory(results)
    if memory_rows:
        memory.print_results(memory_rows)
    if "s3" in options.case:
        chosen_peers = ["--peer", *options.peer] if options.peer else ["--alone"]
        s3.main(["--job", *options.job, *chosen_peers, *(["--sample"] if options.sample else [])])

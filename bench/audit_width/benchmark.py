"""The command line of `./run bench audit-width`."""

import argparse

from bench import BENCH
from bench.audit import speed
from bench.audit.options import add_peer_options
from bench.audit_width import growth, inputs, interfaces, outputs
from bench.peer_environment import install_peers
from bench.report import print_setting

CASES = [*inputs.SHAPES, "outputs", "interfaces", "growth"]
SIZES = ["large", "tiny"]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="./run bench audit-width")
    parser.add_argument("--case", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--size", nargs="+", choices=SIZES, default=SIZES)
    add_peer_options(parser)
    options = parser.parse_args(arguments)

    names = [name for name in inputs.SHAPES if name in options.case]
    peers = [peer for peer in speed.PEERS if names and peer.name.lower() in options.peer]
    versions = install_peers(BENCH / "audit" / "requirements.txt") if peers else {}
    speed.warm_up(peers)

    print("## Audit, across its width\n")
    print_setting({peer.name: versions[peer.name.lower()] for peer in peers})
    for size in options.size if names else []:
        print(f"### Types, encodings and shapes: {size} inputs\n")
        speed.print_times([inputs.time_input(name, size, peers) for name in names], digits=3)
    if "outputs" in options.case:
        print("### Outputs\n")
        for size in options.size:
            outputs.print_outputs(size)
    if "interfaces" in options.case:
        print("### Interfaces\n")
        interfaces.print_interfaces(options.size)
    if "growth" in options.case:
        print("### Growth\n")
        growth.print_growth()

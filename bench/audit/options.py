"""The options that the audit benchmarks share."""

import argparse

from bench.audit import jobs, speed


def add_peer_options(parser: argparse.ArgumentParser) -> None:
    peers = [peer.name.lower() for peer in speed.PEERS]
    parser.add_argument("--peer", nargs="+", choices=peers, default=peers)
    parser.add_argument("--alone", dest="peer", action="store_const", const=[], help="time no peer")


def parse_options(name: str, cases: list[str], arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=f"./run bench {name}")
    parser.add_argument("--case", nargs="+", choices=cases, default=cases)
    parser.add_argument("--job", nargs="+", choices=jobs.OPTIONS, default=list(jobs.OPTIONS))
    add_peer_options(parser)
    parser.add_argument(
        "--sample", action="store_true", help="tiny data: checks answers, but times little"
    )
    return parser.parse_args(arguments)

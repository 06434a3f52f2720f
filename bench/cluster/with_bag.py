"""The top words of a log with dask.bag: `python -m bench.cluster.with_bag WAY ADDRESS PATH`."""

import heapq
import json
import re
import sys
from collections import Counter
from collections.abc import Iterable

import dask.bag
from distributed import Client

TOP = 20
# Finds what splitting at \W+ and dropping short pieces does, in one step.
WORD = re.compile(r"\w{3,}")


def words_in(line: str) -> list[str]:
    return WORD.findall(line.lower())


def count_words(lines: Iterable[str]) -> Counter[str]:
    return Counter(words_in("".join(lines)))


def top_of(counters: Iterable[Counter[str]]) -> list[tuple[str, int]]:
    total: Counter[str] = Counter()
    for counter in counters:
        total.update(counter)
    return heapq.nlargest(TOP, total.items(), key=lambda each: each[1])


def main(way: str, address: str, path: str) -> None:
    # The workers need the functions under their module's name, and not __main__'s.
    from bench.cluster import with_bag

    with Client(address):
        lines = dask.bag.read_text(path, blocksize="16MiB")
        if way == "frequencies":
            top = lines.map(with_bag.words_in).flatten().frequencies().topk(TOP, key=1)
        else:
            top = lines.reduction(with_bag.count_words, with_bag.top_of, split_every=False)
        print(json.dumps([{"word": word, "count": count} for word, count in top.compute()]))


if __name__ == "__main__":
    main(*sys.argv[1:])

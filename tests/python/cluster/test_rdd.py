import os
import signal
from collections import Counter
from operator import add

import pytest

from finetooth import SparkContext

# Every case of one machine runs again, with this module's `sc`.
from ..rdd.test_methods import folder, test_gives_what_plain_python_does  # noqa: F401


@pytest.fixture(scope="module")
def sc(shared_cluster):
    shared_cluster.wait_for_workers()
    with SparkContext(cluster=shared_cluster.address) as context:
        yield context


def test_what_a_killed_worker_held_is_computed_again(sc, dask, data):
    text = "".join(path.read_text() for path in (data / "words").iterdir())
    words = sc.textFile(data / "words", 8).flatMap(lambda line: line.split())
    counts = words.map(lambda word: (word, 1)).reduceByKey(add, 6).sortByKey().cache()
    assert counts.count() == len(set(text.split()))

    with dask.client() as client:
        holder = max(held := client.has_what(), key=lambda worker: len(held[worker]))
        os.kill(client.run(os.getpid)[holder], signal.SIGKILL)
    assert counts.collect() == sorted(Counter(text.split()).items())

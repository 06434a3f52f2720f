"""The RDD pipelines, the same for every engine: rdd_jobs.py ENGINE RUNS NAME=PATH...

Prints each one's seconds and answer as JSON. Starting the context and its workers is not timed.
"""

import json
import os
import re
import statistics
import sys
import time
from collections.abc import Callable
from operator import add
from typing import Any

REQUEST = re.compile(r'^(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d{3}) (\d+|-)')


def notebook(sc: Any, path: str) -> object:
    """Every cell of examples/lustre_notebook.ipynb."""
    parlog = sc.textFile(path, 18)
    answers = [parlog.take(5)]
    words = parlog.map(lambda line: re.split(r"\W+", line.lower().strip()))
    answers.append(words.take(2))
    mfds = words.filter(lambda x: "mfd" and "change" in x)
    answers += [mfds.take(2), mfds.count(), mfds.count() / float(parlog.count())]
    flatwords = parlog.flatMap(lambda line: re.split(r"\W+", line.lower().strip()))
    longwords = flatwords.filter(lambda x: len(x) > 2)
    answers.append(longwords.take(10))
    longcount = longwords.map(lambda word: (word, 1)).reduceByKey(lambda a, b: a + b)
    # Which ten come first, and the order of equal counts, is each engine's own.
    answers.append(len(longcount.take(10)))
    top = longcount.map(lambda x: (x[1], x[0])).sortByKey(False).take(20)
    return [*answers, [count for count, _ in top], sorted(x for x in top if x[0] > top[-1][0])]


def status_codes(sc: Any, path: str) -> object:
    pairs = sc.textFile(path).map(lambda line: (line.split(" ")[8], 1))
    return sorted(pairs.reduceByKey(add).collect())


def bytes_per_host(sc: Any, path: str) -> object:
    fields = sc.textFile(path).map(lambda line: line.split()).filter(lambda f: f[9] != "-")
    totals = fields.map(lambda f: (f[0], int(f[9]))).reduceByKey(lambda a, b: a + b)
    return totals.takeOrdered(10, key=lambda pair: (-pair[1], pair[0]))


def errors_per_hour(sc: Any, path: str) -> object:
    errors = sc.textFile(path).filter(lambda line: int(line.split('"')[2].split()[0]) >= 500)
    hours = errors.map(lambda line: (line.split("[")[1][:14], 1))
    return hours.reduceByKey(add).sortByKey().collect()


def missing_pages(sc: Any, path: str) -> object:
    matches = sc.textFile(path).map(REQUEST.match).filter(lambda m: m and m.group(5) == "404")
    return sorted(matches.map(lambda m: m.group(4)).countByValue().items())


def distinct_clients(sc: Any, path: str) -> object:
    addresses = sc.textFile(path).flatMap(lambda line: re.findall(r"-([\d.]+)@o2ib", line))
    return sorted(addresses.distinct().collect())


JOBS: dict[str, Callable[[Any, str], object]] = {
    job.__name__: job
    for job in (
        notebook,
        status_codes,
        bytes_per_host,
        errors_per_hour,
        missing_pages,
        distinct_clients,
    )
}


def start(engine: str) -> Any:
    if engine != "pyspark":
        import finetooth

        return finetooth.SparkContext(native=engine == "native")
    import pyspark

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
    }
    conf = pyspark.SparkConf().setAll(list(settings.items()))
    return pyspark.SparkContext("local[*]", conf=conf)


def main() -> None:
    engine, runs, *cases = sys.argv[1:]
    results = {}
    with start(engine) as sc:
        warm_up = sc.textFile(__file__, 4).flatMap(str.split).map(lambda word: (word, 1))
        warm_up.reduceByKey(add).sortByKey().collect()
        for name, path in (case.split("=", 1) for case in cases):
            seconds = []
            for _ in range(int(runs)):
                began = time.perf_counter()
                answer = JOBS[name](sc, path)
                seconds.append(time.perf_counter() - began)
            results[name] = {"seconds": statistics.median(seconds), "answer": answer}
    print(json.dumps(results))


if __name__ == "__main__":
    main()

"""Workers, memory, temporary files and errors."""

import gzip
import os
import pickle
import threading
from operator import add
from pathlib import Path

import pytest
from support.command import wait_until

from finetooth import SparkConf, SparkContext, WorkerCrashed

from ..scripts import run_script, start_script


def files_open_in(folder):
    links = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
    return [link for link in links if link.startswith(f"{folder}/")]


def test_conf():
    conf = SparkConf().setMaster("local[1]").setAppName("mine").set("spark.default.parallelism", 5)
    with SparkContext(conf=conf) as sc:
        assert SparkContext.getOrCreate() is sc
        assert (sc.master, sc.appName, sc.defaultParallelism) == ("local[1]", "mine", 5)
        assert sc.parallelize([(1, 1)], 2).groupByKey().getNumPartitions() == 5
    with pytest.raises(RuntimeError, match="has been stopped"):
        sc.range(3).count()
    with pytest.raises(ValueError, match="'yarn' is not supported"):
        SparkContext("yarn")


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_functions_run_in_several_other_processes(native):
    processes = set(native.range(8, numSlices=8).map(lambda _: os.getpid()).collect())
    assert len(processes) == 2 and os.getpid() not in processes


def test_shuffles_beyond_the_memory_limit_give_the_same_results(native, text_file, tmp_path):
    count = 400_000
    path = text_file(f"{number * 7919 % (count // 2):040}" for number in range(count))

    def results(sc):
        counts = sc.textFile(path, 1).map(lambda line: (line, 1)).reduceByKey(add)
        ordered = sc.textFile(path, 1).sortBy(lambda line: -int(line), numPartitions=2).map(int)
        return counts.map(lambda pair: (int(pair[0]), pair[1])).collect(), ordered.collect()

    with SparkContext(memory_limit=64 << 20, temp_dir=tmp_path) as small:
        counts, ordered = results(small)
    assert sorted(counts) == [(number, 2) for number in range(count // 2)]
    assert ordered == [number // 2 for number in reversed(range(count))]
    assert (counts, ordered) == results(native)


def test_temporary_files_have_no_name_and_end_with_their_rdd_or_context(tmp_path):
    with SparkContext("local", temp_dir=tmp_path) as sc:
        kept, dropped = sc.range(9).distinct(), sc.range(9).cache()
        assert kept.count() == dropped.count() == 9
        assert len(files_open_in(tmp_path)) == 2 and not list(tmp_path.iterdir())
        dropped.unpersist()
        assert len(files_open_in(tmp_path)) == 1
    assert files_open_in(tmp_path) == []


def test_shuffles_and_caches_run_their_input_once(native, tmp_path):
    def noted(number):
        with (tmp_path / "calls").open("a") as calls:
            calls.write("x")
        return number

    for rdd in (native.range(4).map(noted).cache(), native.range(4).map(noted).sortBy(abs)):
        assert rdd.collect() == rdd.take(9) == [0, 1, 2, 3]
    assert (tmp_path / "calls").read_text() == "x" * 8


def test_take_stops_reading(sc, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"line\n" * 2_000_000)[:-20])
    lines = sc.textFile(tmp_path / "a.gz")
    assert lines.map(str.upper).take(2) == ["LINE"] * 2
    with pytest.raises(OSError, match=r"a\.gz: "):
        lines.count()


def test_text_on_s3(bucket, monkeypatch):
    bucket.put({"logs/a.log": b"one\ntwo\n" * 50, "logs/b.gz": gzip.compress(b"one\r\n")})
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    with SparkContext("local") as sc:
        lines = sc.textFile(f"{bucket.url}/logs".replace("s3:", "s3a:"), 4)
        assert lines.countByValue() == {"one": 51, "two": 50}
        url = f"{bucket.url}/logs/b.gz"
        assert sc.wholeTextFiles(url).collect() == [(url, "one\r\n")]


def test_errors_name_their_cause_and_leave_the_context_usable(sc, tmp_path):
    lock, numbers = threading.Lock(), sc.parallelize([1, 2, 3], 2)
    failures = [
        (ZeroDivisionError, "by zero", numbers.map(lambda n: n // (n - 2)).collect),
        (RuntimeError, "StopIteration", numbers.map(lambda _: next(iter(()))).collect),
        (TypeError, "unhashable type: 'list'", numbers.keyBy(lambda n: [n]).groupByKey().count),
        (TypeError, "cannot unpack", numbers.groupByKey().count),
        (TypeError, "'<' not supported", sc.parallelize([1, "a"]).sortBy(lambda n: n).collect),
        (pickle.PicklingError, "cannot be pickled", numbers.map(lambda _: lock.locked()).count),
        (pickle.PicklingError, "an RDD cannot be used", numbers.map(lambda _: numbers).count),
        (WorkerCrashed, "died", numbers.map(os._exit).count),
        (Exception, "absent.log", sc.textFile(tmp_path / "absent.log").count),
        (ValueError, "hdfs:// is not supported", lambda: sc.textFile("hdfs://logs")),
        (ValueError, "number of partitions", lambda: numbers.repartition(0)),
        (FileExistsError, "already exists", lambda: numbers.saveAsTextFile(tmp_path)),
        (TypeError, "has no len", lambda: numbers.map(len).saveAsTextFile(tmp_path / "out")),
    ]
    for kind, message, action in failures:
        with pytest.raises(kind, match=message):
            action()
    assert numbers.sum() == 6 and not list(tmp_path.iterdir())


def test_items_keep_their_types(sc):
    loop = [1]
    loop.append(loop)
    items = [True, 1.0, -0.0, 2**64, "\ud800", b"", {"a": [()]}, [[None]], float("nan"), loop]
    assert repr(sc.parallelize(items).repartition(1).collect()) == repr(items)


def test_ctrl_c_interrupts(tmp_path):
    source = """
        import pathlib, time, finetooth
        sc = finetooth.SparkContext()
        try:
            sc.range(2).foreach(lambda _: (pathlib.Path("started").touch(), time.sleep(600)))
        except KeyboardInterrupt:
            print(sc.range(5).sum())
    """
    script = start_script(tmp_path, source)
    wait_until((tmp_path / "started").exists)
    os.killpg(script.pid, 2)
    assert script.communicate(timeout=60) == ("10\n", "")


def test_a_function_may_use_a_lazy_import(tmp_path):
    source = """
        lazy import json
        lazy from re import split
        from finetooth import SparkContext

        with SparkContext("local[1]") as sc:
            words = sc.parallelize(["a b"]).flatMap(lambda line: split(" ", line))
            print(words.collect(), words.map(lambda word: json.dumps(word)).collect())
            print(words.explain())
    """
    results, explanation = run_script(tmp_path, source).split("\n", 1)
    assert results == """['a', 'b'] ['"a"', '"b"']"""
    assert "native" in explanation
    assert "uses" not in explanation

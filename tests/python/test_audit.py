import os
import shutil

import pytest
from delta.tables import Table, remove
from support.command import finetooth as command
from support.shards import shard, write_files

import finetooth

from .keywords import assert_every_option_is_a_keyword
from .scripts import run_script


def test_importing_loads_nothing_and_every_name_loads_on_use(tmp_path):
    source = """
        import sys, finetooth
        print([name for name in sys.modules if name.startswith("finetooth")])
        finetooth.list_files(".")
        print(sorted({"loky", "pandas", "pyarrow", "tqdm"} & set(sys.modules)))
        from finetooth import *
        print("finetooth", finetooth.__version__)
    """
    version = command("--version").stdout.splitlines()[0]
    assert run_script(tmp_path, source).splitlines() == ["['finetooth']", "[]", version]


def test_list_files_gives_sorted_paths_that_open(tmp_path):
    latin = os.fsdecode(b"caf\xe9.parquet")
    write_files(tmp_path, ["b/2.parquet", "a.parquet", "a.pq", "x.log", "_SUCCESS", latin])

    def names(*arguments, **keywords):
        paths = finetooth.list_files(*arguments, **keywords)
        assert all(map(os.path.isfile, paths))
        return [os.path.relpath(path, tmp_path) for path in paths]

    assert names(tmp_path) == ["a.parquet", "a.pq", "b/2.parquet", latin, "x.log"]
    assert names(tmp_path, suffix=".parquet") == ["a.parquet", "b/2.parquet", latin]
    assert names([tmp_path / "b", f"{tmp_path}/a.*"], (".pq", ".log")) == ["a.pq"]
    assert names(tmp_path, exclude="*.p*") == ["x.log"]
    assert finetooth.audit(finetooth.list_files(tmp_path, ".parquet"))["status"] == ["ok"] * 3
    with pytest.raises(FileNotFoundError, match=r"found 5 files, but none that ends in \.csv"):
        finetooth.list_files(tmp_path, ".csv")


def test_list_files_gives_a_delta_tables_live_files(tmp_path):
    table = Table(tmp_path)
    table.commit(0, table.add("old.parquet"))
    table.commit(1, remove("old.parquet"), table.add("new.parquet"))
    assert finetooth.list_files(tmp_path) == [f"{tmp_path}/new.parquet"]
    assert len(finetooth.list_files(tmp_path, all_files=True)) == 2


def test_every_option_is_a_keyword(events):
    assert_every_option_is_a_keyword(finetooth.audit, "audit", path=events, printing=["list-bad"])


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({}, []),
        ({"show_values": True}, ["--show-values"]),
        ({"distinct": ["user_id"], "sum": "revenue"}, ["--distinct=user_id", "--sum=revenue"]),
        ({"long": True, "columns": iter(["ts", "revenue"])}, ["--long", "--columns=ts,revenue"]),
        ({"by": "date", "ignore": ["null_spike"]}, ["--by=date", "--ignore=null_spike"]),
        ({"exclude": "*-1.*", "threads": 1, "memory_limit": "1.5 GiB"}, ["--exclude=*-1.*"]),
    ],
)
def test_files_are_the_commands_byte_for_byte(events, tmp_path, keywords, options):
    endings = ["csv", "json", "jsonl", "parquet", "html"]
    outputs = [f"--output=command.{ending}" for ending in endings]
    command(
        "audit", events, *options, *outputs, "--findings=found.csv", cwd=tmp_path, status=(0, 1)
    )
    report = finetooth.audit(events, output=tmp_path / "direct.csv", **keywords)
    for ending in endings:
        report.write(path := tmp_path / f"python.{ending}")
        assert path.read_bytes() == path.with_stem("command").read_bytes()
    report.findings.write(tmp_path / "findings.csv")
    assert (tmp_path / "findings.csv").read_bytes() == (tmp_path / "found.csv").read_bytes()
    assert (tmp_path / "direct.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()


def test_a_damaged_file_is_a_finding(tmp_path):
    write_files(tmp_path, {"good.parquet": shard(), "half.parquet": shard()[:100]})
    report = finetooth.audit(tmp_path)
    assert report["status"] == ["ok", "unreadable"]
    assert report.findings["kind"] == ["unreadable"]
    assert (report.counts.files, report.counts.rows, report.counts.unreadable) == (2, 3, 1)
    assert (report.failed, report.gaps) == (True, [])
    assert report.bad_files == [f"{tmp_path}/half.parquet"]
    assert not finetooth.audit(tmp_path, fail_on="never").failed
    assert not finetooth.audit(tmp_path, focus="good*").failed
    report.findings.write(known := tmp_path / "known.csv")
    assert not finetooth.audit(tmp_path, baseline=known).failed
    assert "1 unreadable" in repr(report)


def test_an_incomplete_scan_warns(tmp_path):
    write_files(tmp_path, ["here.parquet"])
    (tmp_path / "list").write_text(f"{tmp_path}/here.parquet\n{tmp_path}/gone.parquet\n")
    with pytest.warns(finetooth.IncompleteScanWarning, match=r"gone\.parquet: vanished") as caught:
        report = finetooth.audit(files_from=tmp_path / "list")
    assert caught[0].filename == __file__
    assert report["status"] == ["unscanned", "ok"]


def test_a_dry_run_only_counts(tmp_path):
    write_files(tmp_path, ["a.parquet", "b.parquet"])
    report = finetooth.audit(tmp_path, dry_run=True)
    assert (len(report), report.counts.bytes) == (0, 2 * len(shard()))
    assert repr(report).startswith("Would read 2 files")
    assert report.to_pandas().empty
    with pytest.raises(ValueError, match="dry run"):
        report.write(tmp_path / "report.csv")


def test_a_report_never_replaces_an_input_and_later_audits_skip_it(tmp_path):
    write_files(tmp_path, ["a.parquet", "b.parquet"])
    for _ in range(2):
        report = finetooth.audit(tmp_path)
        assert len(report) == 2
        report.write(tmp_path / "report.parquet")
    with pytest.raises(ValueError, match="one of the inputs"):
        report.write(tmp_path / "a.parquet")
    assert (tmp_path / "a.parquet").read_bytes() == shard()


def test_a_report_outlives_its_files(tmp_path):
    write_files(tmp_path / "data", ["a.parquet"])
    totals = finetooth.audit(tmp_path / "data").totals
    shutil.rmtree(tmp_path / "data")
    assert totals["sum"] == [3]


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"paths": "/no/such/folder"}, FileNotFoundError, "/no/such/folder"),
        ({"paths": []}, ValueError, "no PATH"),
        ({"paths": [1]}, TypeError, "paths must be a string or a path, not int"),
        ({"paths": "a\0b"}, ValueError, "NUL"),
        ({"distinct": "userid"}, ValueError, "did you mean user_id"),
        ({"distincts": "user_id"}, TypeError, "did you mean distinct"),
        ({"fail_on": "errors"}, ValueError, "fail_on must be one of error, warning, never"),
        ({"threads": -1}, ValueError, "threads must be at least 1"),
        ({"threads": 1.5}, TypeError, "threads must be a whole number"),
        ({"memory_limit": "plenty"}, ValueError, "memory_limit must be a size"),
        ({"long": "no"}, TypeError, "long must be True or False"),
        ({"output": "report.xlsx"}, ValueError, "cannot tell the format"),
        ({"cache": ""}, ValueError, "cache must not be an empty string"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(events, keywords, kind, message):
    with pytest.raises(kind, match=message):
        finetooth.audit(**{"paths": events} | keywords)


def test_shards_merge_into_the_report_of_a_single_run(events, tmp_path):
    first = finetooth.audit(events, shard=(0, 2), cache=tmp_path / "0")
    assert len(first) == 0
    assert "Share 0/2 is finished" in repr(first)
    with pytest.raises(ValueError, match="share 1 of 2 is missing"):
        finetooth.merge(tmp_path)
    second = finetooth.audit(events, shard="1/2", cache=tmp_path / "1")
    merged, single = (
        finetooth.merge(tmp_path, sum="revenue"),
        finetooth.audit(events, sum="revenue"),
    )
    assert first.counts.files + second.counts.files == len(single)
    assert merged.to_arrow() == single.to_arrow()
    assert merged.findings.to_arrow() == single.findings.to_arrow()

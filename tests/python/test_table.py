import datetime as dt
import pickle
import re
from decimal import Decimal
from html.parser import HTMLParser

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import finetooth

BIG = 2**62 + 1
MARKUP = "<img src=x onerror=alert(1)> $a$ &amp;"
VALUES = {
    "big": BIG,
    "real": 0.1,
    "flag": True,
    "text": "né",
    "raw": b"\x00\xff",
    "price": Decimal("12.30"),
    "day": dt.date(2025, 3, 1),
    "clock": dt.time(1, 2, 3, 4),
    "local": dt.datetime(2025, 3, 1, 1, 2, 3, 4),
    "utc": dt.datetime(2025, 3, 1, tzinfo=dt.UTC),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Its first row has each of VALUES as a maximum, and its second has no metrics."""
    folder = tmp_path_factory.mktemp("types")
    pq.write_table(pa.Table.from_pylist([VALUES] * 4), folder / "a.parquet")
    (folder / "b.parquet").touch()
    return finetooth.audit(folder)


def maxima(row):
    return {name: row[f"{name}.max"] for name in VALUES}


def test_rows_hold_pythons_own_values(report):
    first, second = report
    assert maxima(first) == VALUES
    assert list(map(type, maxima(first).values())) == list(map(type, VALUES.values()))
    assert first["big.sum"] == 4 * BIG
    assert maxima(second) == dict.fromkeys(VALUES)
    assert list(first) == report.columns
    assert (report[0], report[-1], report[1:], len(report)) == (first, second, [second], 2)
    assert report["rows"] == [4, None]
    with pytest.raises(IndexError):
        report[2]
    with pytest.raises(KeyError, match="row"):
        report["row"]
    with pytest.raises(TypeError, match="one column's name"):
        report[["file", "rows"]]


@pytest.mark.parametrize("name", ["a.parquet", "日本語.parquet"])
def test_a_path_that_is_cut_to_fit_keeps_its_end(name, tmp_path, monkeypatch):
    pq.write_table(pa.table({"id": [1]}), tmp_path / name)
    monkeypatch.setenv("COLUMNS", "60")
    assert re.search(rf"^….*/{name} +ok ", repr(finetooth.audit(tmp_path)), re.MULTILINE)


def test_pyarrow_and_polars_read_the_same_values(report):
    rows = report.to_pylist()
    assert pa.table(report).to_pylist() == report.to_arrow().to_pylist() == rows
    assert pl.DataFrame(report).to_dicts() == report.to_polars().to_dicts() == rows


def test_duckdb_queries_it_by_name_more_than_once(report):
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    for _ in range(2):
        rows = database.sql('SELECT status, "big.max", "big.sum" FROM report').fetchall()
        assert rows == [("ok", BIG, 4 * BIG), ("unreadable", None, None)]


def test_pandas(report):
    frame = report.to_pandas()
    assert maxima(frame.iloc[0]) == VALUES | {"day": pd.Timestamp("2025-03-01")}
    assert frame["big.max"].isna().tolist() == [False, True]
    for frame in (pd.DataFrame(report), pd.DataFrame.from_arrow(report)):
        assert list(frame.columns) == report.columns
        assert frame["status"].tolist() == ["ok", "unreadable"]


def test_an_empty_table_keeps_its_columns(tmp_path):
    pq.write_table(pa.table({"id": [1]}), tmp_path / "a.parquet")
    findings = finetooth.audit(tmp_path).findings
    assert findings.to_pandas().shape == (0, len(findings.columns))
    assert "kind" in findings.to_polars().columns


def test_a_time_beyond_pythons_range_stays_exact(tmp_path):
    in_wrong_unit = pa.array([1_740_000_000_000_000], pa.timestamp("ms"))
    pq.write_table(pa.table({"ts": in_wrong_unit}), tmp_path / "a.parquet")
    report = finetooth.audit(tmp_path)
    assert "57108-" in report[0]["ts.max"]
    assert report.to_pandas()["ts.max"][0].year == 57108


def test_an_arrow_table_outlives_the_report(tmp_path):
    pq.write_table(pa.table({"id": [1]}), tmp_path / "a.parquet")
    reader = pa.RecordBatchReader.from_stream(finetooth.audit(tmp_path))
    assert reader.read_all()["id.max"].to_pylist() == [1]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "html"])
def test_a_pickled_report_writes_the_same_files(report, ending, tmp_path):
    report.to_arrow()
    copy = pickle.loads(pickle.dumps(report))
    for name in ("findings", "totals", None):
        paths = [tmp_path / f"{each}.{ending}" for each in "ab"]
        for table, path in zip((report, copy), paths, strict=True):
            (getattr(table, name) if name else table).write(path)
        assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_pickled_report_keeps_its_values_and_spares_its_inputs(report):
    copy = pickle.loads(pickle.dumps(report))
    assert maxima(copy[0]) == VALUES
    assert copy.to_arrow() == report.to_arrow()
    assert copy._repr_html_() == report._repr_html_()
    assert (copy.counts.files, copy.counts.unreadable, copy.failed) == (2, 1, True)
    with pytest.raises(ValueError, match="it is one of the inputs"):
        copy.write(copy[0]["file"])


def test_workers_return_tables(project):
    def scan(day):
        events, dump = (
            project / f"examples/events/date={day}",
            project / "examples/lustre_debug.out",
        )
        return (
            finetooth.audit(events),
            finetooth.logs.parse(dump),
            finetooth.audit(events, dry_run=True),
        )

    days = ["2025-03-01", "2025-03-27"]
    for day, tables in zip(days, finetooth.remote_parallel_map(scan, days), strict=True):
        assert list(map(list, tables)) == list(map(list, scan(day)))


def test_text_stays_text_in_a_notebook(tmp_path):
    pq.write_table(pa.table({MARKUP: [MARKUP]}), tmp_path / "a.parquet")
    (tmp_path / f"{MARKUP}.parquet").touch()
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(finetooth.audit(tmp_path)._repr_html_())
    assert tags == {"div", "pre", "table", "thead", "tbody", "tr", "th", "td", "p"}
    assert {MARKUP, f"{MARKUP}.max", f"{tmp_path}/{MARKUP}.parquet"} <= set(texts)

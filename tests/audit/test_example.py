"""examples/events, which is the first thing that a new user audits."""

from collections import Counter

import pyarrow.parquet as pq
from support.audit import assert_exact
from support.command import json_rows

from examples import make_events


def test_the_planted_faults_show_in_the_report(events):
    rows = {
        row["file"].removeprefix(f"{events}/"): row for row in json_rows("audit", events, status=1)
    }
    assert rows.pop(make_events.TRUNCATED_FILE)["error"].startswith("truncated")
    for row in rows.values():
        assert_exact(row)

    def days(condition):
        return {row["partition"].removeprefix("date=") for row in rows.values() if condition(row)}

    assert days(lambda row: row["user_id.null_rate"] > 0.3) == {str(make_events.NULL_IDS_DAY)}
    assert days(lambda row: row["ts.max"] < "1971") == {str(make_events.BACKFILL_IN_SECONDS_DAY)}
    writers = Counter(row["writer"] for row in rows.values())
    assert writers[rows[make_events.STRAY_WRITER_FILE]["writer"]] == 1


def test_the_files_are_what_the_script_writes(events, tmp_path):
    make_events.write_events(tmp_path)

    def tables(folder):
        names = {str(path.relative_to(folder)) for path in folder.rglob("*.parquet")}
        readable = names - {make_events.TRUNCATED_FILE}
        return {name: pq.ParquetFile(folder / name).read() for name in readable}

    assert tables(tmp_path) == tables(events)
    assert sum(path.stat().st_size for path in events.rglob("*.parquet")) < 2_000_000

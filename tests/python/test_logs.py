import datetime as dt
import gzip
import re
from collections import Counter
from zoneinfo import ZoneInfo

import pytest
from support.command import finetooth as command

import finetooth
from finetooth import logs

from .keywords import assert_every_option_is_a_keyword

VERBS = ["count", "parse", "show", "summary", "templates", "timeline", "words"]
APP_LOG = """\
2025-03-01 10:00:00,000 INFO started worker 1
2025-03-01 10:00:01,000 ERROR lost worker 1
2025-03-01 10:00:03,000 INFO started worker 2
"""


@pytest.fixture
def app_log(tmp_path):
    (tmp_path / "app.log").write_text(APP_LOG)
    return tmp_path / "app.log"


def test_every_verb_is_a_function():
    listed = command("logs", "--help").stdout.partition("SUBCOMMANDS")[2]
    assert sorted(re.findall(r"^  (\w+)  ", listed, re.MULTILINE)) == VERBS


@pytest.mark.parametrize("verb", VERBS)
def test_every_option_is_a_keyword(app_log, verb):
    assert_every_option_is_a_keyword(
        getattr(logs, verb), "logs", verb, path=app_log, printing=["line-number"]
    )


@pytest.mark.parametrize(
    ("verb", "keywords", "options"),
    [
        ("count", {"by": ["function", "pid"], "word": "mfd"}, "--by function,pid --word mfd"),
        ("count", {"grep": "LBUG.", "ignore_case": True}, "--grep LBUG. -i"),
        ("words", {"top": 7, "min_length": 5}, "--top 7 --min-length 5"),
        ("show", {"word": "lbug", "context": 2, "after_context": 1}, "--word lbug -C 2 -A 1"),
        ("templates", {"top": 0, "split_size": "64k"}, "--top 0"),
        ("timeline", {"every": "10s", "by": "level"}, "--every 10s --by level"),
        ("parse", {"templates": True, "where": "level>=info"}, "--templates --where level>=info"),
        ("summary", {}, ""),
    ],
)
def test_files_are_the_commands_byte_for_byte(dump, tmp_path, verb, keywords, options):
    endings = ["csv", "jsonl"] + ["html"] * (verb in ("summary", "timeline"))
    outputs = [f"--output=command.{ending}" for ending in endings]
    command("logs", verb, dump, *options.split(), *outputs, cwd=tmp_path)
    table = getattr(logs, verb)(dump, **keywords)
    assert len(table) > 0
    assert table.to_arrow().to_pylist() == table.to_pylist()
    assert str(table)
    for ending in endings:
        table.write(path := tmp_path / f"python.{ending}")
        assert path.read_bytes() == path.with_stem("command").read_bytes()


def test_words_are_pythons(dump):
    counts = Counter(word for word in re.split(r"\W+", dump.read_text().lower()) if len(word) >= 3)
    table = logs.words(dump, top=0)
    assert dict(zip(table["word"], table["count"], strict=True)) == counts


def test_times_go_in_and_come_out_as_datetimes(app_log):
    start = dt.datetime(2025, 3, 1, 10, 0, 1, tzinfo=dt.UTC)
    in_paris = start.astimezone(dt.timezone(dt.timedelta(hours=1)))
    table = logs.parse(app_log, since=in_paris, until=dt.date(2025, 3, 2))
    assert table["time"] == [start, start + dt.timedelta(seconds=2)]
    assert table["level"] == ["error", "info"]
    assert (table.lines, table.matched, table.formats) == (3, 2, ["app"])


def test_parse_streams_to_an_output(app_log, tmp_path):
    table = logs.parse(app_log, output=tmp_path / "rows.jsonl")
    assert len((tmp_path / "rows.jsonl").read_text().splitlines()) == table.matched == 3
    with pytest.raises(ValueError, match="no rows were kept"):
        table.write(tmp_path / "rows.csv")


def test_a_damaged_archive_warns(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(APP_LOG.encode())[:-12])
    with pytest.warns(finetooth.IncompleteScanWarning, match=r"cut\.gz") as caught:
        assert logs.count(tmp_path / "cut.gz").gaps
    assert caught[0].filename == __file__


def test_mistakes_raise_ordinary_exceptions(app_log, tmp_path):
    with pytest.raises(TypeError, match="unexpected keyword argument 'by'"):
        logs.words(app_log, by="level")
    with pytest.raises(ValueError, match="level"):
        logs.count(app_log, by="levle")
    with pytest.raises(ValueError, match="no HTML page"):
        logs.words(app_log).write(tmp_path / "words.html")
    source = app_log.rename(tmp_path / "app.jsonl")
    with pytest.raises(ValueError, match="one of the inputs"):
        logs.parse(source).write(source)


@pytest.mark.parametrize(
    "zone", [dt.UTC, dt.timezone(-dt.timedelta(hours=3, minutes=30)), ZoneInfo("Europe/Paris")]
)
def test_zones_and_durations_are_pythons_own(zone, tmp_path):
    (tmp_path / "app.log").write_text("2025-03-01 10:00:00 INFO a\n2025-03-01 10:00:01 INFO b\n")
    step = dt.timedelta(milliseconds=500)
    table = logs.timeline(tmp_path, every=step, timezone=zone)
    start = dt.datetime(2025, 3, 1, 10, tzinfo=zone)
    assert table["time"] == [start, start + step, start + 2 * step]

import collections
import csv
import io
import random
import re
import resource
import subprocess
from datetime import UTC, datetime

import pyarrow.parquet
import pytest
from support.command import finetooth
from support.terminal import shown_by

from logs.runs import SPLIT_SIZES, column, fields, rows

EVENTS = """\
time=2025-03-01T10:00:00Z level=info user=ann status=200 took=0.5 v=1.1
time=2025-03-01T10:00:01Z level=warn user=bob status=404 took=12 v=1.10
time=2025-03-01T10:00:01Z level=info user=ann status=200 took=3.25
time=2025-03-01T10:00:04Z level=error status=1000 took=100
not logfmt at all
"""


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--where", "user=ann"], [1, 3]),
        (["--where", "user != ann"], [2, 4, 5]),
        (["--where", "user="], [4, 5]),
        (["--where", "status>=404"], [2, 4]),
        (["--where", "took<3.3", "--where", "took>0.5"], [3]),
        (["--where", "v=1.10"], [2]),
        (["--where", "level>=WARN"], [2, 4]),
        (["--where", "user~^b"], [2]),
        (["--where", "line_number>3"], [4, 5]),
        (["--since", "2025-03-01 10:00:01", "--until", "2025-03-01T10:00:04Z"], [2, 3]),
        (["--since", "2025-03-01 11:00:04", "--timezone", "Europe/Paris"], [4]),
        (["--until", "2025-03-02"], [1, 2, 3, 4]),
        (["--grep", "USER=(bob|cy)", "-i"], [2]),
        (["--grep", "v=1.1$", "--grep", "ann"], [1]),
        (["--grep", "0.5", "-F"], [1]),
        (["--grep", "nowhere"], []),
        # The parser of the command line has meanings of its own for brackets and braces.
        (["--grep", "[0-9]"], [1, 2, 3, 4]),
        (["--grep=[[:upper:]]"], [1, 2, 3, 4]),
        (["--grep", "[ann]", "-F"], []),
        (["--grep", "{}", "-F"], []),
    ],
)
def test_filters(write, flags, expected):
    path = write(EVENTS)
    assert column("line_number", "show", path, *flags) == expected
    counts = {"lines": 5, "matched": len(expected), "percent": 20.0 * len(expected)}
    assert rows("count", path, "--split-size", 50, *flags) == [counts]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["count", "--grep", "ab[c"], "--grep 'ab[c' is not a valid regex, from character 3"),
        (["count", "--grep", r"(a)\1"], "from character 4"),
        (["count", "--by", "usr"], "unknown field 'usr' (the format is logfmt); did you mean user"),
        (["count", "--where", "user"], "--where 'user' needs"),
        (["count", "--where", "level>loud"], "'loud' is not a level"),
        (["count", "--since", "yesterday"], "--since: 'yesterday' is not a time"),
        (["count", "--since", "2025-02-30"], "is not a time"),
        (["count", "--pattern", r"\d+"], "no named group"),
        (["count", "--log-format", "sislog"], "did you mean syslog"),
        (["count", "--timezone", "Mars/Base"], "unknown --timezone"),
        (["count", "--encoding", "klingon"], "unknown --encoding"),
        (["words", "--top", "-1"], "--top"),
        (["words", "-o", "words.html"], "only summary and timeline have a page"),
        (["timeline", "--every", "0s"], "is not a duration"),
        (["timeline", "--every", "1us", "--by", "status"], "raise --every"),
        (["show", "--sort", "time", "-C", "1"], "cannot go with --sort"),
    ],
)
def test_wrong_usage_says_where(write, tmp_path, args, message):
    assert message in finetooth("logs", *args, write(EVENTS), status=2, cwd=tmp_path).stderr


def test_no_pattern_takes_exponential_time(write):
    assert column("matched", "count", write("a" * 100_000 + "!\n"), "--grep", "^(a+)+$") == [0]


def test_count_by_puts_the_largest_first(write):
    path = write(EVENTS)
    assert [tuple(row.values()) for row in rows("count", path, "--by", "user,status")] == [
        ("ann", 200, 2, 40.0),
        (None, None, 1, 20.0),
        (None, 1000, 1, 20.0),
        ("bob", 404, 1, 20.0),
    ]
    assert column("v", "count", path, "--by", "v") == [None, "1.1", "1.10"]


def test_count_by_file_has_a_row_for_every_file(write, tmp_path):
    empty, without, with_one = write("", "a"), write("no\n", "b"), write("yes\n", "c")
    counts = rows("count", tmp_path, "--by", "file", "--grep", "yes")
    expected = [(str(with_one), 1), (str(empty), 0), (str(without), 0)]
    assert [fields(row, "file", "count") for row in counts] == expected


@pytest.mark.parametrize("split_size", [*SPLIT_SIZES, "40"])
@pytest.mark.parametrize("context", [[], ["-A", "2"], ["-B", "3"], ["-C", "7", "-A", "1"]])
def test_show_prints_what_grep_prints(write, context, split_size):
    generator = random.Random(1)
    paths = [
        write("".join(generator.choices(["hit\n", "miss\tx\n"], [1, 9], k=200)), name)
        for name in "ab"
    ]
    expected = subprocess.check_output(["grep", "-n", *context, "hit", *paths], text=True)
    flags = ["--grep", "hit", "-n", "--split-size", split_size, *context]
    assert finetooth("logs", "show", *paths, *flags).stdout == expected


def test_a_limit_counts_matches_and_keeps_their_context(write):
    path = write("a\nhit\nb\nhit\nc\nd\nhit\n")
    assert column("line", "show", path, "--grep", "hit", "--limit", 2, "-A", 1) == [
        "hit",
        "b",
        "hit",
        "c",
    ]


def test_sort_by_time_interleaves_files_and_keeps_traces_together(write, tmp_path):
    write("2025-03-01 10:00:01 ERROR b\n  trace\n2025-03-01 10:00:03 INFO d\n", "one")
    write("2025-03-01 10:00:00 INFO a\n2025-03-01 10:00:02 INFO c\n", "two")
    shown = rows("show", tmp_path, "--sort", "time", "--split-size", 9)
    expected = [("a", 1), ("b", 1), ("  trace", 2), ("c", 2), ("d", 3)]
    assert [fields(row, "message", "line_number") for row in shown] == expected
    assert column("message", "show", tmp_path, "--sort", "time", "--limit", 2) == ["a", "b"]


def test_timeline_includes_empty_buckets(write):
    path = write(EVENTS)
    assert column("count", "timeline", path, "--every", "1s") == [1, 2, 0, 0, 1]
    by_user = rows("timeline", path, "--every", "2s", "--by", "user", "--where", "user~.")
    assert [tuple(row.values()) for row in by_user] == [
        ("2025-03-01T10:00:00Z", "ann", 2),
        ("2025-03-01T10:00:00Z", "bob", 1),
    ]
    assert "left out 1 line with no time" in finetooth("logs", "timeline", path).stderr


def test_a_timeline_squeezed_by_a_straggler_says_where_to_look(dump):
    assert "--since '2025-03-01 14:30:00'" in finetooth("logs", "timeline", dump).stdout


def test_a_screen_has_the_largest_bursts_and_a_pipe_all(write):
    lines = {10: 100, 20: 200, 30: 900}
    path = write("".join(f"2025-03-01 10:00:{n:02} INFO up\n" * lines.get(n, 2) for n in range(60)))
    starts = re.compile(r"Burst 10:00:(\d+)").findall
    assert starts(finetooth("logs", "summary", path).stdout) == ["10", "20", "30"]
    assert starts(shown_by("logs", "summary", path)) == ["20", "30"]


@pytest.mark.parametrize("span", [0.003, 2, 700, 90_000, 40_000_000])
def test_the_chosen_buckets_fit_a_screen_and_hold_the_right_lines(write, span):
    generator = random.Random(2)
    times = [int((1.7e9 + generator.random() * span) * 1e6) for _ in range(500)]
    path = write("".join(f'{{"ts":{time}}}\n' for time in times))
    buckets = rows("timeline", path, "--split-size", 300)
    assert 10 <= len(buckets) <= 40
    epoch = datetime.fromtimestamp(0, UTC)
    starts = [
        (datetime.fromisoformat(row["time"]) - epoch) // datetime.resolution for row in buckets
    ]
    expected = collections.Counter((time - starts[0]) // (starts[1] - starts[0]) for time in times)
    assert [row["count"] for row in buckets] == [expected[i] for i in range(len(buckets))]
    assert sum(row["count"] for row in buckets) == len(times)


def test_parse_writes_the_same_rows_in_every_format(write, dump, tmp_path):
    other = write('{"ok":true,"took":0.5}\n{"ok":false,"msg":"=1+1"}\n{}\n' * 11)
    inputs = [dump, other, "--split-size", "50K"]
    finetooth("logs", "parse", *inputs, "-o", tmp_path / "a.parquet", "-o", tmp_path / "a.csv")
    table = pyarrow.parquet.read_table(tmp_path / "a.parquet", page_checksum_verification=True)
    expected = rows("parse", *inputs)
    for row in expected:
        row["time"] = row["time"] and datetime.fromisoformat(row["time"])
    assert table.to_pylist() == expected
    assert str(table.schema.field("time").type) == "timestamp[us, tz=UTC]"
    from_csv = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [row["message"] for row in from_csv] == [
        re.sub("^=", "'=", row["message"]) for row in expected
    ]


def test_an_output_never_replaces_an_input(write):
    path = write('{"a":1}\n', "log.jsonl")
    assert "one of the inputs" in finetooth("logs", "parse", path, "-o", path, status=2).stderr
    assert path.read_text() == '{"a":1}\n'


@pytest.mark.parametrize("verb", ["summary", "words", "show", "templates", "timeline", "parse"])
@pytest.mark.threads
def test_the_same_bytes_on_any_threads_and_splits(dump, tmp_path, verb):
    def written(threads, split_size, ending):
        path = tmp_path / f"out.{ending}"
        finetooth("logs", verb, dump, "--threads", threads, "--split-size", split_size, "-o", path)
        return path.read_bytes()

    assert written(1, "16M", "csv") == written(5, 999, "csv")
    assert written(1, 9999, "parquet") == written(5, 9999, "parquet")


@pytest.mark.parametrize("output", ["rows.parquet", "rows.csv"])
def test_a_full_disk_is_named_and_leaves_no_output(project, tmp_path, output):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    arguments = ["logs", "parse", project / "examples/lustre_debug.out", "-o", output]
    done = finetooth(*arguments, cwd=tmp_path, preexec_fn=leave_little_room, status=2)
    assert done.stderr == f"finetooth: cannot write {output}: File too large\n"
    assert list(tmp_path.iterdir()) == []

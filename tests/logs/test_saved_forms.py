"""A log as people really save it gives the same fields as a clean one."""

import json
import random

import pytest
from support.command import finetooth

from logs.runs import SPLIT_SIZES, column, fields, parsed, rows

LOGS = {
    "lustre": "00000004:00020000:1.0:1740839405.000000:0:7:0:(a.c:1:f()) échec de l'écriture",
    "syslog": "<11>Mar  1 14:30:05 mds1 sshd[42]: échec de l'écriture",
    "access": '192.0.2.1 - échec [01/Mar/2025:14:30:05 +0000] "GET /é HTTP/1.1" 503 26 "-" "M 4"',
    "logfmt": 'ts=2025-03-01T14:30:05Z level=error durée=7 msg="échec de l\'écriture"',
    "json": '{"ts": "2025-03-01T14:30:05Z", "level": "error", "msg": "échec"}',
    "app": "2025-03-01 14:30:05,000 ERROR [main] a.b - échec de l'écriture",
    "pattern": "error @ 1740839405 échec de l'écriture",
}
PATTERN = ["--pattern", r"^(?P<level>\S+) @ (?P<time>\d+) (?P<message>.*)"]


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines()).encode()


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "joined with cat": each_line(lambda line: "\ufeff" + line),
    "padded with NULs": each_line(lambda line: f"\0\0{line}\0"),
    "coloured lines": each_line(lambda line: f"\x1b[1;38;5;196m{line}\x1b(B\x1b[m"),
    "coloured by grep": each_line(lambda line: line.replace("échec", "\x1b[31m\x1b[Kéchec\x1b[m")),
    "no-break spaces": each_line(lambda line: line.replace(" ", "\xa0")),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", LOGS)
def test_a_saved_form_gives_the_clean_fields(write, name, form):
    if (name, form) == ("json", "coloured by grep"):
        pytest.skip("what stands within a JSON string is data")
    text = f"{LOGS[name]}\n    at a.b(C.java)\n" * 2
    flags = ["--year", 2025, *(PATTERN if name == "pattern" else [])]
    clean = rows("parse", write(text, "journal d'été.log"), *flags)
    assert {fields(row, "time", "level") for row in clean} == {("2025-03-01T14:30:05Z", "error")}
    saved = write(FORMS[form](text), "journal d'été.log")
    for split_size in SPLIT_SIZES:
        assert rows("parse", saved, *flags, "--split-size", split_size) == clean


def test_a_coloured_line_is_shown_whole_and_found_by_its_words():
    line = "2025-03-01 14:30:05 \x1b[31mERROR\x1b[0m full"
    [row] = rows("show", "-", "--word", "error", input=line)
    assert fields(row, "line", "level", "message") == (line, "error", "full")


def test_json_strings_keep_their_no_break_spaces():
    assert parsed('{"msg": "1\xa0000"}')[0]["message"] == "1\xa0000"


def test_a_verb_that_needs_no_fields_names_no_format(dump):
    assert "read as" not in finetooth("logs", "words", dump).stdout
    assert "read as lustre" in finetooth("logs", "words", dump, "--where", "pid=1").stdout


@pytest.mark.parametrize(
    "time",
    [
        "01.03.2025 14:30:05",
        "2025.03.01 14:30:05",
        "2025-03-01 15:30:05 CET",
        "2025-03-01 06:30:05 PST",
        "2025-03-01 16:30:05 +0200 CEST",
        "2025-03-01 16:30:05 GMT+2",
        "Sat Mar  1 23:30:05 JST 2025",
        "Mar 1, 2025 2:30:05\u202fPM",
        "2025-03-01 2:30:05 pm",
    ],
)
def test_times_of_other_countries(time):
    for line in (f"{time} INFO up", json.dumps({"time": time, "level": "INFO ", "msg": "up"})):
        [row] = parsed(line)
        assert fields(row, "time", "level", "message") == ("2025-03-01T14:30:05Z", "info", "up")


def test_the_machines_zone_and_locale_count_only_when_asked_for(dump):
    abroad = {"TZ": "Asia/Tokyo", "LC_ALL": "tr_TR.UTF-8"}
    assert rows("summary", dump, env=abroad) == rows("summary", dump)
    line = "2025-03-01 23:30:05 INFO up"
    assert column("time", "parse", "-", input=line, env=abroad) == ["2025-03-01T23:30:05Z"]
    local = column("time", "parse", "-", "--timezone", "local", input=line, env=abroad)
    assert local == ["2025-03-01T14:30:05Z"]


@pytest.mark.parametrize(
    "start",
    ["192.0.2.1, 198.51.100.7 - ann", "example.org:443 192.0.2.1 - ann", "192.0.2.1 id ann"],
)
def test_access_logs_of_proxies_and_virtual_hosts(start):
    [row] = parsed(f'{start} [01/Mar/2025:14:30:05 +0000] "GET / HTTP/1.1" 200 5')
    assert fields(row, "client", "user", "status") == ("192.0.2.1", "ann", 200)


def test_one_odd_json_value_costs_no_other_field():
    [row] = parsed(r'{"loss": NaN, "cut": "a\ud83d", "dir": "C:\Users", "level": "warn", "n": 1},')
    assert fields(row, "loss", "cut", "dir") == ("NaN", r"a\ud83d", r"C:\Users")
    assert fields(row, "level", "n") == ("warning", 1)


@pytest.mark.parametrize(
    "line",
    [
        '{"a":1',
        '{"a":}',
        '{"a":1,}',
        '{"a" 1}',
        "{a:1}",
        '{"a":1}x',
        '{"a":[1}',
        '{"a":"b}',
        '{,"a":1}',
    ],
)
def test_broken_json_is_kept_unparsed(line):
    assert [fields(row, "a", "message") for row in parsed(f'{{"a":0,"msg":"x"}}\n{line}')] == [
        (0, "x"),
        (None, line),
    ]


def test_json_fields_are_those_that_python_reads():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices('a\\"{}[],: é😀\n', k=chance.randrange(70)))

    events = [
        {
            "s": text(),
            'q"é': {"x": {"n": chance.randrange(-9, 9)}, "e": {}},
            "l": [text(), {"k": 1}],
        }
        | {"f": chance.random() * 10.0 ** chance.randrange(-30, 30), "b": chance.random() < 0.5}
        for _ in range(300)
    ]
    lines = (
        json.dumps(
            event, ensure_ascii=i % 2 == 0, separators=[(",", ":"), (" , ", " : ")][i % 3 == 0]
        )
        for i, event in enumerate(events)
    )
    for row, event in zip(parsed("\n".join(lines)), events, strict=True):
        assert fields(row, "s", "f", "b") == (event["s"], event["f"], event["b"])
        assert (row['q"é.x.n'], json.loads(row["l"])) == (event['q"é']["x"]["n"], event["l"])

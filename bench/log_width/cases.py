"""What is timed: a command of finetooth's on an input, its rivals, and the check of them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bench.log_width import checks
from bench.log_width.checks import Check
from bench.log_width.inputs import ARCHIVES, LONG_LINES, SIZES
from bench.log_width.peers.job import EXTRACT, PATTERN
from bench.peer_environment import PEER_PYTHON

# These stand for the paths of the input and the output, also within an argument.
IN, OUT = "<input>", "<output>"
JSON = ["--format", "json"]
PEERS = "bench.log_width.peers"
Rivals = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Case:
    name: str
    input: str
    # After `finetooth logs`, and before the input.
    arguments: Sequence[str]
    check: Check
    peers: Rivals = field(default_factory=dict)
    # Reads the input, and does nothing with it.
    floor: Sequence[str] = ("cat", IN)
    ending: str = "parquet"


def engines(job: str, subject: str, *left_out: str) -> Rivals:
    return {
        name: [str(PEER_PYTHON), "-m", f"{PEERS}.with_{name.lower()}", job, subject, IN, OUT]
        for name in ["Polars", "chDB", "DuckDB"]
        if name not in left_out
    }


def ripgrep(*flags: str) -> Rivals:
    return {"ripgrep": ["rg", "--no-config", *flags, IN]}


def count(name: str, source: str, by: str, check: Check, subject: str, *flags: str) -> Case:
    arguments = ["count", "--by", by, *flags, *JSON]
    return Case(f"count {name}", source, arguments, check, engines("count", subject))


def parse(name: str, source: str, check: Check, *flags: str) -> Case:
    arguments = ["parse", *flags, "-o", OUT]
    return Case(f"parse {name}", source, arguments, check, engines("parse", name))


def words(source: str, letters: str, *left_out: str) -> Case:
    peers = engines("words", letters, *left_out)
    return Case(f"words {source}", source, ["words", *JSON], checks.words(source), peers)


def grep(source: str, regex: str, ours: Sequence[str] = (), theirs: Sequence[str] = ()) -> Case:
    arguments = ["count", "--grep", regex, *ours, *JSON]
    peers = ripgrep("--count", regex, *theirs)
    return Case(f"grep {source}", source, arguments, checks.matched(checks.errors), peers)


def archive(name: str) -> Case:
    floor = [ARCHIVES[name][0], "-dc"]
    pipe = {f"{floor[0]} and ripgrep": ["sh", "-c", f"{' '.join(floor)} <'{IN}' | rg -c refused"]}
    arguments = ["count", "--grep", "refused", *JSON]
    check = checks.matched(checks.errors)
    return Case(
        f"grep {name}", name, arguments, check, pipe, ["sh", "-c", f"{' '.join(floor)} <'{IN}'"]
    )


def output_format(ending: str, *left_out: str) -> Case:
    peers = engines("parse", "json", *left_out)
    arguments = ["parse", "-o", OUT]
    return Case(f"parse to {ending}", "json", arguments, checks.rows("pid"), peers, ending=ending)


service, level = checks.groups("service"), checks.groups("level")
status, pid = checks.rows("status"), checks.rows("pid")
lustre_rows = checks.rows("lustre", "pid")
worker = ["--extract", r"worker-(?P<pid>\d+)"]

SECTIONS = {
    "formats": [
        Case(
            "count plain",
            "plain",
            ["count", *JSON],
            checks.matched(SIZES.__getitem__),
            {"wc": ["sh", "-c", f"wc -l <'{IN}'"]},
        ),
        count("lustre", "lustre", "pid", checks.lustre_pids, "lustre"),
        Case("count binary lustre", "binary", ["count", "--by", "pid", *JSON], checks.lustre_pids),
        count("syslog", "syslog", "program", service, "syslog"),
        count("access", "access", "status", checks.groups("status"), "access"),
        count("json", "json", "service", service, "json"),
        count("logfmt", "logfmt", "service", service, "logfmt"),
        count("app", "app", "level", level, "app"),
        count(
            "--pattern", "plain", "status", checks.groups("status"), "pattern", "--pattern", PATTERN
        ),
        count("--extract", "app", "ms", checks.groups("ms"), "extract", "--extract", EXTRACT),
        parse("lustre", "lustre", lustre_rows),
        parse("syslog", "syslog", pid),
        parse("access", "access", status),
        parse("json", "json", pid),
        parse("logfmt", "logfmt", status),
        parse("app", "app", pid, *worker),
        parse("pattern", "plain", status, "--pattern", PATTERN),
    ],
    "text": [
        words("accents", "unicode"),
        words("Cyrillic", "unicode"),
        words("CJK", "unicode"),
        grep("accents", "échec", ["-i"], ["-i"]),
        grep("Cyrillic", "ошибка.*повтор", ["-i"], ["-i"]),
        grep("CJK", r"正在写入 /shop/\w+"),
        grep("utf-16", "refusée"),
        grep("cp1252", "refusée", ["--encoding", "cp1252"], ["--encoding", "cp1252"]),
        grep("crlf", "refused"),
        Case("count coloured", "coloured", ["count", "--by", "level", *JSON], level),
        # DuckDB refuses such lines.
        words("long", "ascii", "DuckDB"),
        Case(
            "grep long",
            "long",
            ["count", "--grep", r"retrying in \d+ms", *JSON],
            checks.matched(lambda _size: LONG_LINES),
            ripgrep("--count", r"retrying in \d+ms"),
        ),
        Case(
            "count stack trace",
            "trace",
            ["count", "--where", "level>=trace", *JSON],
            checks.matched(lambda size: SIZES[size] + 1),
        ),
    ],
    "archives": [archive(name) for name in ARCHIVES],
    "verbs": [
        words("app", "ascii"),
        count("many groups", "access", "path", checks.groups("path"), "path", "--top", "20"),
        Case(
            "timeline",
            "app",
            ["timeline", "--every", "1m", *JSON],
            checks.groups("minute"),
            engines("count", "minute"),
        ),
        Case("templates", "app", ["templates", "--top", "0", *JSON], checks.templates),
        Case("summary", "app", ["summary", *JSON], checks.summary),
        Case("show --grep", "app", ["show", "--grep", " ERROR "], checks.shown, ripgrep(" ERROR ")),
        Case(
            "show --word", "CJK", ["show", "--word", "error"], checks.shown, ripgrep("-iw", "error")
        ),
        Case("show --where", "app", ["show", "--where", "level>=error"], checks.shown),
        Case(
            "show --sort time",
            "app",
            ["show", "--sort", "time"],
            checks.in_order,
            engines("sort", "app"),
            ending="log",
        ),
        Case("parse --templates", "syslog", ["parse", "--templates", "-o", OUT], pid),
        # chDB has no flat rows for a nested object in CSV, and no array of rows in JSON.
        output_format("csv", "chDB"),
        output_format("jsonl"),
        output_format("json", "chDB"),
    ],
}

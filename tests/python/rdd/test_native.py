"""What is compiled, and the places where Python's meaning is easy to miss."""

import json
import operator
import re
import sys
from collections import Counter
from types import FunctionType, SimpleNamespace

import pytest

from finetooth import _core
from finetooth._native.chain import Chain
from finetooth._rdd.steps import Kind, Step

LINE = '10.0.0.1 - bob [02/Jan/2025:13:55:36 +0000] "GET /a?b HTTP/1.1" 404 2326 '
REQUEST = re.compile(r'^(?P<host>\S+) .*?"(\w+) ([^ "]+)[^"]*" (\d{3})')
IGNORED = frozenset({"bob", "-"})
latest = ""


def parse(line, default=0):
    match = REQUEST.match(line)
    if match is None:
        return default
    host, _, path, status = match.groups()
    return host, path.partition("?")[0], int(status), match["host"]


ORDINARY = [
    lambda x: re.split(r"\W+", x.lower().strip()),
    lambda x: re.findall(r"\d+", x) + re.findall(r"(\w+)/(\w+)", x),
    lambda x: re.search("get (\\S+)", x, flags=re.I | re.M).group(1),
    lambda x: (x.split()[8], int(x.split(" ")[9]), x.split("] ", maxsplit=1)[-1]),
    lambda x: x.upper().startswith(("10.", "192.")) and not x.endswith("0"),
    lambda x: "GET" in x and "bob" in x.split() and x.split()[2] in IGNORED,
    lambda x: 400 <= int(x.split()[-2]) < 500 or None,
    lambda x: x[x.find("[") + 1 : x.find("]")][:14] + "h",
    lambda x: (min(len(x), 10), max(x[0], "a"), operator.add(len(x), 0.5), -len(x) // 7),
    lambda x: f"{x[:2]}/{len(x)}" if x.split(".")[0].isdigit() else "",
    lambda x: re.sub(r"\d+", "N", x).replace("N.", ""),
    lambda x: x.split()[5].strip('"') in ["GET", "PUT"],
    lambda x: [parse(x), parse("?" + x[:3])],
    lambda x: (re.findall(r"\B\d", x), "%s!" % (x[:2],)),  # noqa: UP031
    parse,
    str.split,
    len,
    REQUEST.findall,
    operator.itemgetter(0, -1),
]


@pytest.mark.parametrize("function", ORDINARY)
def test_ordinary_functions_never_call_python(function, text_file):
    chain = Chain([Step(Kind.MAP, function)], reads_lines=True)
    assert chain.obstacle == ""
    session = _core.Session(_core.RunOptions(), False)
    (split,) = _core.list_splits([text_file([LINE]).encode()], False, 1)
    compiled = _core.Compiled(chain.program(_core.Layout.items), lambda _: ["from Python"])
    reader = _core.Reader(session, session.text(split.saved), compiled)
    assert repr(reader.next_items()) == repr([function(LINE)])


def test_explain_says_where_each_step_runs(native, interpreted, text_file):
    def explain(sc):
        lines = sc.textFile(path).filter(lambda x: "a" in x).map(REQUEST.match).filter(bool)
        counts = lines.map(lambda m: (m[1], 1)).reduceByKey(operator.add)
        text = counts.map(json.dumps).map(len).explain()
        return [" ".join(line.split()) for line in text.splitlines()]

    path = text_file([])
    assert explain(native) == [
        f"textFile {path}",
        *["filter native", "map native", "filter native", "map native"],
        "shuffle",
        "reduceByKey native",
        "map python: it uses dumps(), which yields or has keyword or * arguments",
        "map python",
    ]
    assert "native" not in " ".join(explain(interpreted)[1:])


def test_a_match_goes_on_to_a_step_in_python(native, text_file):
    matches = native.textFile(text_file([LINE, "?"])).map(REQUEST.match).filter(bool)
    assert matches.map(lambda match: match.span(2)).collect() == [REQUEST.match(LINE).span(2)]


def test_and_tests_only_its_second_operand(native, text_file):
    words = native.textFile(text_file(["mfd", "Change!", "mfd exchange", "changes", "mfd change"]))
    words = words.map(lambda line: re.split(r"\W+", line.lower().strip()))
    found = words.filter(lambda x: "mfd" and "change" in x)
    assert (found.collect(), found.count()) == ([["change", ""], ["mfd", "change"]], 2)


@pytest.mark.parametrize(
    "keep", [lambda w: len(w) > 2, lambda w: len(w) >= 0, lambda w: w != "", len]
)
@pytest.mark.parametrize(
    "split",
    [lambda x: re.split(r"\W+", x.lower().strip()), lambda x: re.findall(r"\w+", x.lower())],
)
def test_lines_beyond_ascii_share_the_table_of_counts(native, text_file, split, keep):
    lines = [
        "\u212aelvin kelvin",
        "\x1cKELVIN,",
        "",
        "İİİ \U00010d50\U00010d50\U00010d50 of",
        "of",
    ] * 3
    words = native.textFile(text_file(lines), 2).flatMap(split).filter(keep)
    counts = words.map(lambda word: (word, 1)).reduceByKey(lambda a, b: a + b).collect()
    expected = Counter(word for line in lines for word in split(line) if keep(word))
    assert sorted(counts) == sorted(expected.items())


def test_a_result_that_nobody_uses_still_raises(native, text_file):
    lines = native.textFile(text_file(["1 change", "x"]), 1)
    with pytest.raises(ValueError, match="invalid literal for int"):
        lines.map(lambda x: (int(x[0]), x)).values().filter(lambda x: "change" in x).count()
    with pytest.raises(IndexError):
        lines.filter(lambda x: x.split()[1] == "change").count()
    assert lines.flatMap(str.split).map(int).take(1) == [1]


def test_a_method_that_is_only_looked_up_still_raises(native):
    def is_text(item):
        try:
            item.lower  # noqa: B018
        except AttributeError:
            return False
        return True

    assert native.parallelize(["a", 1, None]).filter(is_text).collect() == ["a"]


def test_names_mean_what_they_do_when_the_action_runs(native, text_file):
    lines, least = native.textFile(text_file(["a", "bbb"])), 0
    long = lines.filter(lambda x: len(x) > least)
    least = 2
    assert long.collect() == ["bbb"]

    names = {"len": lambda _: 7, "re": SimpleNamespace(split=max), "__builtins__": {}}
    impostor = FunctionType((lambda x: (len(x), re.split("b", x))).__code__, names)
    assert lines.map(impostor).collect() == [(7, "b"), (7, "bbb")]


def test_a_later_step_may_change_what_an_earlier_one_reads(native, text_file):
    lines, seen = native.textFile(text_file("aabab"), 1), set()

    def remember(line):
        global latest
        latest = line
        return line

    unseen = lines.filter(lambda x: x not in seen).map(lambda x: seen.add(x) or x)
    assert unseen.collect() == ["a", "b"]
    assert lines.filter(lambda x: x != latest).map(remember).collect() == list("abab")


def test_an_unknown_python_compiles_nothing(monkeypatch):
    assert sys.version_info < (3, 16), "teach the compiler this version's bytecode"
    monkeypatch.setattr("finetooth._native.bytecode.IS_KNOWN_PYTHON", False)
    assert Chain([Step(Kind.MAP, lambda x: x)], reads_lines=True).length == 0

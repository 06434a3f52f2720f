import json
import random
import subprocess
import sys
import unicodedata

import pytest
from support.command import finetooth

from logs.runs import SPLIT_SIZES, all_words, column, lines_of, ranked_words, rows, words_of

# Letters whose lower case is longer, is ASCII or depends on its neighbours; marks; odd digits.
AWKWARD = "\u0130\u212a\u03a3\u03c3\u1e9e\u01c5\u0301\u00ad\u00b2\u0663\u2167\u4e2d\U0001d400\u2019"
SEPARATORS = [
    " ",
    ".",
    ":",
    "'",
    "_",
    "-",
    "\t",
    "\0",
    "\x1c",
    "\x85",
    "\u2028",
    "\n",
    "\r",
    "\r\n",
]
PIECES = [
    *(piece.encode() for piece in [*AWKWARD, *SEPARATORS, "a", "Z", "42", "Word", "x" * 30]),
    *[b"\xff", b"\xe2\x82", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf0\x9f"],
]


@pytest.mark.parametrize("split_size", SPLIT_SIZES)
@pytest.mark.parametrize("seed", range(6))
def test_words_equal_pythons_on_random_bytes(write, seed, split_size):
    data = b"start " + b"".join(random.Random(seed).choices(PIECES, k=1500))
    path = write(data)
    assert all_words(path, "--split-size", split_size) == ranked_words(data)
    assert rows("words", path, "--top", 7) == ranked_words(data, min_length=3)[:7]


def test_every_character_that_python_knows(write):
    known = [
        character
        for character in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(character) not in ("Cn", "Cs", "Co")
    ]
    data = "\n".join(f"a{character}b" for character in known).encode()
    assert all_words(write(data)) == ranked_words(data)


def test_words_equal_pythons_on_the_corpus(corpus):
    logs = sorted((corpus / "logs").rglob("*.log"))
    assert len(logs) > 10
    for path in logs:
        expected = ranked_words(path.read_bytes())
        smallest = 1 if path.stat().st_size < 10_000 else 100
        assert all_words(path) == expected, path
        assert all_words(path, "--split-size", smallest) == expected, path


def test_the_notebooks_words_are_those_that_spark_printed(corpus):
    folder = corpus / "logs" / "lustre"
    printed = json.loads((folder / "notebook_head.words.json").read_text())
    lines = (folder / "notebook_head.log").read_text().splitlines()
    assert len(printed) >= 2
    for line, words in zip(lines, printed, strict=False):
        found = [row["word"] for row in all_words("-", input=line) for _ in range(row["count"])]
        assert sorted(found) == sorted(word for word in words if word)


@pytest.mark.threads
def test_words_stay_exact_when_they_spill(write, tmp_path):
    numbers = range(10**6, 10**6 + 900_000)
    path = write(" ".join(f"w{n}\n" for n in numbers) + "w1000007 w1899999 w1899999")
    limit = ["--memory-limit", "64M", "--threads", 2]
    printed = finetooth("logs", "words", path, "--top", 0, "--format", "csv", *limit).stdout
    rest = (f"w{n},1" for n in numbers if n not in (1000007, 1899999))
    assert printed.splitlines() == ["word,count", "w1899999,3", "w1000007,2", *rest]
    # That it did spill shows when it cannot.
    failed = finetooth(
        "logs", "words", path, *limit, env={"TMPDIR": str(tmp_path / "no")}, status=2
    )
    assert "spill" in failed.stderr


def test_word_filter_matches_whole_words_in_sequence(write):
    path = write("from 10.0.0.1:80\nfrom 10.0.0.11\n1 0 0 10\nMFD change\nmfds\n\u212aelvin\n")
    assert column("line_number", "show", path, "--word", "10.0.0.1") == [1]
    assert column("line_number", "show", path, "--word", "Change", "--word", "mfd") == [4]
    assert column("line_number", "show", path, "--word", "kelvin") == [6]
    assert [row["word"] for row in all_words(path, "--word", "mfd")] == ["change", "mfd"]


def test_the_cpp_example_does_the_notebooks_analysis(dump):
    printed = subprocess.check_output(["lustre_notebook", dump], text=True).splitlines()
    lines = lines_of(dump.read_bytes())
    matched = sum({"mfd", "change"} <= set(words_of(line)) for line in lines)
    assert printed[:5] == lines[:5]
    assert printed[6] == f"{matched} lines are mfd changes: {100 * matched / len(lines):.2f}%"
    ranked = ranked_words(dump.read_bytes(), min_length=3)
    top = [(int(count), word) for count, word in map(str.split, printed[8:])]
    assert [count for count, _ in top] == [row["count"] for row in ranked[:20]]
    assert all({"word": word, "count": count} in ranked for count, word in top)

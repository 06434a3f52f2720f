import tomllib
import unicodedata
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from support.audit import write
from support.command import finetooth

from triage.sets import daily, findings, found, name, null_users


@pytest.fixture
def check(tmp_path):
    """Saves rules, and returns the arguments that apply them to one small file."""
    columns = {
        "id": [1, 2, 2, 2**53 + 1],
        "price": [Decimal("0.10"), Decimal("0.30"), None, None],
        "ratio": pa.array([0.1] * 4, pa.float32()),
        "ts": [datetime(2025, 3, 1, 23, 59)] * 4,
        "day": [date(2025, 3, 1)] * 4,
        "place": [{"city": "Oslo"}] * 4,
    }
    write(tmp_path / "data/eu/a.parquet", columns)

    def save(text, encoding="utf-8"):
        (tmp_path / "rules.toml").write_text(text, encoding)
        return tmp_path / "data", "--rules", tmp_path / "rules.toml"

    return save


@pytest.mark.parametrize(
    ("column", "kept", "broken"),
    [
        (None, "min_rows = 4", "min_rows = 5"),
        ("id", "not_null = true", "unique = true"),
        ("price", "unique = true", "not_null = true"),
        ("price", "max_null_rate = 0.5", "max_null_rate = 0.49"),
        ("price", "min = 0.1\nmax = 0.3", "min = 0.101"),
        ("id", "max = 9007199254740993", "max = 9007199254740992"),
        ("ratio", "max = 0.1", "min = 1"),
        ("ts", "max = 2025-03-01", "max = 2025-03-02T00:30:00+01:00"),
        ("day", "min = 2025-03-01", "min = 2025-03-02"),
        ("place.city", 'min = "O"', 'max = "N"'),
        ("ts", 'type = "timestamp"', 'type = "timestamp[ms]"'),
    ],
)
def test_each_check_holds_at_its_edge(check, column, kept, broken):
    start = "[[rule]]\n" + (f'column = "{column}"\n' if column else "")
    assert found(*check(start + kept)) == []
    assert found(*check(start + broken)) == [("eu/a.parquet", column, "rule", "error")]


def test_a_schema(check):
    rules = '[[rule]]\nschema = { id = "int32", place.city = "string", gone = "bool" }\n'
    assert [row[1] for row in found(*check(rules))] == ["gone", "id"]
    strict = [row[1] for row in found(*check(rules + "extra_columns = false"))]
    assert strict == ["day", "gone", "id", "price", "ratio", "ts"]


def test_globs_and_severity(check):
    rule = '[[rule]]\nfiles = "{}"\nmin_rows = 9\nseverity = "warning"'
    assert found(*check(rule.format("eu/*"))) == [("eu/a.parquet", None, "rule", "warning")]
    assert "matches no file" in finetooth("audit", *check(rule.format("us/*"))).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_two_broken_rules_make_one_finding_that_gives_both_lines(check, encoding):
    rules = '[[rule]]\r\ncolumn = "id"\r\nunique = true\r\n[[rule]]\r\ncolumn = "id"\r\nmin = 2\r\n'
    (finding,) = findings(*check(rules, encoding))
    assert "line 1" in finding["message"]
    assert "line 4" in finding["message"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            '[[rule]]\ncolumn = "id"\nnot_nul = true',
            "line 3: a rule has no setting not_nul; did you mean not_null",
        ),
        (
            '[[rule]]\ncolumn = "id"\nmax_null_rate = 5',
            "line 3: max_null_rate must be a number from 0 to 1",
        ),
        ('[[rule]]\ncolumn = "id"\nunique = "yes"', "line 3: unique must be true or false"),
        ('[[rule]]\ncolumn = "id"\nmin = 5\nmax = 1', "line 3: min is greater than max"),
        ('\n[[rule]]\ncolumn = "pric"', "line 2: no file has a column pric; did you mean price"),
        ('[[rule]]\ncolumn = "ts"\nmin = "2025-01-01"', "without quotes"),
        ('[[rule]]\ncolumn = "prìce"', "line 1: no file has a column prìce"),
        ('[[rule]]\ncolumn = "id"\n[[rule]]\ncolumn = "x"', "line 3: no file has a column x"),
        ("[[rule]]\nunique = true", "line 1: this rule names no column"),
        ("# nothing\n", "has no rules"),
        ("[rule]\nmin_rows = 1", "line 1: each rule must start with"),
        ("[[rule]]\n\ncolumn = id", "line 3: "),
    ],
)
def test_a_wrong_rules_file_is_refused_with_its_line(check, rules, message):
    assert message in finetooth("audit", *check(rules), status=2).stderr


def test_a_rule_cannot_pass_on_a_column_that_is_not_read(check):
    arguments = check('[[rule]]\ncolumn = "price"\nnot_null = true')
    assert "leaves that out" in finetooth("audit", *arguments, "--columns", "id", status=2).stderr


def test_suggested_rules_pass_the_healthy_files_and_catch_the_bad_one(tmp_path):
    data, rules = daily(tmp_path / "data", 12, null_users, [5]), tmp_path / "rules.toml"
    finetooth("audit", data, "--suggest-rules", rules, status=1)
    by_column = {rule.get("column"): rule for rule in tomllib.loads(rules.read_text())["rule"]}
    assert by_column["id"].items() >= {"not_null": True, "unique": True}.items()
    assert by_column[None]["schema"]["ts"] == "timestamp[ms]"
    assert found(data, "--rules", rules, "--ignore", "null_spike") == [
        (name(5), "user_id", "rule", "error")
    ]
    assert "will not replace" in finetooth("audit", data, "--suggest-rules", rules, status=2).stderr


def test_suggested_rules_quote_any_name(tmp_path):
    write(
        tmp_path / "data/a.parquet", {odd: range(-5, 30) for odd in ['a"b', "c\\d\n", "e.f", "é"]}
    )
    finetooth("audit", tmp_path / "data", "--suggest-rules", tmp_path / "rules.toml")
    assert len(tomllib.loads((tmp_path / "rules.toml").read_text())["rule"]) == 5
    assert found(tmp_path / "data", "--rules", tmp_path / "rules.toml") == []


@pytest.mark.parametrize("data_form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("form", "encoding", "zone"), [("NFC", "utf-8-sig", "Asia/Tokyo"), ("NFD", "utf-16", "EST5")]
)
def test_rules_as_people_save_them(tmp_path, data_form, form, encoding, zone):
    column, folder = (unicodedata.normalize(data_form, text) for text in ("créé", "été 2025"))
    for hour in (11, 12):
        write(tmp_path / folder / f"{hour}.parquet", {column: [datetime(2025, 3, 1, hour)]})
    text = """[[rule]]
        files = "été 2025/*"
        schema = { "créé" = "timestamp" }
        column = "créé"
        min = 2025-03-01T12:00:00
    """
    (tmp_path / "rules.toml").write_text(unicodedata.normalize(form, text), encoding, None, "\r\n")
    arguments = "audit", folder, "--rules", "rules.toml", "--list-bad"
    done = finetooth(*arguments, cwd=tmp_path, env={"TZ": zone, "LC_ALL": "C"}, status=1)
    assert done.stdout == f"{folder}/11.parquet\n"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("schema." + "a." * 200_000 + 'b = "string"', "more than 256 dotted parts"),
        ("columns = " + "[" * 200_000, "maximum nested value depth of 256"),
    ],
    ids=["dots", "lists"],
)
def test_rules_that_nest_too_deeply(check, setting, message):
    assert message in finetooth("audit", *check(f"[[rule]]\n{setting}"), status=2).stderr

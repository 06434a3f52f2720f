"""An accent is one character or two, and what is typed need not be spelled as what is stored."""

import pytest
from support.audit import audit, metrics_of, write
from support.command import finetooth

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"

either_way = pytest.mark.parametrize(
    ("typed", "stored"),
    [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)],
    ids=["typed composed", "typed decomposed"],
)


@either_way
def test_columns_and_metrics(tmp_path, typed, stored):
    write(tmp_path / "a.parquet", {stored: [1, 2, 2], "other": [1, 2, 3]})
    row = audit(tmp_path, "--columns", typed, "--distinct", typed, "--sum", stored)["a.parquet"]
    assert metrics_of(row, stored) == {"nulls": 0, "null_rate": 0, "distinct": 2, "sum": 5}
    assert metrics_of(row, "other") == {}


@either_way
@pytest.mark.parametrize(
    ("column", "value", "name", "leaf"),
    [
        ("{}", {"n": 3}, "{}", "{}.n"),
        ("{}", [3], "{}", "{}[]"),
        ("outer", None, "outer.{}", "outer.{}"),
        ("{}.net", 3, "{}.net", "`{}.net`"),
    ],
)
def test_nested_and_quoted_names(tmp_path, typed, stored, column, value, name, leaf):
    write(tmp_path / "a.parquet", {column.format(stored): [value or {stored: 3}]})
    name = name.format(typed)
    row = audit(tmp_path, "--columns", name, "--sum", name)["a.parquet"]
    assert row[f"{leaf.format(stored)}.sum"] == 3


@either_way
def test_an_exact_column_name_wins(tmp_path, typed, stored):
    write(tmp_path / "a.parquet", {stored: [1], typed: [2]})
    for option in ("--columns", "--sum"):
        row = audit(tmp_path, option, typed)["a.parquet"]
        assert (row[f"{typed}.sum"], row.get(f"{stored}.sum")) == (2, None)


@pytest.mark.parametrize("stored", [COMPOSED, DECOMPOSED])
def test_a_name_without_the_accent_is_another_name(tmp_path, stored):
    write(tmp_path / "a.parquet", {stored: [1]})
    done = finetooth("audit", tmp_path, "--columns", "cafe", status=2)
    assert "no file has a column cafe;" in done.stderr


@either_way
@pytest.mark.parametrize("glob", ["{name}", "{name}/*.parquet", "{root}/{name}"])
def test_exclude(tmp_path, typed, stored, glob):
    write(tmp_path / stored / "a.parquet", {"n": [1]})
    write(tmp_path / "cafe" / "b.parquet", {"n": [2]})
    glob = glob.format(name=typed, root=tmp_path.resolve())
    assert list(audit(".", "--exclude", glob, cwd=tmp_path)) == ["b.parquet"]


@either_way
def test_focus(tmp_path, typed, stored):
    write(tmp_path / stored / "a.parquet", {"n": [1]})
    (tmp_path / "broken.parquet").write_bytes(b"")
    finetooth("audit", tmp_path, "--focus", typed)
    (tmp_path / stored / "broken.parquet").write_bytes(b"")
    finetooth("audit", tmp_path, "--focus", typed, status=1)

"""What the audit's page holds, which needs no browser."""

import json
import re

import pyarrow as pa
from cache.runs import settle
from support.audit import write
from support.command import finetooth


def page_of(folder, *args):
    path = folder.parent / "report.html"
    finetooth("audit", folder, "-o", path, "--fail-on", "never", *args)
    return path.read_text()


def test_string_values_appear_only_with_show_values(tmp_path):
    data = tmp_path / "data"
    for day in range(1, 10):
        names = [f"secret-{day}-{row}" for row in range(500)]
        columns = {
            "email": ["secret-default"] * 500 if day == 5 else names,
            "token": [name.encode() for name in names],
            "tags": [[name] for name in names],
            "broken": pa.array([b"secret\xff" if day == 3 else b"secret"] * 500).view(pa.string()),
        }
        path = write(data / f"day=2025-03-0{day}/a.parquet", columns)
    # The footer then claims a maximum below the data's.
    content = path.read_bytes()
    footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    path.write_bytes(content[:footer] + content[footer:].replace(b"secret-9-99", b"secret-9-10"))
    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\ncolumn = "email"\nmax = "m"\n')

    page = page_of(data, "--rules", rules)
    for kind in ("distinct_collapse", "bad_statistics", "invalid_utf8", "rule"):
        assert f">{kind}</span>" in page
    assert "secret" not in page
    assert b"secret".hex() not in page

    page = page_of(data, "--rules", rules, "--show-values")
    for value in ("secret-default", "secret-9-10", "secret-1-0", b"secret-1-0".hex()):
        assert value in page


def test_the_page_is_the_same_whatever_the_threads_or_cache(tmp_path):
    for number in range(20):
        write(tmp_path / f"data/k={number % 4}/{number}.parquet", {"x": [number / 7, 1e9, None]})
    settle()
    cache = ["--cache", tmp_path / "cache"]
    runs = [["--threads", "1"], ["--threads", "4"], cache, cache]
    assert len({page_of(tmp_path / "data", *args) for args in runs}) == 1


def test_totals_of_any_sign_and_size_have_their_digits_grouped(tmp_path):
    write(tmp_path / "data/a.parquet", {"n": [-1_234_567, 2**62, 2**62, 2**62], "x": [-1e6] * 4})
    page = page_of(tmp_path / "data")
    for total in ("-1,234,567", f"{3 * 2**62 - 1_234_567:,}", "-4,000,000.00"):
        assert f">{total}<" in page


def test_findings_cannot_be_written_as_a_page(tmp_path):
    path = write(tmp_path / "a.parquet", {"x": [1]})
    done = finetooth("audit", path, "--findings", tmp_path / "findings.html", status=2)
    assert f"cannot write findings to {tmp_path}/findings.html" in done.stderr


def test_a_page_leaves_out_what_is_past_its_limits(tmp_path):
    """Each of 230 files has a schema and a column of its own, which is a cause of its own."""
    data = tmp_path / "data"
    for number in range(230):
        write(data / f"{number * 7 % 230}.parquet", {"a": [1], "b": [2], f"own_{number}": [3]})
    page = page_of(data)
    script = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert not any(column["byFile"] for column in script["columns"])
    assert len(script["files"]["name"]) == 230
    assert re.search(r"and (29|30) more causes", page)
    assert "and 206 rarer schemas" in page

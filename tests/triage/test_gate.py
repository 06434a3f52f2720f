import csv
import unicodedata

import pytest
from support.audit import write
from support.command import finetooth

from triage.sets import daily, day, events, found, name, null_users


@pytest.fixture
def data(tmp_path):
    """Null ids on day 3, and no day 6."""
    daily(tmp_path / "-data", 12, null_users, [3])
    (tmp_path / "-data" / name(6)).unlink()
    return tmp_path / "-data"


def bad_files(data, *args, **options):
    lines = finetooth("audit", data, "--list-bad", *args, **options).stdout.splitlines()
    return [line.removeprefix(f"{data}/") for line in lines]


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl", "parquet"])
def test_a_baseline_lets_only_new_findings_fail(data, tmp_path, ending):
    baseline = tmp_path / f"known.{ending}"
    finetooth("audit", "--findings", baseline, "--", "-data", cwd=tmp_path, status=1)
    gate = "--baseline", baseline, "--fail-on", "warning"
    second = finetooth("audit", data, *gate, cwd=tmp_path)
    assert "No new findings (2 more in the baseline)" in second.stdout

    columns = events(12)
    null_users(columns)
    write(data / name(12), columns)
    assert bad_files(data, *gate, "--findings", baseline, cwd=tmp_path, status=1) == [name(12)]
    assert bad_files(data, *gate) == []


@pytest.mark.parametrize("ending", ["csv", "json", "jsonl", "parquet"])
def test_a_baseline_with_no_findings(data, tmp_path, ending):
    baseline = tmp_path / f"known.{ending}"
    finetooth("audit", data / name(0), "--findings", baseline)
    assert bad_files(data, "--baseline", baseline, status=1) == [name(3)]


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_baseline_that_a_spreadsheet_saved(data, tmp_path, delimiter, encoding):
    baseline = tmp_path / "known.csv"
    finetooth("audit", data, "--findings", baseline, status=1)
    rows = list(csv.reader(baseline.read_text().splitlines()))
    with baseline.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert bad_files(data, "--baseline", baseline) == []


@pytest.mark.parametrize("ending", ["csv", "json", "parquet"])
def test_a_report_is_no_baseline(data, tmp_path, ending):
    report = tmp_path / f"report.{ending}"
    finetooth("audit", data, "-o", report, status=1)
    assert "lacks the columns" in finetooth("audit", data, "--baseline", report, status=2).stderr


def test_focus_compares_with_all_files_but_fails_only_on_its_own(data):
    assert bad_files(data, "--focus", f"dt={day(3)}", status=1) == [name(3)]
    assert bad_files(data, "--focus", f"dt={day(4)}/*", "--fail-on", "warning") == []
    assert bad_files(data, "--focus", "dt=2025-03-0[89]", "--fail-on", "warning", status=1) == []
    assert "matches no file" in finetooth("audit", data, "--focus", "dt=1999*", status=2).stderr


def test_ignore(data):
    assert [row[2] for row in found(data, "--ignore", "null_spike")] == ["missing_partition"]
    assert len(found(data, "--ignore", "null_spike:amount")) == 2
    assert found(data, "--ignore", "null_spike:user_id", "--ignore", "missing_partition") == []
    assert "null_spike" in finetooth("audit", data, "--ignore", "nullspike", status=2).stderr


def test_the_list_of_bad_files_needs_no_failure(data):
    assert bad_files(data, "--fail-on", "never") == [name(3)]


@pytest.fixture
def accented(tmp_path):
    """An audit with accents in its path and its faulty column, and its findings."""
    for number in range(8):
        columns = events(number)
        if number == 3:
            null_users(columns)
        write(tmp_path / "été 2025" / name(number), {"prénom": columns["user_id"]})
    baseline = tmp_path / "known.csv"
    finetooth("audit", tmp_path / "été 2025", "--findings", baseline, status=1)
    return ["audit", tmp_path / "été 2025", "--baseline", baseline], baseline


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_baseline_with_accents_in_either_form_and_another_locale(accented, form):
    arguments, baseline = accented
    baseline.write_text(unicodedata.normalize(form, baseline.read_text()), newline="\r\n")
    finetooth(*arguments, env={"LC_ALL": "C", "TZ": "Pacific/Kiritimati"})


def test_a_baseline_in_a_code_page_is_refused(accented):
    arguments, baseline = accented
    baseline.write_text(baseline.read_text(), "cp1252")
    assert "save the file as UTF-8" in finetooth(*arguments, status=2).stderr


def test_a_baseline_that_nests_too_deeply(data, tmp_path):
    baseline = tmp_path / "known.json"
    baseline.write_text("[" * 100_000 + "]" * 100_000)
    assert "1024 deep" in finetooth("audit", data, "--baseline", baseline, status=2).stderr

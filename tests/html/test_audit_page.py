"""The audit's page in Chromium."""

import re
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from support.audit import write
from support.shards import shard, write_files

NULL_IDS, IN_SECONDS = "date=2025-03-11", "date=2025-03-18"


def cells(page, column):
    return page.locator(f"#files tbody tr:not(.detail) td:nth-child({column})").all_inner_texts()


def file_count(page):
    return int(page.inner_text("#file-count").rpartition(" of ")[2].replace(",", ""))


def point_at(page, mark):
    """Moves to the middle of a mark, and gives the tooltip's lines."""
    page.locator(mark).scroll_into_view_if_needed()
    box = page.locator(mark).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return page.inner_text("#tooltip").splitlines()


def table_of(folder):
    return pa.concat_tables(pq.ParquetFile(path).read() for path in folder.iterdir())


def names_in(folder):
    return sorted(f"{folder.name}/{path.name}" for path in folder.iterdir())


def test_findings_come_first_and_lead_to_their_files(audit_page, events):
    page = audit_page(events)
    assert page.locator("section").first.get_attribute("id") == "findings"
    kinds = page.locator(".finding .badge").all_inner_texts()
    assert kinds == ["unreadable", "timestamp_unit", "null_spike", "writer_change"]
    page.locator(".finding", has_text="null_spike").locator("[data-group]").click()
    assert cells(page, 1) == names_in(events / NULL_IDS)
    page.locator("#files tbody button").first.click()
    assert "user_id: " in page.inner_text("#files .detail")
    page.click("#file-scope")
    assert file_count(page) == len(list(events.rglob("*.parquet")))


def test_the_map_marks_the_partition_and_column_of_a_fault(audit_page, events):
    page = audit_page(events)
    for row, partition, kind in [(1, NULL_IDS, "null_spike"), (2, IN_SECONDS, "timestamp_unit")]:
        lines = point_at(page, f"svg[data-row='{row}'] .error")
        assert (lines[0], lines[-1]) == (partition, kind)
    assert page.get_attribute("svg[data-row='0'] .error", "d") == ""
    page.mouse.down()
    page.mouse.up()
    assert cells(page, 1) == names_in(events / IN_SECONDS)


def test_plots_show_each_partition_s_value_and_mark_the_outlier(audit_page, events):
    page = audit_page(events)
    page.select_option("#column-choice", label="user_id")
    ids = table_of(events / NULL_IDS)["user_id"]
    lines = point_at(page, "[data-metric=null_rate] .outlier")
    assert lines[:2] == [NULL_IDS, f"{ids.null_count / len(ids) * 100:.3g}%"]
    assert page.locator("[data-metric=mean] .outlier").count() == 0

    page.locator(".finding", has_text="timestamp_unit").locator("[data-plot]").click()
    earliest = pc.min(table_of(events / IN_SECONDS)["ts"]).as_py()
    assert point_at(page, "[data-metric=min] .outlier")[1] == f"{earliest:%Y-%m-%d %H:%M:%S}"


def test_the_file_table_sorts_filters_and_pages(audit_page, tmp_path):
    rows = np.random.default_rng(0).permutation(60) + 995
    write_files(tmp_path / "data", {f"f{i:02}.parquet": shard(int(n)) for i, n in enumerate(rows)})
    (tmp_path / "data/zero.parquet").touch()
    page = audit_page(tmp_path / "data")
    assert cells(page, 1)[0] == "zero.parquet"

    heading = page.locator("#files th").get_by_role("button", name="Rows")
    heading.click()
    assert cells(page, 3) == [f"{n:,}" for n in sorted(rows, reverse=True)[:25]]
    page.keyboard.press("Enter")
    page.click("#file-next")
    assert cells(page, 3) == [f"{n:,}" for n in sorted(rows)[25:50]]

    page.fill("#file-search", "F1")
    assert sorted(cells(page, 1)) == [f"f1{i}.parquet" for i in range(10)]
    page.fill("#file-search", "")
    page.select_option("#file-level", label="With errors")
    assert cells(page, 1) == ["zero.parquet"]


def test_schema_variants_are_a_diff_against_the_most_common(audit_page, tmp_path):
    for number in range(1, 6):
        write(tmp_path / f"data/{number}.parquet", {"id": [number], "gone": [1.5], "same": [1]})
    write(tmp_path / "data/0.parquet", {"id": ["x"], "same": [1], "new": [True]})
    page = audit_page(tmp_path / "data")
    odd = page.locator(".variant").nth(1)
    lines = [line[2:] for line in odd.locator(".removed").all_inner_texts()]
    assert [line.split(":")[0] for line in lines] == ["id", "gone"]
    assert lines[0] == "id: int64"
    assert odd.locator(".added").all_inner_texts()[0] == "+ id: string"
    assert odd.locator(".added").count() == 2
    odd.locator("button").click()
    assert cells(page, 1) == ["0.parquet"]


def test_a_missing_day_has_its_place_on_the_map(audit_page, events, tmp_path):
    shutil.copytree(events, tmp_path / "data", ignore=lambda *_: ["date=2025-03-05"])
    (tmp_path / "data/date=2025-03-24/part-1.parquet").unlink()
    page = audit_page(tmp_path / "data", "--ignore", "row_count")
    lines = point_at(page, "svg[data-row='-1'] .warning")
    assert (lines[0], lines[-1]) == ("date=2025-03-05", "missing_partition")


def test_one_bad_partition_in_thousands_can_be_found(audit_page, tmp_path):
    write_files(tmp_path / "data", [f"k={number}/a.parquet" for number in range(2500)])
    (tmp_path / "data/k=1234/a.parquet").write_bytes(b"")
    page = audit_page(tmp_path / "data")
    assert point_at(page, "svg[data-row='-1'] .error")[0] == "k=1233 … k=1235"


def test_of_300_columns_those_in_trouble_are_shown_first(audit_page, tmp_path):
    random = np.random.default_rng(0)
    for day in range(1, 9):
        columns = {f"c{i}": random.random(200) for i in range(300)}
        if day == 5:
            columns["c250"] = pa.nulls(200, pa.float64())
        write(tmp_path / f"data/day=2025-03-0{day}/a.parquet", columns)
    page = audit_page(tmp_path / "data")
    assert page.locator("#map-rows button").first.inner_text() == "c250"
    assert page.locator("#map-rows button").count() < 20
    page.click("#map-more")
    assert page.locator("#map-rows button").count() == 300


def test_an_incomplete_audit_says_so(audit_page, tmp_path):
    write_files(tmp_path, ["a.parquet"])
    (tmp_path / "list").write_text(f"{tmp_path}/a.parquet\n{tmp_path}/gone.parquet\n")
    page = audit_page("--files-from", tmp_path / "list", status=2)
    assert "gone.parquet: vanished" in page.inner_text("#gaps")
    assert cells(page, 2) == ["unscanned", ""]


@pytest.mark.parametrize(
    "columns",
    [
        None,
        {"x": pa.array([], pa.int64())},
        {"x": [float("inf"), -1.7e308], "y": [float("nan")] * 2, "z": [None, None]},
        {"t": pa.array([2**62, -(2**62)], pa.timestamp("ms")), "l": [[1], []]},
    ],
    ids=["unreadable", "no rows", "extreme floats", "extreme times"],
)
def test_odd_data_sets_still_draw(audit_page, tmp_path, columns):
    path = tmp_path / "a.parquet"
    write(path, columns) if columns else path.touch()
    page = audit_page(path)
    for index in range(page.locator("#column-choice option").count()):
        page.select_option("#column-choice", index=index)
        assert not re.search(r"NaN\b|undefined|null\b", page.inner_text("#plots"))
    assert cells(page, 1) == ["a.parquet"]


def test_every_public_file_on_one_page(audit_page, corpus):
    page = audit_page(corpus / "parquet", "--show-values", status=(0, 2))
    page.evaluate("readColumns.forEach(drawColumnPlots)")
    assert file_count(page) > 100


HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '"><svg onload=alert(1)>',
    "' autofocus onfocus='alert(1)",
    "<!-- data --><!--<script>",
    "{{ 7 * 7 }} {% if %} ${alert(1)} &amp;",
    "__proto__",
]


def test_names_values_and_paths_stay_text(audit_page, tmp_path):
    folder = tmp_path / "<b>data"
    for number, text in enumerate(HOSTILE):
        name = "f" + text.replace("/", "|")
        columns = {each: [each] * 50 for each in HOSTILE} | {"n": range(number, number + 50)}
        write(folder / f"k={name}/{name}.parquet", columns)
        (folder / f"k={name}/{name} cut.parquet").touch()
    write(folder / "k=odd/a.parquet", {each: [1] for each in HOSTILE})
    page = audit_page(folder, "--show-values")

    for button in page.locator("#files tbody button").all()[::-1]:
        button.click()
    for index in range(len(HOSTILE)):
        page.select_option("#column-choice", index=index)
    point_at(page, "svg[data-row='-1']")
    assert page.locator("img, [onload], [onfocus], h1 b").count() == 0
    assert page.locator("script").count() == 2
    assert page.inner_text("h1") == f"{folder}/"
    names = page.locator("#totals button").all_inner_texts()
    assert {name.strip("`") for name in names} == {*HOSTILE, "n"}
    assert {f"f{text.replace('/', '|')}.parquet" for text in HOSTILE} <= {
        path.partition("/")[2] for path in cells(page, 1)
    }

    page = audit_page(
        write(tmp_path / "values.parquet", {f"c{i}": [it] for i, it in enumerate(HOSTILE)}),
        "--show-values",
    )
    assert page.locator("#totals td:nth-child(5)").all_inner_texts() == HOSTILE


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts
    ]
    return np.dot(linear, [0.2126, 0.7152, 0.0722])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_both_schemes_and_fits_a_phone(audit_page, events, scheme):
    page = audit_page(events, color_scheme=scheme, viewport={"width": 390, "height": 800})

    def colour(selector, name):
        return luminance(page.eval_on_selector(selector, f"it => getComputedStyle(it).{name}"))

    paper = colour("section", "backgroundColor")
    assert (paper > 0.5) == (scheme == "light")
    for ink in (
        colour(".finding p", "color"),
        colour(".hint", "color"),
        colour("svg text", "fill"),
    ):
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

"""The pages of `logs summary` and `logs timeline` in Chromium."""

import pytest
from support.command import finetooth, json_rows


@pytest.fixture
def log_page(tmp_path, open_page):
    def write_and_open(*args):
        finetooth("logs", *args, "-o", tmp_path / "page.html")
        return open_page(tmp_path / "page.html")

    return write_and_open


def test_the_summary_tells_of_the_storm_and_the_crash(log_page, dump):
    page = log_page("summary", dump)
    top = page.locator("#templates tr").nth(1).inner_text()
    assert "Change mfd" in top
    assert "from 192.0.2.157@o2ib" in top
    assert "14:34:00 to 14:38:00" in page.locator("#timeline").inner_text()
    assert page.locator("#incidents summary .badge").all_inner_texts() == [
        "eviction",
        "assertion",
        "LBUG",
    ]
    assert "no handle for file close" in page.locator("#incidents details").nth(1).inner_text()


def test_bars_are_as_tall_as_their_counts(log_page, dump):
    args = ["timeline", dump, "--since", "2025-03-01"]
    counts = [row["count"] for row in json_rows("logs", *args)]
    heights = [bar.bounding_box()["height"] for bar in log_page(*args).locator(".stack").all()]
    assert heights == pytest.approx([max(heights) * n / max(counts) for n in counts], abs=2)


@pytest.mark.parametrize("args", [["summary"], ["timeline", "--by", "message"]])
def test_a_log_cannot_put_markup_in_the_page(log_page, tmp_path, args):
    hostile = "\"'><img src=x onerror=alert()></script>{{ title }}"
    path = tmp_path / "<img src=y>.log"
    path.write_text(f"2025-03-01 10:00:00 ERROR {hostile}\n")
    page = log_page(*args, path)
    assert hostile in page.locator("main").inner_text()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("verb", ["summary", "timeline"])
@pytest.mark.parametrize("text", ["", "no time here\n"])
def test_a_log_with_nothing_to_draw(log_page, tmp_path, verb, text):
    (tmp_path / "a.log").write_text(text)
    assert log_page(verb, tmp_path / "a.log").locator(".chart").count() == 0

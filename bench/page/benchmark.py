"""The command line of `./run bench page`."""

import argparse
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from bench.audit.shapes import MANY_FILES, SPEED_SHAPES, Shape
from bench.measure import measure
from bench.report import print_setting, print_table, say
from tests.support.browser import find_chromium, running_chromium

SHAPES = [MANY_FILES, *(shape for shape in SPEED_SHAPES if shape.name == "wide")]
ROUNDS = 3
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def time_use(browser: Browser, path: Path, files: int) -> tuple[float, float]:
    """Seconds until the page is drawn, and then until its table is drawn in another order."""
    page = browser.new_page(offline=True)
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate(NEXT_FRAME)
    opening = time.perf_counter() - start
    if not page.inner_text("#file-count").endswith(f" of {files:,}"):
        raise SystemExit(f"bench: the page does not list {files:,} files")
    heading = page.locator("#files th").get_by_role("button", name="Size")
    heading.scroll_into_view_if_needed()
    start = time.perf_counter()
    heading.click()
    page.evaluate(NEXT_FRAME)
    sorting = time.perf_counter() - start
    page.close()
    return opening, sorting


def time_shape(browser: Browser, shape: Shape, path: Path) -> list[str]:
    shape.warm_page_cache()
    command = ["finetooth", "audit", str(shape.folder()), "--fail-on", "never"]
    plain = measure(command, lambda _: None)
    with_page = measure([*command, "-o", path], lambda _: None)
    uses = [time_use(browser, path, shape.files) for _ in range(ROUNDS)]
    opening, sorting = map(max, zip(*uses, strict=True))
    return [
        shape.label(),
        plain.time_text(),
        with_page.time_text(),
        f"{(with_page.peak_bytes - plain.peak_bytes) / 1e6:+.0f}",
        f"{path.stat().st_size / 1e6:.1f}",
        f"{opening:.2f}",
        f"{sorting:.2f}",
    ]


def main(arguments: list[str]) -> None:
    argparse.ArgumentParser(prog="./run bench page").parse_args(arguments)
    if not find_chromium():
        say("page: skipped, because Chromium is not installed")
        return
    with running_chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        rows = [time_shape(browser, shape, Path(scratch, "report.html")) for shape in SHAPES]
        print("## The audit's page\n")
        print_setting({"Chromium": browser.version})
    print_table(
        ["Data", "Audit", "With the page", "More memory, MB", "Page MB", "Opening", "Sorting"], rows
    )

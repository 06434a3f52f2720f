"""What users see and can do while a scan runs."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from support.audit import write
from support.command import TIMEOUT_SECONDS, finetooth
from support.parquet_editor import Footer, edited_footer
from support.terminal import Terminal


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    """Small files that take long to scan, because their footers list one row group many times."""
    folder = tmp_path_factory.mktemp("endless")
    values = np.tile(np.arange(1000) / 7, 2000)
    path = write(
        folder / "0.parquet",
        {"x": values},
        compression="zstd",
        use_dictionary=False,
        row_group_size=len(values),
        max_rows_per_page=100_000,
        write_statistics=False,
    )
    with edited_footer(path) as footer:
        footer[Footer.ROW_GROUPS].extend(footer[Footer.ROW_GROUPS] * 19)
        footer[Footer.NUM_ROWS] *= 20
    for number in range(1, 1000):
        path.with_stem(str(number)).write_bytes(path.read_bytes())
    return folder


@contextmanager
def on_a_terminal(*args):
    """The process, and a function that reads its stderr until a pattern has appeared."""
    with Terminal() as terminal:
        process = subprocess.Popen(
            ["finetooth", "audit", "--threads", "2", *args],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=terminal.device,
            env=os.environ | {"TERM": "xterm"},
        )
        try:
            yield process, terminal.read_until
        finally:
            process.kill()
            process.communicate()


SOME_FILES_DONE = r"[1-9]\d*/1,?000 files"


def test_the_bar_shows_files_bytes_rate_and_time_left(endless):
    with on_a_terminal(endless) as (_, read_until):
        read_until(SOME_FILES_DONE + r".*\d \w*B\b.*\d \w*B/s.*\d.* left")


def test_no_bar_without_a_terminal(endless):
    # A bar would be drawn after a tenth of a second.
    with pytest.raises(subprocess.TimeoutExpired) as stopped:
        finetooth("audit", endless, "--threads", 1, timeout=1)
    assert not stopped.value.stderr


def test_ctrl_c_leaves_no_partial_file(endless, tmp_path):
    earlier = tmp_path / "report.csv"
    earlier.write_text("last night's report")
    outputs = ("-o", earlier, "-o", tmp_path / "report.parquet", "--temp-dir", tmp_path)
    with on_a_terminal(endless, *outputs) as (process, read_until):
        read_until(SOME_FILES_DONE)
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT_SECONDS) == 130
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "last night's report"


def test_an_unwritable_output_is_refused_before_the_scan(endless, tmp_path):
    with on_a_terminal(endless, "-o", tmp_path / "absent" / "report.csv") as (process, read_until):
        assert not re.search(SOME_FILES_DONE, read_until("absent").string)
        assert process.wait(TIMEOUT_SECONDS) == 2

"""Against MinIO, behind a proxy that can hold a job up for as long as a test needs."""

import os
import signal
import time

import pytest
from support.command import TIMEOUT_SECONDS
from support.proxy import Fault, refusal
from support.shards import shard
from support.terminal import Terminal

import finetooth

from .scripts import run_notebook, run_script, start_script


@pytest.fixture
def events(bucket, monkeypatch):
    bucket.put({"events/a.parquet": shard(3), "events/b/b.parquet": shard(5), "events/x.txt": b"x"})
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    return f"{bucket.url}/events/"


def test_listing_and_auditing_release_the_gil(events):
    """The proxy is Python code in this process, so it could not answer otherwise."""
    urls = finetooth.list_files(events, suffix=".parquet")
    assert urls == [f"{events}a.parquet", f"{events}b/b.parquet"]
    assert finetooth.audit(urls)["rows"] == finetooth.audit(events)["rows"] == [3, 5]


def test_a_refused_listing_is_an_error(bucket, events):
    bucket.proxy.intercept = lambda _: refusal(403, "AccessDenied")
    with pytest.raises(OSError, match="AccessDenied"):
        finetooth.list_files(events)


@pytest.mark.parametrize("order", ["finetooth pyarrow", "pyarrow finetooth"])
def test_pyarrow_shares_the_process_and_both_exit_cleanly(events, tmp_path, order):
    source = """
        import os, sys
        events, order = sys.argv[1:]

        def finetooth():
            import finetooth
            return sum(finetooth.audit(events)["rows"])

        def pyarrow():
            from pyarrow import fs, parquet
            store = fs.S3FileSystem(
                endpoint_override=os.environ["AWS_ENDPOINT_URL"], region="us-east-1"
            )
            return len(parquet.ParquetFile(store.open_input_file(events[5:] + "a.parquet")).read())

        for name in order.split() * 2:
            assert globals()[name]() == {"finetooth": 8, "pyarrow": 3}[name]

        import finetooth
        kept = finetooth.audit(events)
        kept_as_arrow = kept.to_arrow()
    """
    run_script(tmp_path, source, events, order)


def test_a_terminal_shows_progress_and_ctrl_c_interrupts(bucket, events, tmp_path):
    bucket.proxy.intercept = lambda request: Fault.STALL if "b.parquet" in request.key else None
    source = """
        import sys, finetooth
        try:
            finetooth.audit(sys.argv[1], output="report.csv")
        except KeyboardInterrupt:
            print(len(finetooth.list_files(sys.argv[1])))
    """
    patient = {"FINETOOTH_S3_TIMEOUT": "3600"}
    with Terminal() as terminal:
        script = start_script(tmp_path, source, events, env=patient, stderr=terminal.device)
        terminal.read_until("1/2 files")
        script.send_signal(signal.SIGINT)
        assert script.communicate(timeout=TIMEOUT_SECONDS)[0] == "3\n"
    assert os.listdir(tmp_path) == ["script.py"]


def test_a_notebook_shows_bars_prints_and_tables(bucket, events, tmp_path):
    bucket.proxy.intercept = lambda request: time.sleep(1) if request.is_download else None
    audit, mapped = run_notebook(
        tmp_path,
        f"""
        import time, finetooth
        finetooth.audit({events!r})
        """,
        """
        def slowly(n):
            print("working on", n)
            time.sleep(0.8)
            return n + 1
        finetooth.remote_parallel_map(slowly, [1])
        """,
    )
    for outputs in (audit, mapped):
        assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    assert f"<td>{events}b/b.parquet</td>" in audit[-1].data["text/html"]
    assert "".join(output.get("text", "") for output in mapped) == "working on 1\n"
    assert mapped[-1].data["text/plain"] == "[2]"

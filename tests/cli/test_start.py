"""The command loads Arrow and the AWS SDK only for jobs that can need them."""

import pyarrow.parquet as pq
import pytest
from support.command import finetooth

# glibc's loader then names each library on stderr.
SHOW_LIBRARIES = {"LD_DEBUG": "files"}


@pytest.fixture
def log(tmp_path):
    (tmp_path / "app.log").write_text("2025-01-01 00:00:00 ERROR disk full\n")
    return tmp_path / "app.log"


@pytest.mark.parametrize("output", ["page.html", "rows.csv", "rows.json"])
def test_a_local_log_job_loads_neither(log, output):
    loaded = finetooth("logs", "summary", log, "-o", output, cwd=log.parent, env=SHOW_LIBRARIES)
    assert "libre2" in loaded.stderr
    assert "libarrow" not in loaded.stderr
    assert "libaws" not in loaded.stderr


@pytest.mark.parametrize("verb", ["parse", "count"])
@pytest.mark.parametrize("output", [["-oROWS.PARQUET"], ["--output=ROWS.PARQUET"]], ids=str)
def test_parquet_is_written_however_it_is_asked_for(log, verb, output):
    finetooth("logs", verb, log, *output, cwd=log.parent)
    assert pq.read_table(log.with_name("ROWS.PARQUET")).num_rows == 1


def test_a_list_of_files_may_name_objects(bucket, log):
    bucket.put({"app.log": log})
    listed = f"{bucket.url}/app.log\n"
    assert bucket.run("logs", "show", "--files-from=-", input=listed).stdout == log.read_text()

import os
import signal
import subprocess

from manual.pages import blocks_of
from support.command import TIMEOUT_SECONDS
from support.minio import HOST


def test_the_recipe_for_a_cluster_by_hand(project, tmp_path):
    blocks = blocks_of(project / "docs/clusters.md")
    (recipe,) = [block.text for block in blocks if block.mark.endswith("test_recipe.py")]
    (tmp_path / "examples").symlink_to(project / "examples")
    variables = os.environ | {"HOST": HOST, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    shell = subprocess.Popen(
        ["bash", "-ec", recipe], cwd=tmp_path, env=variables, start_new_session=True
    )
    try:
        assert shell.wait(2 * TIMEOUT_SECONDS) == 0
    finally:
        os.killpg(shell.pid, signal.SIGKILL)
    assert "null_spike" in (tmp_path / "report.html").read_text()

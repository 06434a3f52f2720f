"""A log as people really save it gives the same result as a clean one, from Python too."""

import pytest

from finetooth import SparkContext, logs

LINES = [f"2025-03-01 10:00:0{second},000 ERROR échec du nœud {second} 😀" for second in range(9)]


@pytest.fixture(scope="module")
def context():
    with SparkContext("local[1]") as started:
        yield started


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(context, tmp_path, encoding, line_end):
    path = tmp_path / "journaux d'été" / "mars [1].log"
    path.parent.mkdir()
    path.write_bytes(line_end.join(LINES).encode(encoding))

    lines = context.textFile(str(path), 3)
    assert lines.collect() == LINES
    assert lines.filter(lambda line: "échec" in line).count() == len(LINES)
    shown = logs.show(path, where="level=error", word="NŒUD", split_size=50).to_arrow()
    assert shown["line"].to_pylist() == LINES

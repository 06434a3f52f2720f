import ast
import re
from collections import Counter

import nbformat
from nbclient import NotebookClient
from support.command import TIMEOUT_SECONDS


def test_the_example_notebook_runs_natively_in_a_kernel(project):
    notebook = nbformat.read(project / "examples/lustre_notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=TIMEOUT_SECONDS).execute(cwd=project / "examples")
    _, *shown, explanation = (
        output.data["text/plain"]
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "execute_result"
    )
    *answers, some_counts, top = map(ast.literal_eval, shown)

    lines = (project / "examples/lustre_debug.out").read_text().splitlines()
    words = [re.split(r"\W+", line.lower().strip()) for line in lines]
    mfds = [each for each in words if "change" in each]
    long = [word for each in words for word in each if len(word) > 2]
    share, counts = f"{len(mfds) / len(lines):.2%}", Counter(long)
    assert answers == [lines[:5], words[:2], mfds[:2], len(mfds), share, long[:10]]
    assert len(mfds) > 0 and len(some_counts) == 10
    assert [count for count, _ in top] == [count for _, count in counts.most_common(20)]
    assert {*some_counts, *((word, count) for count, word in top)} <= counts.items()
    assert explanation.count(" native") == 6 and "python" not in explanation

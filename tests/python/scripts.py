"""Runs Python as users do: as a script of its own, or as the cells of a notebook."""

import os
import subprocess
import sys
import textwrap

import nbformat
from nbclient import NotebookClient
from support.command import TIMEOUT_SECONDS


def start_script(folder, source, *arguments, env=None, **options):
    (folder / "script.py").write_text(textwrap.dedent(source))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(
        [sys.executable, "script.py", *map(str, arguments)],
        cwd=folder,
        env=os.environ | (env or {}),
        text=True,
        start_new_session=True,
        **options,
    )


def run_script(folder, source, *arguments, **options):
    """What it printed. It must exit with 0 and say nothing on stderr."""
    script = start_script(folder, source, *arguments, **options)
    output, errors = script.communicate(timeout=TIMEOUT_SECONDS)
    assert (script.returncode, errors) == (0, "")
    return output


def run_notebook(folder, *cells):
    """The outputs of each cell, from a real kernel."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(textwrap.dedent(cell)) for cell in cells]
    )
    NotebookClient(notebook, timeout=TIMEOUT_SECONDS).execute(cwd=folder)
    return [cell.outputs for cell in notebook.cells]

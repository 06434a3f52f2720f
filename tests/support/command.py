"""Runs the `finetooth` that is on PATH."""

import functools
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

TIMEOUT_SECONDS = 120


def finetooth(*args, status=0, env=None, text=True, timeout=TIMEOUT_SECONDS, **options):
    """Returns the finished process, having checked its exit status.

    `status` is one status or a tuple of them. `env` adds variables. Other keywords (`cwd`, `input`)
    go to subprocess.run. As text, the output must be valid UTF-8, and line ends are left alone.
    """
    command = ["finetooth", *map(str, args)]
    if isinstance(options.get("input"), str):
        options["input"] = options["input"].encode()
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        command, capture_output=True, timeout=timeout, env=os.environ | (env or {}), **options
    )
    done.stderr = done.stderr.decode(errors="backslashreplace")
    # A sanitiser exits with 1, which is also the status for findings.
    assert "Sanitizer" not in done.stderr, done.stderr
    assert ": runtime error: " not in done.stderr, done.stderr
    allowed = status if isinstance(status, tuple) else (status,)
    assert done.returncode in allowed, f"{command} exited with {done.returncode}: {done.stderr}"
    if text:
        done.stdout = done.stdout.decode()
    return done


@functools.cache
def is_sanitised():
    program = Path(shutil.which("finetooth")).read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


def strict_json(text):
    """Unlike json.loads, refuses a bare NaN or Infinity."""

    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=refuse)


def json_rows(*args, **options):
    """The rows that `finetooth ARGS --format json` prints."""
    return strict_json(finetooth(*args, "--format", "json", **options).stdout)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)

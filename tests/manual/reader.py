"""Follows a page as its reader would: types its blocks in order, and compares what they print."""

import os
import pty
import re
import subprocess
import sys
import termios
import tty
from concurrent.futures import ThreadPoolExecutor

from support.command import TIMEOUT_SECONDS

from .pages import PROJECT

TERMINAL_SIZE = (50, 100)

# A block that starts any other program, or names any other address, fails before it is run: it
# could install something, or reach beyond this machine.
PROGRAMS = {"./run", "finetooth", "echo", "find", "mkdir", "mkdir"}
ADDRESS = re.compile(r"\b(?!s3://bucket/)[a-z0-9+]+://\S*")

# Stands for ./run, which has built the command and is running these very tests.
RUN = '#!/bin/sh\n[ "$1" = test ] || exec finetooth "$@"\n'

# Status 1 is a complete audit with findings.
STRICT_SHELL = 'set -euo pipefail\nfinetooth() { command finetooth "$@" || [ $? = 1 ]; }\n'

END_OF_BLOCK = "\f"


def assert_shows(shown, printed, place):
    """A line of `...` stands for any lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines()
    )
    assert re.fullmatch(pattern, printed), f"{place} shows\n{shown}\nbut it prints\n{printed}"


def read_to_end(terminal):
    printed = b""
    # Linux ends a terminal with EIO.
    with open(terminal, "rb", buffering=0) as screen:
        try:
            while piece := screen.read(1 << 16):
                printed += piece
        except OSError:
            pass
    return printed.decode()


class Reader:
    def __init__(self, folder, variables):
        self.folder = folder
        self.variables = os.environ | {"NO_COLOR": "1"} | variables
        self.status = 0
        (folder / "examples").symlink_to(PROJECT / "examples")
        (folder / "run").write_text(RUN)
        (folder / "run").chmod(0o755)

    def follow(self, blocks):
        scripts = [block for block in blocks if block.language == "python" and not block.mark]
        script_outputs = None
        printed = None
        for block in blocks:
            before, printed = printed, None
            if name := block.marked("saved as"):
                (self.folder / name).write_text(block.text)
            elif block.mark:
                continue
            elif block.language == "sh":
                printed = self.succeed(STRICT_SHELL + self.checked_shell(block.text), block.place)
            elif block.language == "console":
                self.replay(block)
            elif block.language == "python":
                script_outputs = script_outputs or iter(self.run_python(scripts))
                printed = next(script_outputs)
            else:
                assert block.language == "text" and before is not None, (
                    f"{block.place} needs a mark"
                )
                assert_shows(block.text, before, block.place)

    def replay(self, block):
        steps = re.split(r"^\$ ((?:.*\\\n)*.*)\n", block.text, flags=re.MULTILINE)
        assert steps[0] == "", f"{block.place} must start with a command"
        for command, shown in zip(steps[1::2], steps[2::2], strict=True):
            printed, messages = self.type(f"(exit {self.status}); {self.checked_shell(command)}")
            assert self.status <= 1 or messages in shown, f"{block.place}: {messages}"
            assert_shows(shown, printed + messages, block.place)

    def run_python(self, scripts):
        """What each printed. They are one program, since later ones use the earlier's names."""
        source = "".join(
            f"{self.checked(each.text)}\nprint(end={END_OF_BLOCK!r})\n" for each in scripts
        )
        (self.folder / "page.py").write_text(source)
        printed = self.succeed(f"'{sys.executable}' page.py", scripts[0].place)
        return printed.split(END_OF_BLOCK)

    def succeed(self, script, place):
        printed, messages = self.type(script)
        assert self.status == 0, f"{place} exits with {self.status}: {messages}"
        return printed

    def type(self, script):
        """Its stdout, which is a terminal, and its stderr, which is not, to keep bars out."""
        terminal, screen = pty.openpty()
        tty.setraw(screen)
        termios.tcsetwinsize(screen, TERMINAL_SIZE)
        with ThreadPoolExecutor(1) as pool:
            printed = pool.submit(read_to_end, terminal)
            with open(screen, "wb") as stdout:
                done = subprocess.run(
                    ["bash", "-c", script],
                    cwd=self.folder,
                    env=self.variables,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=subprocess.PIPE,
                    text=True,
                    timeout=TIMEOUT_SECONDS,
                )
        self.status = done.returncode
        return printed.result(), done.stderr

    def checked_shell(self, script):
        programs = re.findall(r"(?:^|\| )\s*([^\s#]+)", script.replace("\\\n", ""), re.MULTILINE)
        assert set(programs) <= PROGRAMS, f"mark this block, or allow its programs:\n{script}"
        return self.checked(script)

    def checked(self, source):
        assert not ADDRESS.search(source), f"the tests have no such address:\n{source}"
        return source

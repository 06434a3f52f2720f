"""Follows a page as its reader would: types its blocks in order, and compares what they print."""

import os
import re
import subprocess
import sys
from tempfile import TemporaryFile

from support.command import TIMEOUT_SECONDS
from support.terminal import Terminal

from .pages import PROJECT

# A block that starts any other program, or names any other address, fails before it is run: it
# could install something, or reach beyond this machine.
PROGRAMS = {"./run", "finetooth", "echo", "find", "mkdir"}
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
        with Terminal(rows=50, columns=100) as terminal, TemporaryFile("w+") as messages:
            shell = subprocess.Popen(
                ["bash", "-c", script],
                cwd=self.folder,
                env=self.variables,
                stdin=subprocess.DEVNULL,
                stdout=terminal.device,
                stderr=messages,
            )
            printed = terminal.read_to_end()
            self.status = shell.wait(TIMEOUT_SECONDS)
            messages.seek(0)
            return printed, messages.read()

    def checked_shell(self, script):
        programs = re.findall(r"(?:^|\| )\s*([^\s#]+)", script.replace("\\\n", ""), re.MULTILINE)
        assert set(programs) <= PROGRAMS, f"mark this block, or allow its programs:\n{script}"
        return self.checked(script)

    def checked(self, source):
        assert not ADDRESS.search(source), f"the tests have no such address:\n{source}"
        return source

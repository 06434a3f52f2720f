"""A terminal for a process to write to, and to type into."""

import contextlib
import os
import pty
import re
import select
import subprocess
import termios

from support.command import TIMEOUT_SECONDS


class Terminal:
    def __init__(self, rows=24, columns=120):
        #: `device` is for the process, as its stdin, stdout or stderr.
        self._screen, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (rows, columns))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._let_go()
        os.close(self._screen)

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def read_until(self, pattern):
        """The match, in what has been shown since the last read."""
        shown = b""
        while not (match := re.search(pattern, shown.decode(errors="replace"), re.DOTALL)):
            shown += self._read()
            assert len(shown) < 100_000, shown[-500:]
        return match

    def read_to_end(self):
        """All that is shown until the processes that have the device end."""
        self._let_go()
        shown = b""
        # Linux ends a terminal with EIO.
        with contextlib.suppress(OSError):
            while piece := self._read():
                shown += piece
        return shown.decode().replace("\r\n", "\n")

    def _read(self):
        assert select.select([self._screen], [], [], TIMEOUT_SECONDS)[0], "nothing more is shown"
        return os.read(self._screen, 1 << 16)

    def _let_go(self):
        if self.device is not None:
            os.close(self.device)
            self.device = None


def shown_by(*args, status=0, env=None, columns=120):
    """What `finetooth ARGS` prints to a terminal. Messages and the progress bar are left out."""
    with Terminal(columns=columns) as terminal:
        process = subprocess.Popen(
            ["finetooth", *map(str, args)],
            stdin=subprocess.DEVNULL,
            stdout=terminal.device,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"NO_COLOR": "1"} | (env or {}),
        )
        shown = terminal.read_to_end()
        assert process.wait(TIMEOUT_SECONDS) == status
    return shown

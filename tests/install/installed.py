"""Uses an installation as someone would who has nothing else of ours."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq


@dataclass
class Installed:
    prefix: Path
    folder: Path

    def run(self, *command, status=0, env=None):
        variables = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
        variables |= {"PATH": f"{self.prefix}/bin:{os.defpath}", "HOME": str(self.folder)}
        done = subprocess.run(
            command,
            env=variables | (env or {}),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stderr
        return done

    def python(self, program, *arguments, env=None):
        """What the program prints. It must also end in silence."""
        done = self.run(self.prefix / "bin/python", "-c", program, *arguments, env=env)
        assert done.stderr == ""
        return done.stdout


def rows_of_events(folder):
    files = folder.glob("events/*/*.parquet")
    whole = (file for file in files if file.read_bytes().endswith(b"PAR1"))
    return sum(pq.read_metadata(file).num_rows for file in whole)


def lines_of_dump(folder):
    return (folder / "lustre_debug.out").read_bytes().count(b"\n")

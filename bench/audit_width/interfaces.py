"""One audit through the command, Python and C++, each as a whole process that writes the report."""

import sys
import tempfile
from pathlib import Path

from bench.audit import answers, speed
from bench.audit.shapes import Shape
from bench.audit_width import inputs
from bench.measure import Command, measure
from bench.report import print_table

SCRIPT = "import sys, finetooth; finetooth.audit(sys.argv[1]).write(sys.argv[2])"


def time_interfaces(shape: Shape) -> list[str]:
    shape.warm_page_cache()
    folder = shape.folder()
    _, expected = speed.time_finetooth(shape, str(folder), [], runs=1)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.jsonl")

        def check(_: str) -> None:
            if answers.rows_by_file(report.read_text()) != expected:
                raise SystemExit(f"bench: the interfaces differ on {shape.label()}")
            report.unlink()

        commands: list[Command] = [
            ["finetooth", "audit", folder, "-o", report, "--fail-on", "never"],
            [sys.executable, "-c", SCRIPT, folder, report],
            ["audit_program", folder, report],
        ]
        timings = [measure(command, check, budget_seconds=1) for command in commands]
    return [shape.label(), *(each.time_text(3) for each in timings)]


def print_interfaces(sizes: list[str]) -> None:
    large = inputs.SHAPES["lz4"]
    rows = [time_interfaces(large if size == "large" else inputs.tiny(large)) for size in sizes]
    print_table(["Data", "Command", "Python", "C++"], rows)

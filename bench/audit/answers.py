"""Checks that finetooth and a peer found the same."""

import contextlib
import json
import math
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from pathlib import PurePath

from bench.audit.peers.job import Row
from bench.audit.shapes import Shape

# Peers round after every addition, some of them in 32 bits.
SUM_TOLERANCE = 1e-5
FLOAT32_TOLERANCE = 1e-7


def rows_by_file(output: str) -> dict[str, Row]:
    rows = map(json.loads, output.splitlines())
    return {PurePath(row.pop("file")).name: row for row in rows}


def check_complete(rows: dict[str, Row], shape: Shape) -> None:
    whole = sum(
        row["status"] == "ok" and row["rows"] == shape.rows_per_file for row in rows.values()
    )
    if not whole == len(rows) == shape.files:
        raise SystemExit(f"bench: finetooth read {whole} of {shape.files} files of {shape.name}")


def check_agreement(ours: dict[str, Row], peer: str, output: str) -> None:
    theirs = rows_by_file(output)
    if theirs.keys() != ours.keys():
        raise SystemExit(f"bench: {peer} reports other files than finetooth")
    for file, row in theirs.items():
        for field, value in row.items():
            if not _same(field, ours[file][field], value):
                raise SystemExit(
                    f"bench: {field} of {file} is {ours[file][field]!r} "
                    f"to finetooth and {value!r} to {peer}"
                )


def _same(field: str, ours: object, theirs: object) -> bool:
    if isinstance(ours, float) and isinstance(theirs, int | float):
        is_sum = field.endswith((".sum", ".mean"))
        return math.isclose(ours, theirs, rel_tol=SUM_TOLERANCE if is_sum else FLOAT32_TOLERANCE)
    if field in ("ts.min", "ts.max"):
        return _instant(ours) == _instant(theirs)
    if isinstance(ours, str) and isinstance(theirs, str) and ours != theirs:
        if ours.endswith("…"):
            return theirs.startswith(ours.removesuffix("…"))
        # Decimals, whose zeros some peers drop.
        with contextlib.suppress(InvalidOperation):
            return Decimal(ours) == Decimal(theirs)
    return ours == theirs


def _instant(text: object) -> datetime:
    time = datetime.fromisoformat(str(text))
    return time if time.tzinfo else time.replace(tzinfo=UTC)

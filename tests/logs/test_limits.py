"""What happens at and past each limit of size and nesting. test_reading.py has the longest line."""

import json
import lzma
import struct
import zlib

import pytest
from support.command import finetooth

from logs.runs import column, fields, parsed, rows


def zstd_with_window(bits):
    """One frame, of one raw block that holds a line."""
    return b"\x28\xb5\x2f\xfd\0" + bytes([(bits - 10) << 3]) + b"\x11\0\0a\n"


def xz_with_window(bits):
    archive = bytearray(lzma.compress(b"a\n"))
    # The block's header follows the stream's 12 bytes, and ends in its own checksum.
    archive[16] = 40 if bits == 32 else 2 * (bits - 12)
    archive[20:24] = struct.pack("<I", zlib.crc32(archive[12:20]))
    return bytes(archive)


@pytest.mark.parametrize("with_window", [zstd_with_window, xz_with_window])
def test_an_archives_window(write, with_window):
    assert column("line", "show", write(with_window(31))) == ["a"]
    refusal = finetooth("logs", "show", write(with_window(32)), status=2).stderr
    assert "window of more than 2 GiB" in refusal


def test_a_regex(write):
    path = write("order 00012345\norder 99999999\n")
    many = "|".join(f"{number:08}" for number in range(0, 70_000, 5))
    assert column("matched", "count", path, "--grep", many) == [1]
    for pattern, cause in [(r"\pL{1000}" * 9, "too large"), ("a{1001}", "repetition")]:
        assert cause in finetooth("logs", "count", path, "--grep", pattern, status=2).stderr


def test_json_of_any_depth_keeps_its_other_fields():
    depth = 100_000
    array = "[" * depth + "]" * depth
    nested = '{"":' * depth + "1" + "}" * depth
    [row] = parsed(f'{{"array":{array},"a":{nested},"level":"error"}}')
    assert (row["level"], row["array"]) == ("error", array)
    assert row["a".ljust(200, ".")] == nested[4 * 199 : -199]


def test_keys_past_the_last_column_go_to_extra():
    event = {f"k{number}": number for number in range(20_000)}
    [row] = parsed(json.dumps(event))
    assert len(row) == 500 + 1
    in_columns = {name: value for name, value in row.items() if name in event}
    assert in_columns | json.loads(row["extra"]) == event


def test_the_rows_of_a_timeline(write):
    path = write("2025-01-01 00:00:00 INFO a\n2025-06-01 00:00:00 INFO b\n")
    assert len(rows("timeline", path, "--every", "1h")) == 151 * 24 + 1
    refusal = finetooth("logs", "timeline", path, "--every", "1s", status=2).stderr
    assert "more than 10,000,000 rows" in refusal


@pytest.mark.parametrize(("excess", "taken"), [(0, 42), (1, 4)])
def test_the_record_that_a_continuation_line_takes_its_fields_from(write, excess, taken):
    record = "ERROR ".ljust((256 << 10) - len(" 42") + excess, "x") + " 42"
    # The limit holds only for lines in a later block than their record.
    path = write(f"{record}\n" + "  at a.b(C.java)\n" * 100_000 + "  last\n")
    pattern = r"^(?P<level>[A-Z]+) x+ (?P<request>\d+)"
    found = rows("parse", path, "--pattern", pattern, "--grep", "ERROR|last")
    assert [fields(row, "level", "request") for row in found] == [("error", 42), ("error", taken)]


def test_the_number_of_splits(write):
    path = write(b"a\n" * (1 << 23))
    refusal = finetooth("logs", "count", path, "--split-size", 1, status=2).stderr
    assert "16 million splits" in refusal


def test_what_a_template_reads_and_keeps(write):
    start = "x" * 1000
    [row] = rows("templates", write(f"{start} opened {'y' * 3000}\n{start} closed\n"))
    assert (row["count"], len(row["example"])) == (2, 2000)

"""Flipped, cut and zeroed bytes in copies of good files of every kind."""

import io
import math
import random
import resource
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support.audit import audit_exactly, write
from support.command import is_sanitised, json_rows
from support.oracle import METRICS
from support.parquet_editor import PageHeader, edited_pages
from support.random_parquet import KINDS, write_random_files
from support.thrift import read_struct

MEMORY_CAP = 2_000_000_000
COPIES = 10_000
CRC = 4


class Original:
    """A good file, and which of its bytes are page headers and pages, found without finetooth."""

    def __init__(self, path):
        self.path, self.data = path, path.read_bytes()
        self.headers, self.pages, self.has_checksums = [], [], True
        metadata, stream = pq.read_metadata(path), io.BytesIO(self.data)
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            for chunk in map(group.column, range(group.num_columns)):
                start = stream.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
                while (at := stream.tell()) < start + chunk.total_compressed_size:
                    header = read_struct(stream)
                    self.has_checksums &= CRC in header
                    self.headers.append(range(at, body := stream.tell()))
                    end = stream.seek(header[PageHeader.COMPRESSED_SIZE], io.SEEK_CUR)
                    self.pages.append(range(body, end))
        self.footer = range(len(self.data) - 8 - metadata.serialized_size, len(self.data))

    def part_changed_in(self, copy):
        if len(copy) != len(self.data):
            return "length"
        parts = {"page": self.pages, "footer": [self.footer], "header": self.headers}
        for part, spans in parts.items():
            if any(copy[s.start : s.stop] != self.data[s.start : s.stop] for s in spans):
                return part
        return "magic"


def damaged(original, chance):
    copy = bytearray(original.data)
    while copy == original.data:
        spans = chance.choice([[range(len(copy))], original.pages, original.headers])
        at = chance.choice(chance.choice([span for span in spans if span]))
        size = min(chance.choice([1, 1, 2, 8, 100, 4096]), len(copy) - at)
        match chance.choices(["bit", "bytes", "zero", "cut end", "cut out"], [6, 4, 6, 1, 3])[0]:
            case "bit":
                copy[at] ^= 1 << chance.randrange(8)
            case "bytes":
                for place in [at, *chance.sample(range(len(copy)), chance.choice([0, 0, 3]))]:
                    copy[place] ^= chance.randrange(1, 256)
            case "zero":
                copy[at : at + size] = bytes(size)
            case "cut end":
                del copy[at:]
            case "cut out":
                del copy[at : at + size]
    return copy


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def results_in(folder):
    """By file: its error, or else its metrics. A crash or a hang fails here."""
    # A sanitiser reserves terabytes of addresses.
    cap = None if is_sanitised() else cap_memory
    # The long form, because damaged names would give the wide one thousands of fields.
    flags = ["--long", "--fail-on", "never", "--threads", 2]
    results = defaultdict(list)
    for row in json_rows("audit", folder, *flags, status=(0, 2), preexec_fn=cap):
        if row["status"] == "ok":
            results[Path(row["file"])].append([row[f] for f in ("column_name", "rows", *METRICS)])
        else:
            results[Path(row["file"])] = row["error"]
    assert results.keys() == set(folder.iterdir())
    return results


def write_originals(folder, kind, **options):
    folder.mkdir()
    write_random_files(folder, kind, ("few",), **options)
    audit_exactly(folder)
    return [Original(path) for path in sorted(folder.iterdir())]


def check_copies(folder, copies, expected):
    """Counts the copies by the part that was damaged, and by whether that was reported."""
    folder.mkdir()
    paths = [folder / f"{n}-{original.path.name}" for n, (original, _) in enumerate(copies)]
    for path, (_, copy) in zip(paths, copies, strict=True):
        path.write_bytes(copy)
    results, outcomes = results_in(folder), Counter()
    for path, (original, copy) in zip(paths, copies, strict=True):
        result, part = results[path], original.part_changed_in(copy)
        is_ok = not isinstance(result, str)
        assert is_ok or "out of memory" not in result, path
        outcomes[part, "ok" if is_ok else "reported"] += 1
        # No checksum covers a header, but damage there must be harmless if it passes. A footer
        # with another name or type for a column cannot be told from the true one.
        if is_ok and original.has_checksums and part != "footer":
            assert part == "header", f"{path} is ok, with damage to its {part}"
            assert result == expected[original.path], f"{path} is ok, with wrong metrics"
    shutil.rmtree(folder)
    return outcomes


def slow_but_for(*quick):
    return [pytest.param(kind, marks=() if kind in quick else pytest.mark.slow) for kind in KINDS]


@pytest.mark.parametrize("checksums", [False, True], ids=["bare", "checksums"])
@pytest.mark.parametrize("kind", slow_but_for("float32", "string"))
def test_damage_never_stops_the_scan_or_passes_a_checksum(tmp_path, kind, checksums):
    good, chance = tmp_path / "good", random.Random(f"{kind} {checksums}")
    originals = write_originals(good, kind, row_counts=(9, 65, 257), checksums=checksums)
    assert {original.has_checksums for original in originals} == {checksums}
    chosen = chance.choices(originals, k=math.ceil(COPIES / len(KINDS) / 2))
    copies = [(original, damaged(original, chance)) for original in chosen]
    outcomes = check_copies(tmp_path / "copies", copies, results_in(good))
    print(dict(outcomes))
    assert outcomes["page", "reported"] > 0
    assert outcomes["header", "reported"] > 0


def test_the_default_memory_limit_heeds_the_cap(tmp_path):
    if is_sanitised():
        pytest.skip("a sanitiser cannot start under the cap")
    with edited_pages(
        write(tmp_path / "bad.parquet", {"x": [1]}, data_page_version="1.0")
    ) as pages:
        pages[-1].header[PageHeader.UNCOMPRESSED_SIZE] = MEMORY_CAP // 4
    [error] = results_in(tmp_path).values()
    assert "the limit is" in error


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["boolean", "int32", "float64", "string"])
def test_no_flipped_bit_or_zeroed_byte_in_a_page_header_changes_a_result(tmp_path, kind):
    originals = write_originals(tmp_path / "good", kind, row_counts=(65,), checksums=True)
    expected = results_in(tmp_path / "good")
    for original in originals:
        data = original.data
        # The first pages are of a required column, and the last of a nested one.
        copies = [
            (original, data[:at] + bytes([byte]) + data[at + 1 :])
            for header in (*original.headers[:2], original.headers[-1])
            for at in header[:32]
            for byte in {0, *(data[at] ^ 1 << bit for bit in range(8))} - {data[at]}
        ]
        assert check_copies(tmp_path / "copies", copies, expected)["header", "reported"] > 0

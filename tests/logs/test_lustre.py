import collections
import gzip
import re
import struct
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from support.command import finetooth

from examples.make_lustre_dump import binary_records
from logs.runs import column, fields, parsed, rows

RECORD = re.compile(
    r"([0-9a-f]{8}):([0-9a-f]{8}):(\d+)(?:\.(\d+)(F)?)?:(\d+)\.(\d{6}):(\d+):(\d+):(\d+):"
    r"\(([^:]+):(\d+):([^()]*)\(\)\) (.*)"
)


def line(text="x", mask="00000040", seconds=0, pid=7):
    return f"00000004:{mask}:1.0:{1740839400 + seconds}.000000:0:{pid}:0:(a.c:1:f()) {text}\n"


def section(summary, name):
    return [row for row in summary if row["section"] == name]


def test_headers_from_1_8_on(corpus):
    paths = list((corpus / "logs" / "lustre").glob("*.log"))
    assert paths
    for path in paths:
        for row, text in zip(rows("parse", path), path.read_text().splitlines(), strict=True):
            _, _, cpu, _, _, seconds, micro, _, pid, _, file, number, function, message = (
                RECORD.fullmatch(text).groups()
            )
            time = datetime.fromtimestamp(int(seconds), UTC).replace(microsecond=int(micro))
            assert datetime.fromisoformat(row["time"]) == time
            assert fields(row, "cpu", "pid", "source_line") == (int(cpu), int(pid), int(number))
            assert fields(row, "source_file", "function", "message") == (file, function, message)


def test_masks_are_names_and_give_the_level(write):
    masks = ["00000001", "02000400", "00020400", "00060000"]
    path = write("".join(line(mask=mask) for mask in masks))
    assert [fields(row, "subsystem", "mask", "level") for row in rows("parse", path)] == [
        ("mds", "trace", "debug"),
        ("mds", "warning+console", "warning"),
        ("mds", "warning+error", "error"),
        ("mds", "error+emerg", "fatal"),
    ]
    assert column("line_number", "show", path, "--where", "mask=warning") == [2, 3]
    assert column("line_number", "show", path, "--where", "mask!=error") == [1, 2]
    assert column("line_number", "show", path, "--where", "mask=console+warning") == [2]
    assert (
        "did you mean warning"
        in finetooth("logs", "count", path, "--where", "mask=warnin", status=2).stderr
    )


UUID = "7d4fb15c-1b1c-295f-e466-ea7d77089b52"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            f"Handled RPC pname:cluuid+ref:pid:xid:nid:opc "
            f"ll_mgs_00:{UUID}+9:4055:x133:12345-0@lo:400 "
            "Request procesed in 45us (77us total) trans 0 rc -2/0",
            {"nid": "0@lo", "client_uuid": UUID, "xid": 133, "opcode": 400, "rc": -2},
        ),
        (
            "Handling RPC pname:cluuid+ref:pid:xid:nid:opc "
            "ll_ost_26:fs-MDT0000-mdtlov_UUID+5:27309:266:12345-192.0.2.1@tcp1:8",
            {
                "nid": "192.0.2.1@tcp1",
                "client_uuid": "fs-MDT0000-mdtlov_UUID",
                "xid": 266,
                "opcode": 8,
                "target": "fs-MDT0000",
            },
        ),
        (
            f"Handling RPC req@00ff pname:cluuid+ref:pid:xid:nid:opc:job "
            f"ll_ost_io00:{UUID}+5:1:x9:12345-192.0.2.1@o2ib:4:dd.0",
            {"nid": "192.0.2.1@o2ib", "client_uuid": UUID, "xid": 9, "opcode": 4, "job": "dd.0"},
        ),
        (
            f"@@@ phase  req@00b958be x176/t0(0) o10->{UUID}@192.0.2.10@tcp:309/0 "
            "fl New:/0/ffffffff rc 0/-1 job:'cp.500'",
            {
                "nid": "192.0.2.10@tcp",
                "client_uuid": UUID,
                "xid": 176,
                "opcode": 10,
                "rc": 0,
                "job": "cp.500",
            },
        ),
        ("Process leaving (rc=18446744073709551499 : -117 : ffffffffffffff8b)", {"rc": -117}),
        (
            "### ns: filter-lustre-OST000a_UUID lrc: 3/0,0 rrc: 3 req@ffff88",
            {"target": "lustre-OST000a"},
        ),
    ],
)
def test_fields_of_the_message(message, expected):
    [row] = parsed(line(message))
    names = ["nid", "client_uuid", "target", "opcode", "xid", "job", "rc"]
    assert {name: row[name] for name in names if row[name] is not None} == expected


def test_lctls_own_count_is_no_continuation():
    text = line("a\n more", "00020000") + "Debug log: 1 lines, 1 kept, 0 dropped, 0 bad.\n"
    assert [row["level"] for row in parsed(text)] == ["error", "error", None]


def test_a_binary_dump_reads_as_its_text(write, dump):
    binary = b"".join(binary_records(dump.read_text()))
    for data in (binary, gzip.compress(binary)):
        assert (
            finetooth("logs", "show", write(data), "--split-size", 999).stdout == dump.read_text()
        )


def test_a_damaged_binary_dump_gives_its_sound_records(write):
    one, two, three = binary_records(line("one") + line("two") + line("three"))
    path = write(one + struct.pack("<I", 47) + two[4:] + three + one[:-3])
    assert column("message", "parse", path, status=2) == ["one", "three"]


def test_the_example_is_what_its_script_writes(project, dump, tmp_path):
    script = project / "examples" / "make_lustre_dump.py"
    subprocess.run([sys.executable, script, tmp_path / "dump"], check=True)
    assert (tmp_path / "dump").read_bytes() == dump.read_bytes()


@pytest.mark.parametrize("split_size", ["16M", "700"])
def test_the_summary_finds_the_storm_and_who_was_behind_it(dump, split_size):
    lines = dump.read_text().splitlines()
    serving, behind, times = {}, collections.Counter(), []
    for found in filter(None, map(RECORD.fullmatch, lines)):
        if found[14].startswith("Handling RPC"):
            serving[found[9]] = re.search(r"12345-([^:]+)", found[14])[1]
        elif "Change mfd" in found[14]:
            behind[serving[found[9]]] += 1
            times.append(int(found[6]))

    summary = rows("summary", dump, "--split-size", split_size)
    top = section(summary, "top_template")[0]
    assert "Change mfd" in top["name"]
    assert top["count"] == len(times)
    assert top["percent"] == pytest.approx(100 * len(times) / len(lines))
    assert int(datetime.fromisoformat(top["first"]).timestamp()) == min(times)
    clients = [row for row in section(summary, "template_client") if row["detail"] == top["name"]]
    assert [fields(row, "name", "count") for row in clients] == behind.most_common(3)
    [burst] = section(summary, "burst")
    assert burst["name"] == top["name"]
    assert abs(datetime.fromisoformat(burst["first"]).timestamp() - min(times)) <= 10
    for row in section(summary, "incident") + section(summary, "lead_up"):
        assert lines[row["line_number"] - 1] == row["detail"]


def test_what_led_to_an_incident_is_its_thread_lock_and_client(write):
    lock = "lock: ffff88/0xb105f2d3186c659d"
    path = write(
        line(f"connection from {UUID}@192.0.2.1@tcp", seconds=1, pid=1)
        + line(f"updating export {UUID}", seconds=2, pid=2)
        + line("a timer, which is no thread", seconds=3, pid=0)
        + line("from 192.0.2.11@tcp", seconds=4, pid=3)
        + line(f"### evicting client at 192.0.2.1@tcp {lock}", "00020000", seconds=6, pid=0)
        # Binary dumps are not in order of time.
        + line(f"### blocking AST {lock}", seconds=5, pid=4)
        + line("LBUG", "00040000", seconds=7, pid=3)
        + line(f"too late {lock}", seconds=8, pid=3)
    )
    told = [row for row in rows("summary", path) if row["section"] in ("incident", "lead_up")]
    assert [fields(row, "name", "line_number") for row in told] == [
        *[("eviction", 5), ("client", 1), ("client", 2), ("lock", 6)],
        *[("LBUG", 7), ("thread", 4)],
    ]

"""Writes a synthetic debug dump of a Lustre metadata server: `make_lustre_dump.py OUT [LINES]`.

No line comes from a real system, and the addresses are those reserved for documentation. It tells
one story in ten minutes. Three clients begin to open and close files in a storm, which makes two
lines in five the same mfd message. One of them is evicted, and then a thread fails an assertion.
"""

import random
import re
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

START_SECONDS = 1_740_839_400
SPAN_MICROSECONDS = 600_000_000
# As shares of the lines, and of the time.
STORM_LINES = (0.14, 0.88)
STORM_TIME = (0.4, 0.8)
STORM_WEIGHTS = (5, 3, 2)
TARGET = "scratch-MDT0000"

MDS, CLASS, RPC, LDLM = "00000004", "00000020", "00000100", "00010000"
TRACE, INODE, INFO, DLMTRACE = "00000001", "00000002", "00000040", "00010000"
HA, RPCTRACE, WARNING, ERROR, EMERG = "00080000", "00100000", "02000400", "00020000", "00040000"


@dataclass(frozen=True)
class Client:
    nid: str
    uuid: str
    export: str


@dataclass(frozen=True)
class Record:
    subsystem: str
    mask: str
    place: str
    text: str


class Server:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.clients = [self.new_client(f"192.0.2.{host}@o2ib") for host in range(10, 210)]
        self.storming = [self.clients[index] for index in (147, 31, 78)]
        self.xid = 1_825_000_000_000_000

    def new_client(self, nid: str) -> Client:
        digits = f"{self.random.getrandbits(128):032x}"
        uuid = "-".join([digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]])
        return Client(nid, uuid, self.pointer())

    def pointer(self) -> str:
        return f"ffff8805{self.random.getrandbits(17) << 9:08x}"

    def fid(self) -> str:
        return f"[0x200000{self.random.getrandbits(8):03x}:0x{self.random.getrandbits(16):x}:0x0]"

    def lock(self, client: Client) -> str:
        handle, remote = self.random.getrandbits(64), self.random.getrandbits(64)
        return (
            f"ns: mdt-{TARGET}_UUID lock: {self.pointer()}/0x{handle:016x} lrc: 3/0,0 mode: PR/PR "
            f"res: {self.fid()}.0x0 bits 0x13 rrc: 2 type: IBT flags: 0x60200400000020 "
            f"nid: {client.nid} remote: 0x{remote:016x} expref: 52 timeout: 0 lvb_type: 0"
        )

    def request(self, pid: int, client: Client, opcode: int, work: list[Record]) -> list[Record]:
        self.xid += 64
        call = (
            f"RPC pname:cluuid+ref:pid:xid:nid:opc mdt00_{pid % 100:03}:{client.uuid}+5:"
            f"{self.random.randrange(2000, 30000)}:x{self.xid}:12345-{client.nid}:{opcode}"
        )
        took = self.random.randrange(20, 900)
        done = f"Handled {call} Request procesed in {took}us ({took + 31}us total) trans 0 rc 0/0"
        return [
            Record(
                RPC, RPCTRACE, "service.c:2084:ptlrpc_server_handle_request", f"Handling {call}"
            ),
            *work,
            Record(RPC, RPCTRACE, "service.c:2134:ptlrpc_server_handle_request", done),
        ]

    def mfd_change(self) -> Record:
        text = f"{self.fid()} Change mfd {self.pointer()} mode 0100102 -> 0100002."
        return Record(MDS, INODE, "mdt_open.c:482:mdt_mfd_set_mode", text)

    def storm_request(self, pid: int) -> list[Record]:
        [client] = self.random.choices(self.storming, STORM_WEIGHTS)
        changes = [self.mfd_change() for _ in range(self.random.randrange(3, 8))]
        return self.request(pid, client, 101, changes)

    def ordinary_request(self, pid: int, seconds: int) -> list[Record]:
        client = self.random.choice(self.clients)
        kind = self.random.random()
        if kind < 0.45:
            text = f"updating export {client.uuid} at {seconds} exp {client.export}"
            work = [Record(RPC, HA, "service.c:789:ptlrpc_update_export_timer", text)]
            return self.request(pid, client, 400, work)
        if kind < 0.75:
            text = f"### server-side enqueue handler, sending reply {self.lock(client)}"
            work = [Record(LDLM, DLMTRACE, "ldlm_lockd.c:1407:ldlm_handle_enqueue0", text)]
            return self.request(pid, client, 101, work)
        rc = -2 if kind < 0.8 else 0
        leaving = f"Process leaving (rc={rc % 2**64} : {rc} : {rc % 2**64:x})"
        count = f"GET export {client.export} refcount={self.random.randrange(3, 60)}"
        work = [
            Record(MDS, TRACE, "mdt_handler.c:1390:mdt_getattr", "Process entered"),
            Record(CLASS, INFO, "genops.c:968:class_export_get", count),
            Record(MDS, TRACE, "mdt_handler.c:1447:mdt_getattr", leaving),
        ]
        return self.request(pid, client, 33, work)

    def incidents(self) -> list[tuple[float, int, list[Record]]]:
        """Each with the share of the lines that come before it, and its thread."""
        client = self.storming[0]
        lock = self.lock(client)
        blocking = f"### server preparing blocking AST {lock}"
        waiting = f"### adding to wait list(timeout: 100, AT: on) {lock}"
        slow = f"{TARGET}: request from {client.nid} waited 41s in the queue"
        evicting = f"### lock callback timer expired after 100s: evicting client at {client.nid}"
        stale = f"{TARGET}: no handle for file close of {self.fid()}: rc = -116"
        close = "mdt_open.c:2163:mdt_mfd_close"
        trace = (
            "LBUG\nCall Trace:\n lbug_with_loc+0x4c/0xa0 [libcfs]\n mdt_mfd_close+0x5d/0x9f [mdt]"
        )
        crash = [
            self.mfd_change(),
            Record(MDS, ERROR, "mdt_open.c:2291:mdt_close_internal", stale),
            Record(MDS, EMERG, close, "ASSERTION( atomic_read(&o->mot_open_count) > 0 ) failed:"),
            Record(MDS, EMERG, close, trace),
        ]
        timer = "ldlm_lockd.c:334:waiting_locks_callback"
        return [
            (
                0.45,
                28011,
                [Record(LDLM, DLMTRACE, "ldlm_lockd.c:919:ldlm_server_blocking_ast", blocking)],
            ),
            (
                0.45,
                28011,
                [Record(LDLM, DLMTRACE, "ldlm_lockd.c:463:ldlm_add_waiting_lock", waiting)],
            ),
            (
                0.6,
                28004,
                [Record(RPC, WARNING, "service.c:2011:ptlrpc_server_handle_req_in", slow)],
            ),
            (0.758, 0, [Record(LDLM, ERROR, timer, f"{evicting} {lock}")]),
            (0.87, 28064, self.request(28064, client, 35, crash)[:-1]),
        ]


def share_of_time(share_of_lines: float) -> float:
    lines, times = (0, *STORM_LINES, 1), (0, *STORM_TIME, 1)
    part = sum(share_of_lines >= edge for edge in STORM_LINES)
    within = (share_of_lines - lines[part]) / (lines[part + 1] - lines[part])
    return times[part] + within * (times[part + 1] - times[part])


def line_of(record: Record, microseconds: int, pid: int) -> str:
    seconds, fraction = divmod(microseconds, 1_000_000)
    return (
        f"{record.subsystem}:{record.mask}:{pid % 24}.{0 if pid else 1}:{START_SECONDS + seconds}."
        f"{fraction:06}:0:{pid}:0:({record.place}()) {record.text}\n"
    )


def dump_records(count: int, seed: int = 1) -> Iterator[str]:
    """About `count` records, in order of time."""
    server = Server(seed)
    # Real dumps too start with leftovers in the buffer of an idle processor.
    label = "DEBUG MARKER: synthetic dump, written by make_lustre_dump.py"
    yield line_of(
        Record("00000001", INFO, "debug.c:345:libcfs_debug_mark_buffer", label), -54 * 10**9, 1
    )
    incidents = server.incidents()
    written = 0
    while written < count:
        progress = written / count
        now = int(share_of_time(progress) * SPAN_MICROSECONDS)
        pid = 28000 + server.random.randrange(64)
        if incidents and progress >= incidents[0][0]:
            _, pid, records = incidents.pop(0)
        elif STORM_LINES[0] <= progress < STORM_LINES[1] and server.random.random() < 0.63:
            records = server.storm_request(pid)
        else:
            records = server.ordinary_request(pid, START_SECONDS + now // 1_000_000)
        for record in records:
            share = share_of_time((written + server.random.random()) / count)
            yield line_of(record, int(share * SPAN_MICROSECONDS), pid)
            written += 1


def binary_records(text: str) -> Iterator[bytes]:
    """The records of a text dump as the kernel writes them, which `lctl dk FILE 1` keeps."""
    for record in re.split(r"(?m)^(?=[0-9a-f]{8}:)", text)[1:]:
        header, _, message = record.partition("()) ")
        subsystem, mask, *numbers, file, line, function = header.split(":")
        fields = [int(part) for number in (*numbers, line) for part in number.split(".")]
        body = f"{file[1:]}\0{function}\0{message}".encode()
        start = (48 + len(body), 0, int(subsystem, 16), int(mask, 16))
        yield struct.pack("<IIIIHHIQIIII", *start, *fields) + body


def write_dump(path: Path, count: int, seed: int = 1) -> None:
    with path.open("w") as out:
        out.writelines(dump_records(count, seed))


if __name__ == "__main__":
    write_dump(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2000)

"""Any bytes are a log, however they arrive."""

import bz2
import gzip
import lzma
import os
import random
import signal
import subprocess
import threading
import zipfile

import pyarrow
import pytest
from support.command import finetooth
from support.terminal import shown_by

from logs.runs import SPLIT_SIZES, all_words, column, lines_of, ranked_words, rows

VERBS = ["summary", "count", "words", "show", "templates", "timeline", "parse"]
COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
    "lz4": lambda data: pyarrow.compress(data, "lz4", asbytes=True),
}


@pytest.mark.parametrize("split_size", SPLIT_SIZES)
@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\n",
        b"a",
        b"a\r\nb\rc\n\nd",
        b"\r\n\r\n",
        b"\xef\xbb\xbfa\n",
        b"a\0b\n\xffc\xe2\x82\n",
    ],
)
def test_lines_are_pythons(write, data, split_size):
    shown = rows("show", write(data), "--split-size", split_size)
    assert [(row["line_number"], row["line"]) for row in shown] == [*enumerate(lines_of(data), 1)]


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_takes_an_empty_file_and_noise(write, verb):
    assert len(rows(verb, write(b""))) <= 3
    finetooth("logs", verb, write(b""))
    noise = write(random.Random(1).randbytes(20_000))
    for name in ["auto", "lustre", "syslog", "access", "json", "logfmt", "app"]:
        finetooth("logs", verb, noise, "--log-format", name)


def test_a_line_of_100_megabytes(write):
    path = write(b"first\n" + b"ab cde " * 15_000_000 + b"\nlast")
    assert rows("count", path, "--grep", "cde $")[0] | {"percent": 0} == {
        "lines": 3,
        "matched": 1,
        "percent": 0,
    }
    assert rows("words", path, "--top", 1) == [{"word": "cde", "count": 15_000_000}]
    assert sum(column("count", "templates", path)) == 3


def test_a_line_past_the_limit_is_refused_by_file_and_number(write):
    path = write(b"one\ntwo\n")
    os.truncate(path, 300 << 20)
    assert f"{path}: line 3 is longer" in finetooth("logs", "count", path, status=2).stderr


@pytest.mark.parametrize("name", COMPRESSORS)
def test_archives_of_several_members(write, dump, name):
    data = dump.read_bytes()
    archive = COMPRESSORS[name](data[:100_001]) + COMPRESSORS[name](data[100_001:])
    expected = ranked_words(data)
    assert all_words(write(archive), "--split-size", 1000) == expected
    assert all_words("-", input=archive) == expected


@pytest.mark.parametrize("name", COMPRESSORS)
def test_a_cut_archive_gives_what_can_be_read(write, dump, name):
    data = dump.read_bytes()
    cut = write(COMPRESSORS[name](b"one\ntwo\n") + COMPRESSORS[name](data)[:-900], "a.log")
    done = finetooth("logs", "show", cut, write("intact\n", "b.log"), status=2)
    assert f"{cut}: the {name} data is cut short" in done.stderr
    assert done.stdout.startswith(f"{cut}:one\n{cut}:two\n")
    assert done.stdout.endswith("b.log:intact\n")


@pytest.mark.parametrize("threads", [1, 4])
def test_xz_in_many_blocks_whole_and_cut(write, dump, threads):
    archive = subprocess.check_output(["xz", "-1", "-T2", "--block-size=20000", "-c", dump])
    whole = finetooth("logs", "show", write(archive), "--threads", threads).stdout
    assert whole == dump.read_text()
    cut = finetooth("logs", "show", write(archive[:-9000]), "--threads", threads, status=2)
    assert "cut short" in cut.stderr
    assert len(cut.stdout) > len(whole) / 2
    assert whole.startswith(cut.stdout[:-1])


def test_a_zip_archive_is_not_taken_for_text(tmp_path):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.writestr("a.log", "one\n")
    done = finetooth("logs", "show", tmp_path, status=2)
    assert (done.stdout, "unpack it first" in done.stderr) == ("", True)


def test_a_wrong_checksum_is_reported(write):
    archive = bytearray(gzip.compress(b"one\ntwo\n"))
    archive[-6] ^= 1
    assert "damaged" in finetooth("logs", "count", write(bytes(archive)), status=2).stderr


@pytest.mark.parametrize(
    ("encoding", "flags"),
    [
        ("utf-16", []),
        ("utf-8-sig", []),
        ("utf-16-be", ["--encoding", "utf-16be"]),
        ("cp1252", ["--encoding", "cp1252"]),
    ],
)
def test_encodings(write, encoding, flags):
    text = ("Größe €5\r\n" if encoding == "cp1252" else "Größe \U00020bb7\U00020bb7€5\r\n") * 20_000
    path = write(text.encode(encoding))
    assert all_words(path, "--split-size", "10K", *flags) == ranked_words(text.encode())


def test_damaged_utf_16_is_replaced_as_python_does(write):
    data = "a\ud800b\n\udc00c".encode("utf-16", "surrogatepass") + b"d"
    assert column("line", "show", write(data)) == data.decode("utf-16", "replace").split("\n")


def test_files_are_taken_in_name_order_and_reports_are_skipped(write, tmp_path):
    write("second\n", "b.log")
    write(gzip.compress(b"first\n"), "a.log.gz")
    write("hidden\n", ".c.log")
    finetooth("logs", "summary", tmp_path, "-o", tmp_path / "page.html")
    assert column("line", "show", tmp_path) == ["first", "second"]
    assert "Would read 2 files" in finetooth("logs", "count", tmp_path, "--dry-run").stdout


@pytest.mark.parametrize("verb", VERBS)
def test_standard_input_gives_what_the_file_gives(dump, verb):
    flags = ["--format", "csv", *(["--templates"] if verb == "parse" else [])]
    from_file = finetooth("logs", verb, dump, *flags).stdout.replace(f"{dump},", "'-,")
    assert finetooth("logs", verb, "-", *flags, input=dump.read_bytes()).stdout == from_file


def test_a_named_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=("a\nb\n",), daemon=True).start()
    assert column("lines", "count", pipe) == [2]


def live(*args):
    pipe = subprocess.PIPE
    return subprocess.Popen(["finetooth", "logs", *args], stdin=pipe, stdout=pipe, stderr=pipe)


def test_a_live_pipe_is_shown_as_it_comes_and_a_limit_ends_it():
    with live("show", "-", "--grep", "b", "--limit", "2") as process:
        for line in (b"b1\n", b"b2\n"):
            process.stdin.write(b"a\n" + line)
            process.stdin.flush()
            assert process.stdout.readline() == line
        assert process.wait(30) == 0


def test_ctrl_c_ends_a_wait_for_input():
    with live("show", "-") as process:
        process.stdin.write(b"a\n")
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130


@pytest.mark.parametrize("args", [["show"], ["parse", "--format", "csv"]])
def test_a_closed_pipe_ends_quietly(dump, args):
    with live(*args, dump) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(30) == 0
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "args",
    [
        *([verb] for verb in VERBS),
        ["count", "--by", "message,file"],
        ["timeline", "--by", "message"],
    ],
)
def test_control_characters_never_reach_a_terminal(write, args):
    hostile = "\x1b]0;title\x07 \x9b2J \x08\x7f"
    path = write(f"2025-01-01 00:00:00 ERROR {hostile}\n", "\x1b[2J.log")
    command = ["logs", *args, path, write("", "b.log")]
    shown = shown_by(*command)
    assert shown
    assert not set(shown + finetooth(*command).stderr) & set("\x1b\x07\x9b\x08\x7f")

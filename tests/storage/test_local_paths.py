import ctypes
import os

import pytest
from support.command import finetooth, json_rows
from support.shards import shard, write_files

TREE = ["data/day=1/a b.parquet", "data/day=1/café.parquet", "data/day=2/c.parquet"]


def obey_permissions():
    """Run before a program starts, this takes root's right to read everything away from it."""
    drop_capability, dac_override, dac_read_search = 24, 1, 2
    for capability in dac_override, dac_read_search:
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    write_files(tmp_path, TREE)
    monkeypatch.chdir(tmp_path)


def audit(*args, **options):
    return json_rows("audit", *args, "--fail-on", "never", **options)


def files(*args, **options):
    return [row["file"] for row in audit(*args, **options)]


def refusal(*args, **options):
    (line,) = finetooth("audit", *args, status=2, **options).stderr.splitlines()
    return line


@pytest.mark.parametrize(
    "paths",
    [
        ["./data//"],
        ["data/**/*.parquet"],
        ["data/**"],
        ["d?ta/day={1,2}"],
        ["data/*/*"],
        ["data/day=2", "data", "data/*/c.parquet", TREE[0]],
        TREE[::-1],
    ],
)
def test_every_way_to_name_the_files_gives_one_report(paths):
    assert files(*paths) == TREE
    assert audit(*paths) == audit("data")


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(TREE).encode(),
        "\r\n".join(["", *TREE, " ", ""]).encode("utf-8-sig"),
        "\r\n".join(TREE).encode("utf-16"),
        "\ufeff{}\r".format("\r".join(TREE)).encode("utf-16-be"),
        "".join(f' "./{path}"\t\n' for path in TREE).encode(),
        "".join(f"{path}\0" for path in TREE).encode(),
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "list.txt").write_bytes(content)
    assert files("--files-from", "list.txt") == TREE
    assert files("--files-from", "-", input=content) == TREE


def test_a_listed_file_that_has_gone_gets_a_row():
    rows = audit("--files-from", "-", input=f"{TREE[0]}\ngone[1].parquet\n", status=2)
    assert [row["status"] for row in rows] == ["ok", "unscanned"]
    assert rows[1]["file"] == "gone[1].parquet"
    assert rows[1]["error"].startswith("vanished")


def test_what_cannot_be_a_list_is_refused():
    assert "lists no file" in refusal("--files-from", "-", input="\n")
    assert "is a Parquet file" in refusal("--files-from", TREE[0])
    assert "UTF-8" in refusal("--files-from", "-", input="a\nb\n".encode("utf-16-le"))
    assert "No such file" in refusal("--files-from", "absent.txt")


def test_a_path_that_matches_nothing_is_refused(tmp_path):
    write_files(tmp_path, ["other/notes.txt", "other/_SUCCESS"])
    assert "dta: No such file" in refusal("data", "dta")
    assert "no file matches data/*.pq" in refusal("data/*.pq")
    assert "hidden or marker: 1" in refusal("other")
    assert "empty" in refusal("")


def test_a_name_that_exists_is_no_glob(tmp_path):
    write_files(tmp_path, ["x[1].parquet", "x1.parquet", "d[1]/a.parquet", "d1/a.parquet"])
    assert files("x[1].parquet") == ["x[1].parquet"]
    assert files("d[1]/*.parquet") == ["d[1]/a.parquet"]


@pytest.mark.parametrize("name", ["[old]", "[a,b]", "{}", "%%"])
def test_a_name_is_never_taken_for_a_list(tmp_path, name):
    write_files(tmp_path, [name])
    assert files(name) == [name]


def test_hidden_and_marker_names_are_skipped_and_counted(tmp_path):
    skipped = ["_SUCCESS", ".c.parquet.crc", "x_$folder$", "_temporary/0/a.parquet", "notes.txt"]
    taken = ["_day=3/a.parquet", "no_ending", "upper.PARQ"]
    write_files(tmp_path / "more", skipped + taken)
    assert files("more") == files("more/**/*") == [f"more/{name}" for name in taken]
    assert files("more/_temporary") == files("more/_t*") == ["more/_temporary/0/a.parquet"]
    assert files("more/notes.txt") == files("more/*.txt") == ["more/notes.txt"]
    summary = finetooth("audit", "more", "more/*", "--fail-on", "never").stdout
    assert "3 (hidden or marker)" in summary
    assert "1 (hidden folder)" in summary


@pytest.mark.parametrize(
    "pattern", ["day=1", "*/day=1/*", "data/day=1/", "[ac][ a]*", "[d]ay=[1]", "{cwd}/*/*1"]
)
def test_exclude(tmp_path, pattern):
    pattern = pattern.replace("{cwd}", str(tmp_path))
    assert files("data", "--exclude", pattern) == files(*TREE, "--exclude", pattern) == TREE[2:]


def test_links_are_followed_and_each_file_counts_once(tmp_path):
    write_files(tmp_path, ["outside/d.parquet"])
    for name, target in {
        "a-folder": "day=2",
        "a-file.parquet": "day=2/c.parquet",
        "day=1/up": "..",
        "self": "self",
        "latest": "gone",
        "out": "../outside",
    }.items():
        (tmp_path / "data" / name).symlink_to(target)
    expected = [*TREE, "data/out/d.parquet"]
    assert files("data") == files("data/**/*.parquet") == files("data/a-folder", "data") == expected


def test_hard_links_are_files_of_their_own():
    os.link(TREE[2], "data/day=2/d.parquet")
    assert files("data") == [*TREE, "data/day=2/d.parquet"]


def test_a_broken_link_to_a_shard_is_missing_data():
    os.symlink("gone", "data/z.parquet")
    assert audit("data", status=2)[-1]["error"].startswith("vanished: a link")


def test_pipes_and_devices_never_hang_a_scan():
    os.mkfifo("data/pipe.parquet")
    os.symlink("/dev/zero", "data/zero.parquet")
    assert files("data") == TREE
    rows = audit("data/pipe.parquet", "data/zero.parquet", status=2)
    assert [row["error"].partition(":")[0] for row in rows] == ["unsupported"] * 2


def test_a_name_that_is_not_utf8_is_read():
    with open(b"data/\xff.parquet", "wb") as file:
        file.write(shard())
    assert [row["rows"] for row in audit("data")] == [3] * 4


def test_an_unreadable_file_gets_a_row():
    os.chmod(TREE[2], 0)
    assert audit("data", status=2, preexec_fn=obey_permissions)[2]["error"].startswith("denied")


def test_an_unreadable_folder_makes_the_scan_incomplete():
    os.chmod("data/day=2", 0)
    try:
        done = finetooth("audit", "data", "--format", "csv", status=2, preexec_fn=obey_permissions)
        assert "cannot list data/day=2: Permission denied" in done.stderr
        assert TREE[1] in done.stdout
        assert files("data", "--exclude", "day=2", preexec_fn=obey_permissions) == TREE[:2]
    finally:
        os.chmod("data/day=2", 0o700)

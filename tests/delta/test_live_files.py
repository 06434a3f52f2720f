import os

import pytest
from support.command import finetooth, json_rows
from support.shards import write_files

from delta.tables import (
    HISTORIES,
    METADATA,
    PROTOCOL,
    Table,
    deletion_vectors,
    file_action,
    overwritten,
    remove,
    single_checkpoint,
    v2_json_checkpoint,
)


def audited(*args, below="", **options):
    rows = json_rows("audit", *args, "--fail-on", "never", **options)
    assert all(row["status"] == "ok" for row in rows)
    names = [row["file"].removeprefix(f"{below}/") for row in rows]
    assert len(set(names)) == len(names)
    return set(names)


def summary(*args, **options):
    return finetooth("audit", *args, "--fail-on", "never", **options).stdout


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path / "t")


@pytest.fixture
def days(table):
    """In each of four partitions, new.parquet has replaced old.parquet."""
    folders = [f"day={day}/hour={hour}" for day in (1, 2) for hour in (1, 2)]
    table.commit(0, *(table.add(f"{folder}/old.parquet") for folder in folders))
    table.commit(1, *(table.add(f"{folder}/new.parquet") for folder in folders))
    table.commit(2, *(remove(f"{folder}/old.parquet") for folder in folders))
    return table


@pytest.fixture
def upload(bucket, tmp_path):
    """Copies tmp_path to S3, and gives its URL and the variables that reach it."""

    def copy():
        bucket.minio.put_folder(bucket.name, tmp_path)
        return bucket.url, bucket.env

    return copy


@pytest.mark.parametrize("history", HISTORIES)
def test_only_live_files_are_audited(table, history, upload):
    live = history(table)
    assert audited(table.folder, below=table.folder) == live
    url, env = upload()
    assert audited(f"{url}/t", below=f"{url}/t", env=env) == live


def test_the_summary_gives_the_version_and_counts_what_it_left_out(table):
    overwritten(table)
    text = summary(table.folder)
    assert "only the live files of version 1" in text
    assert "3 (not live in its Delta table)" in text
    assert "Would read 1 file" in summary(table.folder, "--dry-run")


def test_all_files_ignores_the_log(table):
    overwritten(table)
    table.commit(2).write_text("damaged")
    assert len(audited(table.folder, "--all-files")) == 4


DAY_1 = {"day=1/hour=1/new.parquet", "day=1/hour=2/new.parquet"}
BOTH_DAYS = DAY_1 | {name.replace("day=1", "day=2") for name in DAY_1}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("", BOTH_DAYS),
        ("t/**/*.parquet", BOTH_DAYS),
        ("t/day=*/*/*.parquet", BOTH_DAYS),
        ("t/day=1", DAY_1),
        ("t/day=1/**/*.parquet", DAY_1),
        ("*/day=1/*/*.parquet", DAY_1),
        ("t/day=1/hour=2/", {"day=1/hour=2/new.parquet"}),
    ],
)
def test_any_path_into_a_table(days, tmp_path, upload, path, expected):
    assert audited(f"{tmp_path}/{path}", below=days.folder) == expected
    assert audited(path or ".", below="t", cwd=tmp_path) == expected
    url, env = upload()
    assert audited(f"{url}/{path}", below=f"{url}/t", env=env) == expected


def test_from_inside_a_table(days):
    assert audited(".", cwd=days.folder) == BOTH_DAYS
    assert audited(".", cwd=days.folder / "day=1/hour=1") == {"new.parquet"}
    assert audited("..", below="..", cwd=days.folder / "day=1") == BOTH_DAYS


def test_a_table_reached_twice_counts_once(days, tmp_path):
    assert len(audited("t/day=1", days.folder, "t", cwd=tmp_path)) == 4


def test_tables_beside_plain_folders_and_within_each_other(table, tmp_path):
    overwritten(table)
    overwritten(Table(table.folder / "inner"))
    write_files(tmp_path, ["plain/a.parquet", "t2/a.parquet"])
    expected = {"t/c.parquet", "t/inner/c.parquet", "plain/a.parquet", "t2/a.parquet"}
    assert audited(".", cwd=tmp_path) == expected


def test_a_file_named_outright_is_taken_even_if_removed(table):
    overwritten(table)
    assert audited("a.parquet", cwd=table.folder) == {"a.parquet"}
    assert audited(".", "a.parquet", cwd=table.folder) == {"a.parquet", "c.parquet"}


def test_a_shell_that_names_old_files_is_told(days):
    files = sorted(days.folder.rglob("day=*/*/*.parquet"))
    assert "version 2 no longer has 4 of the files named" in summary(*files)
    assert "no longer has 1 of" in summary("old.parquet", cwd=files[0].parent)
    assert "Delta" not in summary(*files, "--all-files")
    days.commit(3).write_text("{")
    assert len(audited(*files)) == 8


def test_a_folder_a_glob_and_a_list_give_the_same_report(days, tmp_path):
    days.commit(3, days.add("day=3/hour=1/new.parquet", deleted=2))
    listed = tmp_path / "live.txt"
    listed.write_text("".join(f"{file}\n" for file in days.folder.rglob("new.parquet")))
    runs = [
        finetooth("audit", *paths, "--format", "csv")
        for paths in ([days.folder], [days.folder / "**/*.parquet"], ["--files-from", listed])
    ]
    assert "Deletion vectors hide 2 rows" in runs[0].stderr
    assert len({(done.stdout, done.stderr) for done in runs}) == 1


def test_a_large_commit_needs_little_memory(table):
    padding = {"commitInfo": {"note": "x" * 300_000}}
    table.commit(0, *(action for n in range(60) for action in (padding, table.add(f"{n}.parquet"))))
    assert len(audited(table.folder, "--memory-limit", "64M", "--threads", 8)) == 60


def test_a_missing_live_file_gets_a_row(days, upload, tmp_path):
    (days.folder / "day=2/hour=1/new.parquet").unlink()
    url, env = upload()
    for base in (tmp_path, url):
        rows = json_rows("audit", f"{base}/t", status=2, env=env)
        assert [row["status"] for row in rows] == ["ok", "ok", "unscanned", "ok"]
        assert rows[2]["file"] == f"{base}/t/day=2/hour=1/new.parquet"
        assert rows[2]["error"].startswith("vanished")
        assert len(audited(f"{base}/t/day=1", env=env)) == 2
        assert len(audited(f"{base}/t", "--exclude", "day=2", env=env)) == 2


def test_rows_hidden_by_deletion_vectors_are_reported(table):
    deletion_vectors(table)
    assert "Deletion vectors hide 7 rows in 2 files" in summary(table.folder)
    assert "hide 3 rows in 1 file " in summary(table.folder, "--exclude", "a.parquet")
    assert "hide 7 rows" in finetooth("audit", table.folder, "--format", "csv").stderr


def test_a_shallow_clone_has_its_files_elsewhere(table, tmp_path):
    write_files(tmp_path, ["source/a.parquet", "source/b.parquet"])
    table.commit(
        0,
        file_action("add", "", uri=(tmp_path / "source/a.parquet").as_uri()),
        table.add("own.parquet", uri=f"file:{table.folder}/own.parquet"),
    )
    assert audited(table.folder, below=tmp_path) == {"source/a.parquet", "t/own.parquet"}


def test_a_log_on_s3_cannot_point_at_local_files(table, tmp_path, upload):
    write_files(tmp_path, ["private.parquet"])
    table.commit(0, file_action("add", "", uri=(tmp_path / "private.parquet").as_uri()))
    url, env = upload()
    assert "another kind of store" in finetooth("audit", f"{url}/t", env=env, status=2).stderr


def test_a_folder_marker_in_the_log_is_passed_over(table, bucket, upload):
    """S3's console makes such objects, whose last name is empty."""
    live = overwritten(table)
    url, env = upload()
    bucket.put({"t/_delta_log/": b""})
    assert audited(f"{url}/t", below=f"{url}/t", env=env) == live


def test_a_log_saved_by_an_editor(table):
    overwritten(table)
    for commit in table.log.iterdir():
        commit.write_bytes(b"\xef\xbb\xbf" + commit.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert audited(table.folder, below=table.folder) == {"c.parquet"}


def cut(path):
    path.write_bytes(path.read_bytes()[:-9])


CHECKPOINT, LAST = f"{5:020}.checkpoint.parquet", f"{6:020}.json"
NEWER_PROTOCOL = {"protocol": PROTOCOL["protocol"] | {"minReaderVersion": 4}}
DAMAGE = {
    f"{LAST}: line 2 is not valid JSON": lambda table: cut(table.log / LAST),
    f"{LAST}: it is empty": lambda table: table.commit(6),
    f"{LAST}: line 1 lacks a field": lambda table: table.commit(6, {"add": {"path": 1}}),
    "longer than the limit of 64 MiB": lambda table: os.truncate(table.commit(6), 2**30),
    "nests over 1024 deep": lambda table: table.commit(6).write_text("[" * 2000 + "]" * 2000),
    f"{CHECKPOINT}: the file ends after": lambda table: cut(table.log / CHECKPOINT),
    f"{CHECKPOINT}: it has no column add.path": lambda table: write_files(table.log, [CHECKPOINT]),
    f"{7:020}.json is missing": lambda table: table.commit(8, remove("a.parquet")),
    f"{0:020}.json is missing": lambda table: (table.log / CHECKPOINT).unlink(),
    "reader version 4": lambda table: table.commit(7, NEWER_PROTOCOL),
    "no commit": lambda table: [path.unlink() for path in table.log.iterdir()],
    "at abfss:": lambda table: table.commit(7, file_action("add", "", uri="abfss://c@a/x.parquet")),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_log_is_one_clear_line(table, cause):
    single_checkpoint(table)
    DAMAGE[cause](table)
    done = finetooth("audit", table.folder, status=2)
    (line,) = done.stderr.splitlines()
    assert f"cannot read the Delta log of {table.folder}: " in line
    assert cause in line
    assert "--all-files" in line


def test_a_missing_sidecar_is_named(table):
    v2_json_checkpoint(table)
    (table.log / "_sidecars/2.parquet").unlink()
    assert ": 2.parquet: No such file" in finetooth("audit", table.folder, status=2).stderr


def test_a_sidecar_is_looked_for_only_among_the_sidecars(table):
    (table.log / "_sidecars").mkdir()
    outside = table.sidecar("../outside.parquet", table.add("a.parquet"))
    outside["sidecar"]["path"] = "..%2Foutside.parquet"
    table.checkpoint(5, "parquet", PROTOCOL, METADATA, outside)
    assert ": outside.parquet: No such file" in finetooth("audit", table.folder, status=2).stderr


def test_one_damaged_log_does_not_stop_the_other_tables(table, tmp_path):
    overwritten(table)
    overwritten(Table(tmp_path / "good"))
    table.commit(2).write_text("{")
    assert audited(".", cwd=tmp_path, status=2) == {"good/c.parquet"}


@pytest.mark.parametrize(
    ("marker", "name"),
    [("metadata/00001-a.metadata.json", "an Iceberg"), (".hoodie/hoodie.properties", "a Hudi")],
)
def test_other_table_formats_get_a_note(tmp_path, upload, marker, name):
    write_files(tmp_path / "t", [marker, "data/a.parquet"])
    url, env = upload()
    for base in (tmp_path, url):
        note = f"{base}/t holds {name} table: files of old snapshots are included"
        assert note in summary(base, env=env)

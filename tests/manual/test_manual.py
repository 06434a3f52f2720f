import re
import subprocess

import pytest
from support.command import finetooth
from support.minio import aws_variables

from .pages import PAGES, PROJECT, anchors_of, blocks_of, links_of, name_of, prose_of
from .reader import Reader

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@pytest.fixture(scope="module")
def store(minio):
    """The variables that lead to s3://bucket/."""
    examples = PROJECT / "examples"
    objects = {str(path.relative_to(examples)): path for path in examples.glob("events/*/*")}
    objects |= {f"logs/{name}.out": examples / "lustre_debug.out" for name in ("mds", "oss")}
    minio.client.create_bucket(Bucket="bucket")
    minio.put("bucket", objects)
    return aws_variables(minio.port)


@each_page
def test_the_blocks_run_and_print_what_is_shown(page, tmp_path, request):
    blocks = blocks_of(page)
    uses_s3 = any("s3://" in block.text for block in blocks if not block.mark)
    Reader(tmp_path, request.getfixturevalue("store") if uses_s3 else {}).follow(blocks)


@each_page
def test_the_marks_of_other_blocks_hold(page):
    for block in blocks_of(page):
        if source := block.marked("quoted from"):
            assert "".join(block.text.split()) in "".join((PROJECT / source).read_text().split())
        elif test := block.marked("tested by"):
            assert "def test_" in (PROJECT / test).read_text(), block.place
        elif block.mark:
            assert block.marked("saved as") or block.marked("not run:"), block.place


def test_the_program_that_the_cpp_page_quotes_agrees_with_the_command(tmp_path):
    (tmp_path / "examples").symlink_to(PROJECT / "examples")
    printed = subprocess.check_output(["tour"], cwd=tmp_path, text=True)

    def counts(verb, *options):
        dump = PROJECT / "examples/lustre_debug.out"
        rows = finetooth("logs", verb, dump, *options, "--format", "csv").stdout.splitlines()[1:]
        return [": ".join(row.split(",")[:2]) for row in rows]

    summary = finetooth("audit", "examples/events", cwd=tmp_path, status=1).stdout
    causes = re.findall(r"^(?:error|warning) +(\w+)  (.*)", summary, re.MULTILINE)
    assert len(causes) == 4
    assert printed.splitlines() == [
        *(f"{kind}: {headline}" for kind, headline in causes),
        *counts("count", "--where", "level>=warning", "--by", "level"),
        *counts("words", "--min-length", 1, "--top", 3),
        "LBUG in thread 28064",
    ]


@each_page
def test_links_lead_somewhere(page):
    for link in links_of(page):
        if link.startswith("https://"):
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


@each_page
def test_the_sources_that_are_named_exist(page):
    folders = r"bench|cmake|examples|fuzz|include|packaging|python|scripts|src|tests"
    for path in re.findall(rf"`((?:{folders})/[\w./-]*)`", prose_of(page)):
        assert "NAME" in path or (PROJECT / path).exists(), path


def test_the_readme_leads_to_every_page():
    readme = PROJECT / "README.md"
    assert set(PAGES) - {PROJECT / link for link in links_of(readme)} == {readme}


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def all_options(*command):
    """Those that --help lists, for a command and all below it."""
    text = finetooth(*command, "--help").stdout
    section = re.search(r"^subcommands:\n((?: .*\n)*)", text, re.MULTILINE | re.IGNORECASE)
    below = re.findall(r"^  (\w+)", section[1], re.MULTILINE) if section else []
    return options_in(text).union(*(all_options(*command, name) for name in below))


def test_every_option_is_in_the_manual():
    options = all_options()
    assert {"--baseline", "--min-length"} <= options
    reference = "".join(prose_of(page) for page in PAGES if page.parent.name == "docs")
    assert options - options_in(reference) == {"--help"} - options_in(reference)


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("```sh\nfinetooth audit nowhere\n```", "exits with"),
        ("```console\n$ echo 1\n2\n```", "but it prints"),
        ("```console\n$ finetooth audit nowhere\n...\n```", "nowhere"),
        ("```python\nprint(1)\n```\n```text\n2\n```", "but it prints"),
        ("```python\nraise SystemExit(3)\n```", "exits with 3"),
        ("```yaml\nkind: Job\n```", "needs a mark"),
        ("```sh\ntrue\n```", "allow its programs"),
        ("```sh\necho tcp://127.0.0.1:1\n```", "no such address"),
    ],
)
def test_a_wrong_block_is_noticed(block, complaint, tmp_path, monkeypatch):
    monkeypatch.setattr("manual.pages.PROJECT", tmp_path)
    (tmp_path / "page.md").write_text(block)
    with pytest.raises(AssertionError, match=complaint):
        Reader(tmp_path, {}).follow(blocks_of(tmp_path / "page.md"))

import gzip
import os
import re
import shutil
import subprocess

import pytest
from support.command import TIMEOUT_SECONDS, finetooth
from support.dask_cluster import running_dask

from cli.help_pages import help_pages

ACCESS_LINE = '10.0.0.1 - - [01/Mar/2025:14:3{}:00 +0000] "GET / HTTP/1.1" {} 5 "-" "curl"\n'
APP_LINE = "2025-03-01 14:3{}:00,000 {} request {} failed\n"


def examples_in(page):
    return re.findall(r"^  (.+)", page.partition("\nExamples:\n")[2], re.MULTILINE)


@pytest.fixture
def folder(project, tmp_path):
    """Has the files that the examples name."""
    folder = tmp_path / "files"
    shutil.copytree(project / "examples/events", folder / "events")
    shutil.copy(project / "examples/lustre_debug.out", folder)
    app = "".join(APP_LINE.format(n, "ERROR" if n % 2 else "INFO", n) for n in range(9))
    (folder / "logs").mkdir()
    (folder / "logs/app.log").write_text(app)
    (folder / "app.log.gz").write_bytes(gzip.compress(app.encode()))
    (folder / "access.log").write_text(
        "".join(ACCESS_LINE.format(n, 200 + 100 * (n % 4)) for n in range(9))
    )
    return folder


def test_every_command_has_examples_of_itself():
    assert {(), ("merge",), ("logs", "parse")} <= help_pages().keys()
    for command, page in help_pages().items():
        assert any(" ".join(["finetooth", *command]) in each for each in examples_in(page)), command
        assert max(map(len, page.splitlines())) <= 100, command


def test_the_examples_run(folder, bucket, tmp_path):
    bucket.minio.put_folder(bucket.name, folder)
    with running_dask(tmp_path, workers=1, variables=bucket.env) as cluster:
        on_loopback = {"s3://bucket/": f"{bucket.url}/", "tcp://scheduler:8786": cluster.address}
        for page in help_pages().values():
            for example in examples_in(page):
                assert example.count("://") == sum(map(example.count, on_loopback)), example
                for shown, ours in on_loopback.items():
                    example = example.replace(shown, ours)
                run_example(example, folder, bucket.env)


def run_example(example, folder, variables):
    shell = match[1] if (match := re.search(r"completions (\w+)", example)) else "bash"
    if not shutil.which(shell):
        return
    setup = "autoload compinit; compinit -uD; " if shell == "zsh" else ""
    done = subprocess.run(
        [shell, "-c", setup + example],
        cwd=folder,
        env=os.environ | variables | {"HOME": str(folder.parent)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    # The events have faults, for which an audit exits with 1.
    allowed = (0, 1) if re.match(r"finetooth (audit|merge)", example) else (0,)
    assert (done.returncode in allowed, done.stderr) == (True, ""), example
    assert done.stdout or "completions" in example, example


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "a command is needed: audit, merge, logs or completions"),
        (["adit", "events"], "unknown command adit; did you mean audit"),
        (["logs"], "a verb is needed: summary, count, words, show, templates, timeline or parse"),
        (["logs", "sumary", "a.log"], "unknown verb sumary; did you mean summary"),
        (["audit", "events", "--colums=a"], "unknown option --colums; did you mean --columns"),
        (["completions", "csh"], "bash,zsh,fish"),
    ],
)
def test_a_wrong_command_is_named(arguments, message):
    assert message in finetooth(*arguments, status=2).stderr

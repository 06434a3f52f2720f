import os
import re
import shutil
import subprocess

import pytest
from support.command import finetooth
from support.terminal import Terminal

from cli.help_pages import help_pages

# What is typed before Tab, and the last word after it.
CASES = {
    "finetooth au": "audit",
    "finetooth logs tem": "templates",
    "finetooth audit --fail": "--fail-on",
    "finetooth audit --fail-on w": "warning",
    "finetooth audit --fail-on=n": "--fail-on=never",
    "finetooth audit --ignore null": "null_spike",
    "finetooth audit s3://bucket/a --long --list": "--list-bad",
    "finetooth audit ni": "night shift.log",
    "finetooth audit --rules=rul": "--rules=rules.toml",
    "finetooth audit --temp-dir r": "runs/",
    "finetooth audit --threads ni": "ni",
    "finetooth logs show --grep --sort ni": "night shift.log",
    "finetooth logs count --log-format lu": "lustre",
    "finetooth logs words --min": "--min-length",
    "finetooth logs count --min": "--min",
    "finetooth completions z": "zsh",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "night shift.log").touch()
    (tmp_path / "rules.toml").touch()
    (tmp_path / "runs").mkdir()
    return tmp_path


def require(shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")


def type_into(shell, setup, folder):
    """Presses Tab after each case, in an interactive shell, and has it print the last word."""
    require(shell[0])
    env = os.environ | {
        "HOME": str(folder),
        "TERM": "vt100",
        "PS1": "ready> ",
        "INPUTRC": os.devnull,
    }

    def send(keys, awaited):
        terminal.type(keys)
        return terminal.read_until(awaited)

    with Terminal() as terminal:
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.device)
        child = subprocess.Popen(shell, env=env, cwd=folder, start_new_session=True, **streams)
        try:
            send("", "ready> ")
            send(f'{setup}; last() {{ printf "<%s>" "${{@: -1}}"; }}; last set\n', "<set>.*ready> ")
            return {line: send(f"{line}\t\x01last \n", "<([^<>]*)>.*ready> ")[1] for line in CASES}
        finally:
            child.kill()
            child.wait()


def test_bash(folder):
    setup = "source <(finetooth completions bash)"
    assert type_into(["bash", "--norc", "-i"], setup, folder) == CASES


@pytest.mark.parametrize(
    "setup",
    [
        "compinit -uD; source <(finetooth completions zsh)",
        "finetooth completions zsh >runs/_finetooth; fpath+=$PWD/runs; compinit -uD",
    ],
    ids=["sourced", "in fpath"],
)
def test_zsh(folder, setup):
    setup = f"bindkey -e; unsetopt auto_remove_slash; autoload compinit; {setup}"
    assert type_into(["zsh", "--no-rcs", "-i"], setup, folder) == CASES


def test_fish(folder):
    require("fish")
    program = "finetooth completions fish | source; complete --do-complete $argv"
    for line, word in CASES.items():
        command = ["fish", "--no-config", "--command", program, line]
        env = os.environ | {"HOME": str(folder / "runs")}
        offered = subprocess.check_output(command, cwd=folder, env=env, text=True).splitlines()
        unchanged = line.endswith(f" {word}")
        assert [each.split("\t")[0] for each in offered] == ([] if unchanged else [word]), line


def test_every_option_in_the_help_is_offered():
    for command, page in help_pages().items():
        listed = re.findall(r"^ {2,}(?:(-\w), +)?(--[\w-]+)(?= |$)", page, re.MULTILINE)
        answer = finetooth("__complete", "--", *command, "-").stdout.splitlines()
        offered = {line.split("\t")[0] for line in answer[1:]}
        assert offered == {name for pair in listed for name in pair if name}, command


@pytest.mark.parametrize("typed", ["[]", "{}", "[audit,--]"])
def test_brackets_are_a_word_like_any_other(typed):
    assert finetooth("__complete", "--", typed).stdout == "words\n"

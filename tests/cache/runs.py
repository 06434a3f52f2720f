"""Audits with a cache, held against audits with none."""

import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

from support.command import finetooth

OPTIONS = ["--format", "jsonl", "--fail-on", "never"]


def settle():
    """Results of files that changed in the last two seconds are not kept."""
    time.sleep(2.1)


def reused(*args, cache, **options):
    """How many results the cache gave, having checked that the report is the same without it."""
    done = finetooth("audit", *args, *OPTIONS, "--cache", cache, **options)
    assert done.stdout == finetooth("audit", *args, *OPTIONS, **options).stdout
    return reuse_count(done.stderr)


def reuse_count(stderr):
    return int(re.search(r"Cache: ([\d,]+) files? reused", stderr)[1].replace(",", ""))


def query(cache, statement, *values):
    with closing(sqlite3.connect(cache, timeout=60)) as database, database:
        return database.execute(statement, values).fetchall()


def start(*args, env=None):
    command = ["finetooth", "audit", *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | (env or {}))


def stored(cache):
    with suppress(sqlite3.OperationalError):
        return query(cache, "SELECT count(*) FROM results")[0][0]
    return 0

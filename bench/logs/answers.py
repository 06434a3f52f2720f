"""The right answers, worked out in plain Python once for each input and then kept."""

import collections
import glob
import heapq
import json
import re
from pathlib import Path
from typing import Any

import pyarrow.parquet

from bench.data import generated
from bench.logs.inputs import INPUTS, Input

# A continuation line has its record's pid for finetooth, and none for a peer.
MOST_CONTINUATION_LINES = 3


def words_in(text: str) -> collections.Counter[str]:
    return collections.Counter(re.findall(r"\w{3,}", text.lower()))


def top_words(words: collections.Counter[str]) -> list[tuple[str, int]]:
    return heapq.nsmallest(20, words.items(), key=lambda item: (-item[1], item[0]))


def work_out(source: Input) -> dict[str, Any]:
    words: collections.Counter[str] = collections.Counter()
    groups: collections.Counter[str] = collections.Counter()
    lines = total = 0
    for path in glob.glob(source.path()):
        with open(path) as file:
            while batch := file.readlines(1 << 22):
                lines += len(batch)
                words.update(words_in("".join(batch)))
                if source.format == "json":
                    events = [json.loads(line) for line in batch]
                    groups.update(event["service"] for event in events)
                    total += sum(event["status"] for event in events)
                else:
                    pids = [line.split(":", 6)[5] for line in batch if line.startswith("0")]
                    groups.update(pids)
                    total += sum(map(int, pids))
    top = top_words(words)
    return {"lines": lines, "words": top, "distinct": len(words), "groups": groups, "total": total}


def answers_for(name: str) -> dict[str, Any]:
    name = "dump" if name == "gzip" else name

    def write(folder: Path) -> None:
        (folder / "answers.json").write_text(json.dumps(work_out(INPUTS[name])))

    kept = generated(f"logs-answers-{name}", write) / "answers.json"
    return dict(json.loads(kept.read_text()))


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"bench: wrong answer: {what}")


def pairs_in(printed: str) -> list[list[Any]]:
    rows = json.loads(printed)
    return [[*(row.values() if isinstance(row, dict) else row)][:2] for row in rows]


def check(job: str, name: str, printed: str, output: Path) -> None:
    right = answers_for(name)
    if job == "words":
        require(pairs_in(printed) == right["words"], f"the words of {name}")
    elif job == "count":
        found = {str(value): count for value, count in pairs_in(printed)}
        off = sum(abs(found.get(value, 0) - count) for value, count in right["groups"].items())
        require(sum(found.values()) == right["lines"], f"the lines of {name}")
        require(off <= MOST_CONTINUATION_LINES, f"the groups of {name}")
    else:
        column = "status" if INPUTS[name].format == "json" else "pid"
        table = pyarrow.parquet.read_table(output, columns=[column, "time"])
        total = int(table[column].drop_null().to_numpy().sum())
        require(table.num_rows == right["lines"], f"the rows of {name}")
        require(table["time"].null_count <= MOST_CONTINUATION_LINES, f"the times of {name}")
        require(0 <= total - right["total"] <= MOST_CONTINUATION_LINES * 2**15, f"{name}.{column}")

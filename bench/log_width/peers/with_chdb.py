import re

from bench.log_width.peers.job import PLACES, REGEXES, Job, run
from bench.logs.peers.job import Rows
from bench.logs.peers.with_chdb import query

FORMATS = {"parquet": "Parquet", "csv": "CSVWithNames", "jsonl": "JSONEachRow"}


def lines(job: Job) -> str:
    return f"file('{job.path}', LineAsString)"


def quoted(regex: str) -> str:
    return f"$regex${regex}$regex$"


def field(subject: str) -> str:
    if subject == "minute":
        return "left(line, 16)"
    if subject not in PLACES:
        regex, group = REGEXES[subject]
        return f"extractGroups(line, {quoted(regex)})[{group}]"
    value = "line"
    for separator, place in PLACES[subject]:
        value = f"splitByChar('{separator}', {value}, {place})[{place}]"
    return value


def count(job: Job) -> Rows:
    if job.subject == "json":
        events = f"file('{job.path}', JSONEachRow, 'service String')"
        return query(f"SELECT service, count() FROM {events} GROUP BY 1")
    top = "ORDER BY 2 DESC, 1 LIMIT 20" if job.subject == "path" else ""
    return query(f"SELECT {field(job.subject)}, count() FROM {lines(job)} GROUP BY 1 {top}")


def words(job: Job) -> Rows:
    # Its tokens end only at ASCII, and the one other mark in these logs is the full stop of CJK.
    small = "lower(line)" if job.subject == "ascii" else "lowerUTF8(replaceAll(line, '。', ' '))"
    return query(
        f"""SELECT arrayJoin(tokens({small}, 'splitByNonAlpha')) AS word, count() AS n
        FROM {lines(job)} GROUP BY word HAVING lengthUTF8(word) > 2
        ORDER BY n DESC, word LIMIT 20"""
    )


def parse(job: Job) -> Rows:
    if job.subject == "json":
        rows = f"SELECT * FROM file('{job.path}', JSONEachRow)"
    else:
        regex, number = REGEXES[job.subject]
        columns = ", ".join(
            f"toInt64OrNull(f[{i}]) AS number" if i == number else f"f[{i}] AS field{i}"
            for i in range(1, re.compile(regex).groups + 1)
        )
        rows = f"WITH extractGroups(line, {quoted(regex)}) AS f SELECT {columns} FROM {lines(job)}"
    return query(f"INSERT INTO FUNCTION file('{job.output}', {FORMATS[job.format]}) {rows}")


def sort(job: Job) -> Rows:
    rows = f"SELECT line FROM {lines(job)} ORDER BY left(line, 23)"
    return query(f"INSERT INTO FUNCTION file('{job.output}', LineAsString) {rows}")


run(count=count, words=words, parse=parse, sort=sort)

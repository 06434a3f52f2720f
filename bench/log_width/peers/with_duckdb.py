import re

from bench.log_width.peers.job import PLACES, REGEXES, Job, run
from bench.logs.peers.job import Rows
from bench.logs.peers.with_duckdb import CSV, query

FORMATS = {
    "parquet": "FORMAT parquet, COMPRESSION snappy",
    "csv": "FORMAT csv",
    "jsonl": "FORMAT json",
    "json": "FORMAT json, ARRAY true",
}


def lines(job: Job) -> str:
    return f"read_csv('{job.path}', columns={{'line': 'VARCHAR'}}, delim='\x01', {CSV})"


def field(subject: str) -> str:
    if subject == "minute":
        return "left(line, 16)"
    if subject not in PLACES:
        regex, group = REGEXES[subject]
        return f"regexp_extract(line, '{regex}', {group})"
    value = "line"
    for separator, place in PLACES[subject]:
        value = f"split_part({value}, '{separator}', {place})"
    return value


def count(job: Job) -> Rows:
    if job.subject == "json":
        events = f"read_ndjson('{job.path}', columns={{'service': 'VARCHAR'}})"
        return query(f"SELECT service, count(*) FROM {events} GROUP BY 1")
    top = "ORDER BY 2 DESC, 1 LIMIT 20" if job.subject == "path" else ""
    return query(f"SELECT {field(job.subject)}, count(*) FROM {lines(job)} GROUP BY 1 {top}")


def words(job: Job) -> Rows:
    letter = "[a-z0-9_]" if job.subject == "ascii" else r"[\pL\pN_]"
    return query(
        f"""SELECT word, count(*) AS n
        FROM (SELECT unnest(regexp_extract_all(lower(line), '{letter}{{3,}}')) AS word
              FROM {lines(job)})
        GROUP BY word ORDER BY n DESC, word LIMIT 20"""
    )


def parse(job: Job) -> Rows:
    if job.subject == "json":
        rows = f"SELECT * EXCLUDE (http), unnest(http) FROM read_ndjson('{job.path}')"
    else:
        regex, number = REGEXES[job.subject]
        names = [f"field{i}" for i in range(1, re.compile(regex).groups + 1)]
        rows = f"""SELECT * EXCLUDE (field{number}), try_cast(field{number} AS BIGINT) AS number
            FROM (SELECT unnest(regexp_extract(line, '{regex}', {names})) FROM {lines(job)})"""
    query(f"COPY ({rows}) TO '{job.output}' ({FORMATS[job.format]})")
    return []


def sort(job: Job) -> Rows:
    rows = f"SELECT line FROM {lines(job)} ORDER BY left(line, 23)"
    query(f"COPY ({rows}) TO '{job.output}' (FORMAT csv, HEADER false, QUOTE '', DELIMITER '\x01')")
    return []


run(count=count, words=words, parse=parse, sort=sort)

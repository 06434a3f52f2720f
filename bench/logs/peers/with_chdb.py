import json

import chdb

from bench.logs.peers.job import MESSAGE_NUMBERS, Job, Rows, run

SETTINGS = """SETTINGS output_format_json_quote_64bit_integers = 0,
    engine_file_truncate_on_insert = 1,
    output_format_parquet_compression_method = 'snappy', date_time_input_format = 'best_effort'"""


def query(text: str) -> Rows:
    printed = chdb.query(f"{text} {SETTINGS}", "JSONCompactEachRow").bytes()
    return [json.loads(line) for line in printed.splitlines()]


def lines(job: Job) -> str:
    return f"file('{job.path}', LineAsString)"


def words(job: Job) -> Rows:
    # Several times faster than a regex. Tokens end at an underscore, so that becomes a non-ASCII
    # byte, which is part of a token, and is put back in the top rows.
    tokens = "tokens(replaceAll(lower(line), '_', unhex('FF')), 'splitByNonAlpha')"
    return query(
        f"""SELECT replaceAll(token, unhex('FF'), '_') AS word, n FROM (
            SELECT arrayJoin({tokens}) AS token, count() AS n FROM {lines(job)}
            WHERE length(token) > 2 GROUP BY token ORDER BY n DESC LIMIT 200)
        ORDER BY n DESC, word LIMIT 20"""
    )


def count(job: Job) -> Rows:
    if job.is_json:
        events = f"file('{job.path}', JSONEachRow, 'service String')"
        return query(f"SELECT service, count() FROM {events} GROUP BY 1")
    return query(f"SELECT splitByChar(':', line, 6)[6], count() FROM {lines(job)} GROUP BY 1")


def parse(job: Job) -> Rows:
    if job.is_json:
        rows = f"SELECT * FROM file('{job.path}', JSONEachRow)"
    else:
        more = "".join(
            f""", {"toInt64OrNull" if name in MESSAGE_NUMBERS else "toNullable"}(
            if(position(message, '{literal}') > 0, extract(message, '{regex}'), '')) AS {name}"""
            for name, (literal, regex) in job.message_fields.items()
        )
        # Splitting the header is faster than a regex.
        rows = f"""WITH position(line, '()) ') AS at, splitByChar(':', left(line, at - 1)) AS f
        SELECT f[1] AS subsystem, f[2] AS mask, toInt64OrNull(splitByChar('.', f[3])[1]) AS cpu,
            toDateTime64OrNull(f[4], 6) AS time, toInt64OrNull(f[6]) AS pid,
            substring(f[8], 2) AS source_file, toInt64OrNull(f[9]) AS source_line,
            f[10] AS function, substring(line, at + 4) AS message{more}
        FROM {lines(job)}"""
    return query(f"INSERT INTO FUNCTION file('{job.output}', Parquet) {rows}")


if __name__ == "__main__":
    run(words=words, count=count, parse=parse)

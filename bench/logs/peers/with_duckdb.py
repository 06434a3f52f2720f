import duckdb

from bench.logs.peers.job import HEADER, HEADER_NAMES, MESSAGE_NUMBERS, Job, Rows, run

CSV = "header=false, quote='', escape='', auto_detect=false, strict_mode=false"


def query(text: str) -> Rows:
    config = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
    connection = duckdb.connect(config=config)
    connection.execute("SET enable_progress_bar = false")
    return list(connection.execute(text).fetchall())


def lines(job: Job) -> str:
    return f"read_csv('{job.path}', columns={{'line': 'VARCHAR'}}, delim='\x01', {CSV})"


def words(job: Job) -> Rows:
    return query(
        f"""SELECT word, count(*) AS n
        FROM (SELECT unnest(regexp_extract_all(lower(line), '[a-z0-9_]{{3,}}')) AS word
              FROM {lines(job)})
        GROUP BY word ORDER BY n DESC, word LIMIT 20"""
    )


def count(job: Job) -> Rows:
    if job.is_json:
        events = f"read_ndjson('{job.path}', columns={{'service': 'VARCHAR'}})"
        return query(f"SELECT service, count(*) FROM {events} GROUP BY 1")
    return query(f"SELECT split_part(line, ':', 6), count(*) FROM {lines(job)} GROUP BY 1")


def parse(job: Job) -> Rows:
    if job.is_json:
        rows = f"SELECT * FROM read_ndjson('{job.path}')"
    else:
        more = "".join(
            f""", try_cast(CASE WHEN contains(f.message, '{literal}')
            THEN nullif(regexp_extract(f.message, '{regex}', 1), '') END
            AS {"BIGINT" if name in MESSAGE_NUMBERS else "VARCHAR"}) AS {name}"""
            for name, (literal, regex) in job.message_fields.items()
        )
        rows = f"""SELECT f.subsystem, f.mask, try_cast(f.cpu AS BIGINT) AS cpu,
            make_timestamp(try_cast(f.seconds || f.microseconds AS BIGINT)) AS time,
            try_cast(f.pid AS BIGINT) AS pid, f.source_file,
            try_cast(f.source_line AS BIGINT) AS source_line, f.function, f.message{more}
        FROM (SELECT regexp_extract(line, '{HEADER}', {HEADER_NAMES}) AS f FROM {lines(job)})"""
    query(f"COPY ({rows}) TO '{job.output}' (FORMAT parquet, COMPRESSION snappy)")
    return []


if __name__ == "__main__":
    run(words=words, count=count, parse=parse)

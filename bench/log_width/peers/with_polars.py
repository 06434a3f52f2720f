import polars as pl

from bench.log_width.peers.job import PLACES, REGEXES, Job, run
from bench.logs.peers.job import Rows


def lines(job: Job) -> pl.LazyFrame:
    return pl.scan_lines(job.path, name="line")


def values(job: Job) -> pl.LazyFrame:
    if job.subject == "json":
        return pl.scan_ndjson(job.path, schema={"service": pl.String}).select(value="service")
    if job.subject == "minute":
        return lines(job).select(value=pl.col("line").str.head(16))
    if job.subject not in PLACES:
        return lines(job).select(value=pl.col("line").str.extract(*REGEXES[job.subject]))
    # Its CSV reader is its fastest way to the first piece.
    (separator, place), *further = PLACES[job.subject]
    pieces = pl.scan_csv(
        job.path,
        separator=separator,
        has_header=False,
        quote_char=None,
        schema={f"field{i}": pl.String for i in range(1, place + 1)},
        truncate_ragged_lines=True,
        extra_columns="ignore",
    )
    value = pl.col(f"field{place}")
    for separator, place in further:
        value = value.str.split_exact(separator, place - 1).struct[place - 1]
    return pieces.select(value=value)


def ranked(found: pl.LazyFrame, top: bool) -> Rows:
    counts = found.group_by("value").len()
    if top:
        counts = counts.sort(["len", "value"], descending=[True, False]).head(20)
    return list(counts.collect(engine="streaming").rows())


def count(job: Job) -> Rows:
    return ranked(values(job), top=job.subject == "path")


def words(job: Job) -> Rows:
    letter = "[a-z0-9_]" if job.subject == "ascii" else r"\w"
    found = pl.col("line").str.to_lowercase().str.extract_all(letter + "{3,}")
    return ranked(lines(job).select(value=found).explode("value").drop_nulls(), top=True)


def parse(job: Job) -> Rows:
    if job.subject == "json":
        rows = pl.scan_ndjson(job.path).unnest("http")
    else:
        regex, number = REGEXES[job.subject]
        rows = lines(job).select(pl.col("line").str.extract_groups(regex)).unnest("line")
        rows = rows.rename({str(number): "number"}).cast({"number": pl.Int64})
    if job.format == "parquet":
        rows.sink_parquet(job.output, compression="snappy")
    elif job.format == "json":
        rows.collect().write_json(job.output)
    else:
        (rows.sink_csv if job.format == "csv" else rows.sink_ndjson)(job.output)
    return []


def sort(job: Job) -> Rows:
    rows = lines(job).sort(pl.col("line").str.head(23))
    rows.sink_csv(job.output, include_header=False, quote_style="never")
    return []


run(count=count, words=words, parse=parse, sort=sort)

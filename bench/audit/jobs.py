"""The two jobs, as finetooth's options and as the peers' list of columns."""

from collections.abc import Iterator

import pyarrow as pa

from bench.audit.peers.job import Column

OPTIONS = {
    "narrow": ["--columns", "user_id,revenue", "--distinct", "user_id", "--sum", "revenue"],
    "full": [],
}


def columns_read(job: str) -> list[str]:
    """Empty if the job reads them all."""
    options = OPTIONS[job]
    return options[options.index("--columns") + 1].split(",") if "--columns" in options else []


def columns_of(job: str, schema: pa.Schema) -> list[Column]:
    if job == "narrow":
        return [
            Column("user_id", ["nulls", "distinct"], "user_id"),
            Column("revenue", ["nulls", "sum"], "revenue"),
        ]
    return [column for field in schema for column in _leaves(field.name, field.type)]


def _fields(name: str, kind: pa.DataType, source: str) -> Iterator[Column]:
    if pa.types.is_struct(kind):
        for field in kind:
            yield from _fields(f"{name}.{field.name}", field.type, source)
    else:
        yield Column(name, _metrics(kind), source, "field")


def _leaves(source: str, kind: pa.DataType) -> Iterator[Column]:
    if pa.types.is_struct(kind):
        yield from _fields(source, kind, source)
    elif pa.types.is_map(kind):
        yield Column(f"{source}{{key}}", _metrics(kind.key_type), source, "key")
        yield Column(f"{source}{{value}}", _metrics(kind.item_type), source, "value")
    elif pa.types.is_list(kind):
        name = source
        while pa.types.is_list(kind):
            name, kind = f"{name}[]", kind.value_type
        yield Column(name, _metrics(kind), source, "element")
    else:
        yield Column(source, _metrics(kind), source)


def _metrics(kind: pa.DataType) -> list[str]:
    metrics = ["nulls", "distinct", "min", "max"]
    if pa.types.is_floating(kind):
        return [*metrics, "sum", "mean", "nans"]
    if pa.types.is_decimal(kind):
        # Peers round a decimal's mean, each in its own way.
        return [*metrics, "sum"]
    return [*metrics, "sum", "mean"] if pa.types.is_integer(kind) else metrics

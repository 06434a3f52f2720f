"""The table that every job returns."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, SupportsIndex, overload
lazy import shutil
lazy from html import escape

lazy import pandas
lazy import polars
lazy import pyarrow

from finetooth import _core
from finetooth._jobs import Path

ROWS_AT_ONCE = 1024
MOST_ROWS_DRAWN = 20
MOST_COLUMNS_DRAWN = 60
LONGEST_TEXT_DRAWN = 300
NOTEBOOK_WIDTH = 120

Row = dict[str, Any]


class Table:
    """Named columns, and rows that read as dicts.

    pandas, Polars, DuckDB and pyarrow all take a Table as it is. It can be pickled, so a worker
    may return one.
    """

    def __init__(
        self,
        table: _core.Table,
        writer: _core.ResultWriter,
        resources: dict[str, Any],
        screen: Callable[[int], str] | None = None,
    ) -> None:
        """Given a width, `screen` draws what the command would print."""
        self._table = table
        self._writer = writer
        self._resources = resources
        self._screen = screen

    @property
    def columns(self) -> list[str]:
        return self._table.names()

    def __len__(self) -> int:
        return self._table.row_count

    def __iter__(self) -> Iterator[Row]:
        names = self.columns
        for values in self._values():
            yield dict(zip(names, values, strict=True))

    @overload
    def __getitem__(self, key: int) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> list[Row]: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> Row | list[Any]:
        """A row by its number, several by a slice, or a column by its name."""
        names = self.columns
        if isinstance(key, str):
            if key not in names:
                raise KeyError(key)
            position = names.index(key)
            return [values[position] for values in self._values()]

        def row(index: int) -> Row:
            return dict(zip(names, self._table.values(index, index + 1)[0], strict=True))

        if not isinstance(key, slice | SupportsIndex):
            raise TypeError("a table takes a row's number, a slice or one column's name")
        indices = range(len(self))
        return list(map(row, indices[key])) if isinstance(key, slice) else row(indices[key])

    def to_pylist(self) -> list[Row]:
        return list(self)

    def to_arrow(self) -> pyarrow.Table:
        return pyarrow.table(self)

    def to_pandas(self) -> pandas.DataFrame:
        """Integer columns are nullable: as floats, those with a missing value would be rounded."""
        nullable = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
        return self.to_arrow().to_pandas(types_mapper=nullable.get, date_as_object=False)

    def to_polars(self) -> polars.DataFrame:
        return polars.DataFrame(self)

    def write(self, path: Path) -> None:
        """As .csv, .json, .jsonl, .parquet or .html, by the ending. Never replaces an input."""
        self._writer(self._table, {"path": os.fspath(path), **self._resources})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._arrow.stream()

    def __getstate__(self) -> dict[str, Any]:
        """The screen is drawn now, from a result that stays behind, as do this machine's limits."""
        state = {name: value for name, value in vars(self).items() if name != "_arrow"}
        screen = self._screen and partial(_drawn, self._screen(NOTEBOOK_WIDTH))
        return state | {"_screen": screen, "_resources": {}}

    def __repr__(self) -> str:
        width = shutil.get_terminal_size((NOTEBOOK_WIDTH, 0)).columns
        text = self._screen(width) if self._screen else self._table.draw(width, MOST_ROWS_DRAWN)
        return text.rstrip("\n")

    def _repr_html_(self) -> str:
        names = self.columns
        rows = self._table.readable_texts(0, MOST_ROWS_DRAWN)
        preface = f"<pre>{escape(self._screen(NOTEBOOK_WIDTH))}</pre>" if self._screen else ""
        # The classes keep MathJax from reading the text between two dollar signs as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">'
            f'{preface}<table class="dataframe"><thead>{_html_row("th", names)}'
            f"</thead><tbody>{''.join(_html_row('td', row) for row in rows)}</tbody></table>"
            f"<p>{len(self):,} rows &times; {len(names):,} columns</p></div>"
        )

    @cached_property
    def _arrow(self) -> _core.ArrowTable:
        return self._table.to_arrow(self._resources)

    def _values(self) -> Iterator[list[Any]]:
        for begin in range(0, len(self), ROWS_AT_ONCE):
            yield from self._table.values(begin, begin + ROWS_AT_ONCE)


def _drawn(screen: str, _width: int) -> str:
    return screen


def _html_row(tag: str, texts: list[str]) -> str:
    shown = texts[:MOST_COLUMNS_DRAWN] + ["…"] * (len(texts) > MOST_COLUMNS_DRAWN)
    cut = (text[:LONGEST_TEXT_DRAWN] + "…" * (len(text) > LONGEST_TEXT_DRAWN) for text in shown)
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in cut) + "</tr>"

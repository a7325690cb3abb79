"""A table of results, and the text formats that it can take."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from srsadapt.tables import delimited, guard_formula
from srsadapt.tables.markup import markdown_table, markdown_text
from srsadapt.text import clean

NO_FIGURE = "–"
_MINUS_ZERO = re.compile(r"-[0.]+%?")


class Figure(str):
    """A formatted number: aligned right, and never taken for a user's text."""


class Best(Figure):
    """The highest figure of those that compare."""


class Prose(str):
    """A cell in our own words. It reads from left to right, whatever the script of a name in it."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    searchable: bool = False  # in a page, where it can then be sorted too

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)


def figure(value: float | None, style: str = ".3f") -> Figure:
    if value is None:
        return Figure(NO_FIGURE)
    text = format(value, style)
    return Figure(format(0, style) if _MINUS_ZERO.fullmatch(text) else text)


def count(value: int) -> Figure:
    return Figure(value)


def p_figure(p: float | None) -> Figure:
    return Figure("<0.001") if p is not None and p < 0.001 else figure(p)


def span(interval: Sequence[float] | None, style: str = ".2f") -> Figure:
    return Figure(f"[{figure(interval[0], style)}, {figure(interval[1], style)}]" if interval else NO_FIGURE)


def with_span(value: float | None, interval: Sequence[float] | None, style: str = ".2f") -> Figure:
    """A figure, and its interval if it has one."""
    return Figure(f"{figure(value, style)} {span(interval, style)}") if interval else figure(value, style)


def as_text(tables: Sequence[Table], format: str) -> str:
    """`format` is markdown or csv."""
    cleaned = [replace(table, rows=[list(map(_cleaned, row)) for row in table.rows]) for table in tables]
    if format == "csv":
        return _as_csv(cleaned[0] if len(cleaned) == 1 else _stacked(cleaned))
    parts = []
    for table in cleaned:
        parts.append(f"### {markdown_text(table.title)}")
        parts.append(markdown_table(table.header, table.rows))
        parts.append(markdown_text(table.note))
    return "\n\n".join(filter(None, parts)) + "\n"


def _cleaned(cell: str) -> str:
    return cell if isinstance(cell, Figure) else clean(cell)


def _as_csv(table: Table) -> str:
    def written(cell: str) -> str:
        if not isinstance(cell, Figure):
            return guard_formula(cell)
        return "" if cell == NO_FIGURE else cell

    return delimited((list(map(written, row)) for row in (table.header, *table.rows)), ",")


def _stacked(tables: Sequence[Table]) -> Table:
    """A CSV file holds one table. So several go one below another, with a column that says which a row is from."""
    records = []
    for table in tables:
        header = _told_apart(table.header)
        records += [{"Table": clean(table.title), **dict(zip(header, row, strict=True))} for row in table.rows]
    columns = list(dict.fromkeys(["Table", *(column for record in records for column in record)]))
    return Table("", columns, [[record.get(column, "") for column in columns] for record in records])


def _told_apart(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return names

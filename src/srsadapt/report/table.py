"""A table of results, and the text formats that it can take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from srsadapt.tables import delimited, guard_formula
from srsadapt.tables.markup import latex_table, markdown_table, markdown_text
from srsadapt.text import clean


class Figure(str):
    """A formatted number: aligned right, and never taken for a user's text."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)


def figure(value: float | None, style: str = ".3f") -> Figure:
    return Figure("–" if value is None else format(value, style))


def count(value: int) -> Figure:
    return Figure(value)


def p_figure(p: float | None) -> Figure:
    return Figure("<0.001") if p is not None and p < 0.001 else figure(p)


def span(interval: Sequence[float] | None, style: str = ".2f") -> Figure:
    return Figure(f"[{interval[0]:{style}}, {interval[1]:{style}}]" if interval else "–")


def as_text(tables: Sequence[Table], format: str) -> str:
    """`format` is markdown, csv or latex."""
    parts = []
    for given in tables:
        table = replace(given, rows=[[c if isinstance(c, Figure) else clean(c) for c in row] for row in given.rows])
        if format == "markdown":
            parts += [
                f"### {markdown_text(table.title)}",
                markdown_table(table.header, table.rows),
                markdown_text(table.note),
            ]
        elif format == "latex":
            parts.append(f"% {' '.join(table.title.split())}\n{latex_table(table.header, table.rows)}")
        else:
            rows = (table.header, *table.rows)
            parts.append(
                delimited(
                    ([c if isinstance(c, Figure) else guard_formula(c) for c in row] for row in rows), ","
                ).rstrip("\n")
            )
    return "\n\n".join(filter(None, parts)) + "\n"

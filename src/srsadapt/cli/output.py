"""Results, on standard output."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from srsadapt.progress import log

if TYPE_CHECKING:
    from srsadapt.report.table import Table

_UNLIMITED = 10_000


def say(text: str = "") -> None:
    typer.echo(text)


def print_json(result: object) -> None:
    from srsadapt import files, records

    sys.stdout.buffer.write(files.to_json(records.plain(result)).encode())
    sys.stdout.flush()


def print_tables(tables: Sequence["Table"], format: str = "table") -> None:
    if format == "latex":
        from srsadapt.report.latex import latex_tables

        sys.stdout.write(latex_tables(tables))
        return
    if format != "table":
        from srsadapt.report.table import as_text

        sys.stdout.write(as_text(tables, format))
        for table in tables:
            if table.note and format != "markdown":
                log.info(table.note)
        return
    import rich.table
    from rich import box
    from rich.console import Console
    from rich.text import Text

    from srsadapt.text import clean

    console = Console(width=None if sys.stdout.isatty() else _UNLIMITED, highlight=False)
    for table in tables:
        shown = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column, heading in enumerate(table.header):
            shown.add_column(Text(heading), justify="right" if table.is_numeric(column) else "left", overflow="fold")
        for row in table.rows:
            shown.add_row(*(Text(clean(cell)) for cell in row))  # as Text, a term's brackets are no markup
        console.print(Text(table.title, style="bold"), shown, sep="\n")
        if table.note:
            console.print(Text(table.note, style="dim"))
        console.print()


def show(result: object, tables: Sequence["Table"], as_json: bool, format: str = "table") -> None:
    if as_json:
        print_json(result)
    else:
        print_tables(tables, format)

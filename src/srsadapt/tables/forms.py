"""Tables for people to fill in, as CSV or as a workbook. Every cell stays text."""

import io
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srsadapt.errors import InputError
from srsadapt.tables.cells import guard_formula
from srsadapt.tables.stored import delimited

SEPARATORS = {",": ",", ";": ";", "tab": "\t", "\t": "\t"}
_LINE_POINTS, _MOST_LINES = 15, 8
_EXCEL_ROWS = 1_048_575


@dataclass(frozen=True)
class Form:
    title: str
    instructions: Sequence[str]
    widths: Mapping[str, int]  # the columns in order, in characters
    editable: Mapping[str, Sequence[str]]  # with the choices of a drop-down, if any
    rows: Sequence[Sequence[str | int]]
    frozen_columns: int = 0


def write_csv(form: Form, path: Path, separator: str = ",") -> None:
    if separator not in SEPARATORS:
        raise InputError(f'The separator is one of "," ";" and "tab", not "{separator}".')
    rows = ([guard_formula(str(cell)) for cell in row] for row in form.rows)
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    path.write_bytes(delimited([list(form.widths), *rows], SEPARATORS[separator]).encode("utf-8-sig"))


def write_workbook(form: Form, path: Path) -> None:
    import xlsxwriter

    if len(form.rows) > _EXCEL_ROWS:
        raise InputError(f"A workbook holds at most {_EXCEL_ROWS:,} rows. Use --format csv.")
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch}) as book:
                _fill(book, form)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(error.args[0].errno, error.args[0].strerror, tempfile.gettempdir()) from None
    path.write_bytes(content.getvalue())


def _fill(book: Any, form: Form) -> None:
    wrapped = {"text_wrap": True, "valign": "top", "bottom": 1, "border_color": "#D0D7DE"}
    fixed = book.add_format(wrapped)
    small = book.add_format({**wrapped, "text_wrap": False, "font_size": 8, "font_color": "#6E7781"})
    # The text format keeps a typed "1-2" or "-itis" from becoming a date or a formula.
    typed = book.add_format({**wrapped, "locked": False, "bg_color": "#FFF8DC", "num_format": "@"})
    heading = book.add_format({"bold": True, "bg_color": "#1F3A5F", "font_color": "white"})
    styles = [typed if c in form.editable else small if c in ("id", "stamp") else fixed for c in form.widths]

    sheet = book.add_worksheet(form.title)
    for at, (column, width) in enumerate(form.widths.items()):
        sheet.set_column(at, at, width)
        sheet.write_string(0, at, column, heading)
        if choices := form.editable.get(column):
            # The list is a help, not a gate: "ok" and "sí" are understood too.
            rule = {"validate": "list", "source": list(choices), "show_error": False}
            sheet.data_validation(1, at, max(len(form.rows), 1), at, rule)
    for line, row in enumerate(form.rows, 1):
        # Not every program fits a row to its wrapped text, and a warning must not be cut off.
        wraps = zip(row, form.widths.values(), styles, strict=True)
        lines = max(1 + len(str(cell)) // (width - 2) for cell, width, style in wraps if style is not small)
        sheet.set_row(line, _LINE_POINTS * min(lines, _MOST_LINES))
        for at, cell in enumerate(row):
            write = sheet.write_number if isinstance(cell, int) else sheet.write_string if cell else sheet.write_blank
            write(line, at, cell, styles[at])
    sheet.freeze_panes(1, form.frozen_columns)
    sheet.autofilter(0, 0, len(form.rows), len(form.widths) - 1)
    sheet.protect(options={"autofilter": True, "format_columns": True, "format_rows": True})

    guide = book.add_worksheet("Instructions")
    guide.set_column(0, 0, 110)
    for line, text in enumerate(form.instructions):
        guide.write_string(line, 0, text, fixed)
    guide.protect()

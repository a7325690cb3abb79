"""Tables as users save them: any separator, encoding or letter case, CSV or workbook, with a title or without."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from srsadapt import files
from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import Language
from srsadapt.tables.cells import MAX_CELL_CHARS
from srsadapt.tables.encoding import decode
from srsadapt.text import clean, words

MAX_TABLE_BYTES = 500_000_000
MAX_WORKBOOK_CELLS = 20_000_000
_HEADER_WITHIN_ROWS = 100
_SEPARATORS = "\t;,|~ "
_BARE_QUOTES = re.compile(r'"(?<![^\t\n]")[^"\t\n]+"[^"\t\r\n]')  # a cell such as: "Café" au lait
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"

Cells = tuple[int, list[str]]  # a row's number as the user sees it, and its cells


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file."""

    what: str
    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # For files that may lack a header: whether these cells are data, in the order of `required`.
    is_data: Callable[[list[str]], bool] | None = None

    def locate(self, header: Sequence[str]) -> dict[str, list[int]] | None:
        """Where each column is, if this row is the header."""
        names = ["".join(words(cell)).replace("_", "") for cell in header]
        found = {}
        for column in (*self.required, *self.optional):
            spellings = (column.replace("_", ""), *self.aliases.get(column, ()))
            if spelling := next((s for s in spellings if s in names), None):
                found[column] = [i for i, name in enumerate(names) if name == spelling]
        return found if all(column in found for column in self.required) else None

    def describe(self) -> str:
        optional = f" (optional: {', '.join(self.optional)})" if self.optional else ""
        return f"a {self.what} has the columns {', '.join(self.required)}{optional}"


class Row(dict[str, str]):
    """One row's cleaned cells by column name. A column that the file lacks reads as empty."""

    __slots__ = ("layout", "line")
    line: int
    layout: Layout

    def __missing__(self, column: str) -> str:
        return ""


def read_bytes(path: Path) -> bytes:
    path = files.existing_file(path)
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB for a table. Split it.")
    return path.read_bytes()


def read_table(
    path: files.PathLike,
    *layouts: Layout,
    data: bytes | None = None,
    lang: Language | None = None,
    encoding: str | None = None,
) -> list[Row]:
    """The rows below the header of whichever layout the file has.

    `data` is its content, if already read, and `lang` the language that it is likely to be written in.
    """
    path = Path(path)
    data = read_bytes(path) if data is None else data
    if data.startswith((files.ZIP_MAGIC, _OLD_EXCEL_MAGIC)):
        return _from_workbook(path, data, layouts)
    text = data.decode(encoding) if encoding else decode(data, path, lang)
    if not text.strip():
        raise InputError(f"{path} is empty; {layouts[0].describe()}.")
    for headed in (True, False):
        for separator in _SEPARATORS:
            start = list(islice(_split(path, text[:1_000_000], separator, strict=False), _HEADER_WITHIN_ROWS))
            if found := _find_columns(path, start, layouts, headed):
                return _rows(path, _split(path, text, separator, strict=True), *found)
    raise _no_header(path, layouts)


def _no_header(path: Path, layouts: Sequence[Layout]) -> InputError:
    expected = "; ".join(layout.describe() for layout in layouts)
    return InputError(f"{path}: no header row was found; {expected}, split by tabs, commas or semicolons.")


def _split(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[Cells]:
    # Tab-separated files are often written with no quoting at all, and then a quote is an ordinary character.
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" and _BARE_QUOTES.search(text) else csv.QUOTE_MINIMAL
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, quoting=quoting, strict=strict)
    line = 0
    try:
        for line, cells in enumerate(reader, 1):
            yield line, cells
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}:{line + 1}: a quote is misplaced or never closed ({error}).") from None


def _from_workbook(path: Path, data: bytes, layouts: Sequence[Layout]) -> list[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    found = []
    try:
        if data.startswith(files.ZIP_MAGIC):
            with files.naming_damage(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                    raise InputError(f"{path} unpacks to over the limit of {MAX_TABLE_BYTES // 10**6} MB. Split it.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_WORKBOOK_CELLS:
                raise InputError(
                    f'{path}: the tab "{name}" is over the limit of {MAX_WORKBOOK_CELLS:,} cells. Save it as CSV.'
                )
            values = sheet.to_python(skip_empty_area=False)
            cells = [(line, [_cell_text(value) for value in row]) for line, row in enumerate(values, 1)]
            start = cells[:_HEADER_WITHIN_ROWS]
            if columns := _find_columns(path, start, layouts, True) or _find_columns(path, start, layouts, False):
                found.append((name, _rows(path, iter(cells), *columns)))
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}). Save it as .xlsx or CSV.") from None
    if len(found) > 1:
        raise InputError(f'{path}: the tabs "{found[0][0]}" and "{found[1][0]}" both hold the table. Keep one.')
    if not found:
        raise _no_header(path, layouts)
    return found[0][1]


def _cell_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _find_columns(
    path: Path, start: Sequence[Cells], layouts: Sequence[Layout], headed: bool
) -> tuple[Layout, dict[str, int], int, int] | None:
    """The layout, each column's place, the table's width and its first row of data."""
    for line, cells in start:
        for layout in layouts:
            if headed and (places := layout.locate(cells)):
                if twice := [column for column, at in places.items() if len(at) > 1]:
                    raise InputError(f'{path}:{line}: two columns are called "{twice[0]}". Remove or rename one.')
                return layout, {column: at[0] for column, at in places.items()}, len(cells), line + 1
            if not headed and layout.is_data and layout.is_data(_trimmed(cells)):
                width = len(layout.required)
                # A row of this width higher up is a header with other names or a pair with a bad score: keep it,
                # so that it is reported and not lost.
                first = next(n for n, row in start if len(_trimmed(row)) == width and not _is_comment(row))
                return layout, {column: at for at, column in enumerate(layout.required)}, width, first
    return None


def _trimmed(cells: list[str]) -> list[str]:
    cells = [clean(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [] if _is_comment(cells) else cells


def _is_comment(cells: list[str]) -> bool:
    return bool(cells) and (cells[0].startswith(("# ", "```")) or cells[0] == "#")


def _rows(
    path: Path, source: Iterator[Cells], layout: Layout, places: dict[str, int], width: int, first_line: int
) -> list[Row]:
    rows, problems = [], []
    for line, cells in source:
        if line < first_line or (not "".join(cells[1:]).strip() and not _trimmed(cells[:1])):
            continue
        cells += [""] * (width - len(cells))
        values = [clean(cells[at]) for at in places.values()]
        if len(cells) > width and "".join(cells[width:]).strip():
            problems.append(f"{path}:{line}: more cells than the {width} columns. Quote text that holds the separator.")
        elif (longest := max(map(len, values))) > MAX_CELL_CHARS:
            problems.append(f"{path}:{line}: a cell is over the limit of {MAX_CELL_CHARS:,} characters.")
        elif longest:
            rows.append(row := Row(zip(places, values, strict=True)))
            row.line, row.layout = line, layout
    if problems:
        raise RowErrors(problems)
    return rows

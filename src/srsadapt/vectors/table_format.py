"""Vectors as a table, as R, pandas and spreadsheets save it: a key, and its numbers in cells of their own or in one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import mode

from srsadapt.errors import InputError
from srsadapt.tables import text_blocks
from srsadapt.text import clean
from srsadapt.vectors.keys import decode_keys
from srsadapt.vectors.text_format import TextVectors
from srsadapt.vectors.word_model import MAX_DIMENSIONS

_SEPARATORS = "\t;,| "
_ROWS_TO_TELL_BY = 30
_QUOTED_DECIMAL = re.compile(rb'"([-+]?\d+),(\d+(?:[eE][-+]?\d+)?)"')
_FILLING = "\t;,| \"'"  # all that an empty row holds


@dataclass(frozen=True)
class _Dialect:
    separator: str
    is_numbered: bool  # a column of row numbers comes before the keys

    def split(self, line: str) -> tuple[str, bytes]:
        """A row's key, and its numbers with spaces between them."""
        start = self._start.match(line)
        if not start:
            return clean(line), b""
        key = start["bare"] if start["quoted"] is None else start["quoted"].replace('""', '"')
        rest, separator = line[start.end() :].encode(), self.separator.encode()
        if separator == b"," and b'"' in rest:
            rest = _QUOTED_DECIMAL.sub(rb"\1.\2", rest)
        elif separator != b"," and separator in rest.strip(separator) and b"[" not in rest and b", " not in rest:
            rest = rest.replace(b",", b".")
        return clean(key), rest.translate(self._to_spaces)

    @cached_property
    def _start(self) -> re.Pattern[str]:
        mark = re.escape(self.separator)
        number = rf'"?\d+"?{mark}' if self.is_numbered else ""
        return re.compile(rf'{mark}*{number} *(?:"(?P<quoted>(?:[^"]|"")*)" *|(?P<bare>[^{mark}]*)){mark}')

    @cached_property
    def _to_spaces(self) -> bytes:
        marks = self.separator.encode() + b',"[]'
        return bytes.maketrans(marks, b" " * len(marks))


def are_column_numbers(cells: list[bytes]) -> bool:
    """Whether these are the names that pandas and R give to columns that have none."""
    return any(cells == [b"%d" % (first + place) for place in range(len(cells))] for first in (0, 1))


def open_table(path: Path) -> "TableVectors | None":
    try:
        lines = list(islice((line for block in _lines(path) for line in block), _ROWS_TO_TELL_BY))
    except InputError:  # it is no text
        return None
    for separator in _SEPARATORS:
        for is_numbered in (False, True):
            dialect = _Dialect(separator, is_numbered)
            rows = [dialect.split(line)[1] for line in lines]
            widths = list(map(_width, rows))
            dim = mode([width for width in reversed(widths) if width > 1] or [0])
            if 1 < dim <= MAX_DIMENSIONS and 2 * widths.count(dim) > len(lines) - widths.index(dim):
                above = _rows_above(rows)
                return TableVectors(path, dim, dialect, above) if above < len(lines) else None
    return None


def _lines(path: Path) -> Iterator[list[str]]:
    """In blocks, without empty rows and comments."""
    for text, _ in text_blocks(path):
        lines = text.replace("\r", "\n").split("\n")
        yield [line for line in lines if line.strip(_FILLING) and not line.startswith(("# ", "```"))]


def _width(numbers: bytes) -> int:
    """How many numbers there are, or 0 if there is anything else."""
    try:
        return len([float(number) for number in numbers.split()])
    except ValueError:
        return 0


def _rows_above(rows: list[bytes]) -> int:
    """Titles and the header, which may itself be numbers. A row with a bad cell is no title, and is kept."""
    for place, row in enumerate(rows):
        cells = row.split()
        if sum(map(_width, cells)) > max(1, len(cells) / 2):
            return place + 1 if are_column_numbers(cells) else place
    return len(rows)


class TableVectors(TextVectors):
    def __init__(self, path: Path, dim: int, dialect: _Dialect, rows_above: int) -> None:
        super().__init__(path, dim, None, b"\t")
        self._dialect, self._rows_above = dialect, rows_above

    def _rows(self) -> Iterator[list[bytes]]:
        """Rewritten as rows of a `.vec`, with a tab after the key."""
        to_skip = self._rows_above
        for lines in _lines(self._path):
            split = map(self._dialect.split, lines[to_skip:])
            to_skip = max(0, to_skip - len(lines))
            rows = [b"%b\t%b\n" % (key.encode(), numbers) for key, numbers in split]
            if rows:
                yield rows

    def _parse_row(self, row: bytes) -> tuple[str, list[float]]:
        key, _, numbers = row.partition(b"\t")
        if _width(numbers) != self._dim:
            raise self.damaged(f'the row of "{decode_keys(key)[:40]}" does not hold {self._dim} numbers, as others do')
        return decode_keys(key), list(map(float, numbers.split()))

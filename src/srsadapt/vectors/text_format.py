"""Vectors as text: word2vec's and fastText's `.vec` with a header, and GloVe's without."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import IO

import numpy as np

from srsadapt import files, progress
from srsadapt.parallel import read_ahead
from srsadapt.vectors.keys import Casing, decode_keys
from srsadapt.vectors.lookup import Found
from srsadapt.vectors.word_model import Block, WordModel

BOM = b"\xef\xbb\xbf"
MAX_ROW_BYTES = 1 << 22
_BLOCK_BYTES = 1 << 20
_COMPARED_ROWS = 10
_WORTH_COMPILING = 1_200_000  # numbers: Python reads that many while Numba starts
_FRACTION_AT_END = re.compile(rb"\s-?\d+\.\d{3,}(e[-+]?\d+)?$")


def count_numbers(row: bytes) -> int:
    """How many numbers end a row, leaving its first field for the key."""
    count = 0
    for field in reversed(row.split()[1:]):
        try:
            float(field)
        except ValueError:
            break
        count += 1
    return count


def _skip_header(file: IO[bytes]) -> None:
    for line in file:
        if line.removeprefix(BOM).strip():
            return


class TextVectors(WordModel):
    def __init__(self, path: Path, dim: int, count: int | None, separator: bytes) -> None:
        """`count` is the header's, or None if there is no header. `separator` follows each key."""
        self._path, self._dim, self._count = path, dim, count
        self._numbers_read = self._numbers_foreseen = 0
        self._separator = separator

    def blocks(self) -> Iterator[Block]:
        seen, separator = 0, self._separator
        last_rows: list[bytes] = []
        with progress.task(f"Reading {self.name}", self._count) as advance:
            for rows in self._rows():
                if not seen:
                    rows[0] = rows[0].removeprefix(BOM)
                    self._check_start(rows)
                labels = b"\n".join([row[: row.find(separator)] for row in rows]).replace(b"\0", b"\1")
                yield Block(decode_keys(labels.replace(b"\n", b"\0")), partial(self._parse, rows))
                seen += len(rows)
                last_rows = (last_rows + rows[-_COMPARED_ROWS:])[-_COMPARED_ROWS:]
                advance(len(rows))
                if self._count is not None and seen > self._count:
                    raise self.damaged(f"the header says {self._count:,} rows and there are more")
        if self._count not in (None, seen):
            raise self.damaged(f"the header says {self._count:,} rows and there are {seen:,}, so the file is cut short")
        self._check_end(last_rows)

    def fetch(self, words: Collection[str], casing: Casing, to_build: Collection[str] = ()) -> Found:
        self._numbers_foreseen = min(len(to_build), self._count or len(to_build)) * self._dim
        return super().fetch(words, casing)

    def _check_start(self, rows: list[bytes]) -> None:
        (first_key,), _ = self._parse(rows, [0])
        if not first_key and rows[-1].startswith(self._separator):
            raise self.damaged("its rows start with a space where their word belongs")

    def _check_end(self, rows: list[bytes]) -> None:
        self._parse(rows, range(len(rows)))
        if not rows or rows[-1][-1:].isspace():
            return
        # Tools end the last row with a line feed, so this one was typed or is cut. If cut, its last number is short.
        decimals = [len(number.partition(b".")[2]) for row in rows for number in row.split()[-self._dim :]]
        if decimals[-1] < min(decimals[:-1], default=0):
            raise self.damaged("its last number has fewer digits than the others, so the file is cut short")

    def _rows(self) -> Iterator[list[bytes]]:
        with closing(read_ahead(self._whole_lines())) as pieces:
            for data in pieces:
                rows = list(filterfalse(bytes.isspace, io.BytesIO(data)))  # several times faster than bytes.split
                if rows and len(rows[-1]) >= MAX_ROW_BYTES:
                    raise self.damaged("a row is over the limit of 4 MB")
                if rows:
                    yield rows

    def _whole_lines(self) -> Iterator[bytes]:
        """The file in pieces. Reading and unpacking need no interpreter, so they can go on beside the parsing."""
        with files.open_bytes(self._path) as file:
            if self._count is not None:
                _skip_header(file)
            while data := file.read(_BLOCK_BYTES):
                yield data + file.readline(MAX_ROW_BYTES)

    def _parse(self, rows: list[bytes], picks: Sequence[int]) -> tuple[list[str], np.ndarray]:
        picked = [rows[pick] for pick in picks]
        keys = [decode_keys(row[: row.find(self._separator)]) for row in picked]
        matrix = np.empty((len(picked), self._dim), np.float32)
        irregular: Sequence[int] = range(len(picked))
        self._numbers_read += matrix.size
        if 2 * len(picked) >= len(rows) > _COMPARED_ROWS:  # then most of the other rows will be asked for too
            self._numbers_foreseen = (self._count or 0) * self._dim
        if max(self._numbers_read, self._numbers_foreseen) > _WORTH_COMPILING and picked:
            from srsadapt.vectors.decimals import parse_rows

            irregular = parse_rows(picked, matrix)
        for place in irregular:
            keys[place], matrix[place] = self._parse_row(picked[place])
        return keys, matrix

    def _parse_row(self, row: bytes) -> tuple[str, list[float]]:
        key, *numbers = (b"." + row).rsplit(None, self._dim)  # the point stands in for a key that is only a space
        try:
            if len(numbers) == self._dim and not _FRACTION_AT_END.search(key[-40:]):
                return decode_keys(key[1:]), list(map(float, numbers))
        except ValueError:
            pass
        word = row.split()[0][:40].decode(errors="replace")
        raise self.damaged(
            f'the row of "{word}" ends in {count_numbers(row)} numbers where {self._dim} belong, '
            "so the file is cut short or disagrees with its header"
        )

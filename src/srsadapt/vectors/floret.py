"""floret's `.bin`: fastText's, with two more settings, and in its own mode another way to hash a word."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from srsadapt.vectors.fasttext_binary import MAGIC, FastTextVectors, Settings, unpack
from srsadapt.vectors.model import Subwords
from srsadapt.vectors.ngrams import END_OF_SENTENCE
from srsadapt.vectors.word_model import first_bytes

_FASTTEXT_MODE, _FLORET_MODE = 1, 2
_SETTINGS = "<11i2iid"  # fastText's, with the mode and the number of hashes after the eleventh
_MODE_TO_COUNTS = struct.Struct("<52x2i12x3i")
_HASH_SEED = 2166136261


def open_floret(path: Path) -> "FloretVectors | None":
    """The magic number is fastText's, so it is told by its dictionary's counts, which lie eight bytes later."""
    head = first_bytes(path, _MODE_TO_COUNTS.size)
    if not head.startswith(MAGIC) or len(head) < _MODE_TO_COUNTS.size:
        return None
    mode, hashes, entries, words, classes = _MODE_TO_COUNTS.unpack(head)
    if mode not in (_FASTTEXT_MODE, _FLORET_MODE) or not 1 <= hashes <= 4 or entries != words + classes:
        return None
    return FloretVectors(path, hashes if mode == _FLORET_MODE else 0)


class FloretVectors(FastTextVectors):
    def __init__(self, path: Path, hashes: int) -> None:
        """`hashes` is the number of rows for each n-gram, or 0 if the model was trained as fastText trains."""
        super().__init__(path)
        self._hashes = hashes

    def subwords(self) -> Subwords | None:
        return None if self._hashes else super().subwords()  # those who ask for the rows hash as fastText does

    def _read_settings(self, file: IO[bytes]) -> Settings:
        values = unpack(file, _SETTINGS)
        settings = Settings._make(values[:11] + values[13:])
        if self._hashes and settings.buckets < 1:
            raise self.damaged("its header is not one that floret writes")
        return settings

    def _rows_of(self, words: list[bytes], own_rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        if not self._hashes:
            return super()._rows_of(words, own_rows)
        import mmh3

        settings = self._layout.settings
        owners, digests = [], []
        for index, word in enumerate(words):
            for piece in _hashed_pieces(word, settings.shortest, settings.longest):
                owners.append(index)
                digests.append(mmh3.mmh3_x64_128_digest(piece, _HASH_SEED))
        hashes = np.frombuffer(b"".join(digests), "<u4").reshape(-1, 4)[:, : self._hashes]
        rows = self._layout.words + hashes.ravel().astype(np.int64) % settings.buckets
        row_owners = np.repeat(np.array(owners, np.int64), self._hashes)
        if 0 in own_rows:  # floret keeps a row of its own for the most frequent word alone
            return np.append(row_owners, own_rows.index(0)), np.append(rows, 0)
        return row_owners, rows


def _hashed_pieces(word: bytes, shortest: int, longest: int) -> Iterator[bytes]:
    """The whole word between < and >, and its n-grams."""
    if word == END_OF_SENTENCE:
        return
    marked = f"<{word.decode(errors='surrogateescape')}>"
    yield marked.encode(errors="surrogateescape")
    for length in range(max(1, shortest), min(longest, len(marked)) + 1):
        # A lone < or > is no n-gram.
        starts = range(1, len(marked) - 1) if length == 1 else range(len(marked) - length + 1)
        for start in starts:
            yield marked[start : start + length].encode(errors="surrogateescape")

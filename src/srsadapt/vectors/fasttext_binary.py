"""fastText's `.bin`, in all its versions. Only the dictionary and the rows that are needed are read."""

import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import InputError
from srsadapt.vectors.model import MAX_DIMENSIONS, Block, Found, Hit, Subwords, WordModel, decode_keys, key_form
from srsadapt.vectors.ngrams import ngram_buckets
from srsadapt.vectors.records import scan_records

MAGIC = struct.pack("<i", 793712314)
SETTINGS = struct.Struct("<12id")
_SUPERVISED = 3


class Settings(NamedTuple):
    dim: int
    window: int
    epochs: int
    min_count: int
    negatives: int
    word_ngrams: int
    loss: int
    model: int
    buckets: int
    shortest: int
    longest: int
    rate_updates: int
    sampling: float


def is_fasttext(head: bytes) -> bool:
    """The oldest files have no magic number, and start with their settings."""
    if head.startswith(MAGIC) or len(head) < SETTINGS.size:
        return head.startswith(MAGIC)
    settings = Settings(*SETTINGS.unpack_from(head))
    return 0 < settings.dim <= MAX_DIMENSIONS and settings.loss in (1, 2, 3, 4) and settings.model in (1, 2, 3)


class _Layout(NamedTuple):
    settings: Settings
    labels: list[bytes]  # the words, a block at a time, with a NUL after each
    words: int
    matrix: int  # where its first row starts


class FastTextVectors(WordModel):
    def __init__(self, path: Path) -> None:
        self._path = path

    def blocks(self) -> Iterator[Block]:
        start = 0
        for labels in self._layout.labels:
            yield Block(decode_keys(labels[:-1]), partial(self._read, labels, start))
            start += labels.count(b"\0")

    def fetch(self, keys: Collection[str], fold: bool, unseen: Collection[str] = ()) -> Found:
        rows: dict[str, tuple[int, str]] = {}
        for start, block, picks in self.candidates(keys, fold):
            labels = block.labels.split("\0")
            for pick in picks:
                if (key := key_form(labels[pick], fold)) in keys:
                    rows.setdefault(key, (start + pick, labels[pick]))
        others = [word for word in unseen if key_form(word, fold) not in rows]
        words = [word.encode(errors="surrogateescape") for word in (*(word for _, word in rows.values()), *others)]
        vectors = self._vectors(words, [row for row, _ in rows.values()], self._seek_rows)
        known = {key: Hit(word, vector) for (key, (_, word)), vector in zip(rows.items(), vectors, strict=False)}
        composed = {word: vector for word, vector in zip(others, vectors[len(rows) :], strict=True) if vector.any()}
        return Found(known, composed if self._layout.settings.longest and self._layout.settings.buckets else None)

    def subwords(self) -> Subwords | None:
        settings = self._layout.settings
        if not (settings.longest and settings.buckets):
            return None
        return Subwords(settings.shortest, settings.longest, self._matrix[self._layout.words :])

    def _read(self, labels: bytes, start: int, picks: Sequence[int]) -> tuple[list[str], np.ndarray]:
        every = labels.split(b"\0")
        words = [every[pick] for pick in picks]
        vectors = self._vectors(words, [start + pick for pick in picks], lambda rows: (self._matrix, rows))
        return list(map(decode_keys, words)), vectors

    def _vectors(
        self, words: list[bytes], own_rows: list[int], load: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
    ) -> np.ndarray:
        """The mean of each word's n-gram rows and, for the first `own_rows` words, its own. Zero if it has none."""
        settings = self._layout.settings
        owners, buckets = ngram_buckets(words, settings.shortest, settings.longest, settings.buckets)
        owners = np.concatenate([np.arange(len(own_rows)), owners])
        order = np.argsort(owners, kind="stable")
        matrix, places = load(np.concatenate([np.array(own_rows, np.int64), self._layout.words + buckets])[order])
        ends = np.cumsum(np.bincount(owners, minlength=len(words))).tolist()
        vectors = np.zeros((len(words), settings.dim), np.float32)
        for vector, start, end in zip(vectors, [0, *ends], ends, strict=False):
            if end > start:
                vector[:] = np.add.reduce(matrix[places[start:end]]) * np.float32(1 / (end - start))
        return vectors

    def _seek_rows(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """In file order, which a compressed file needs. A memory map would count far more as resident."""
        distinct, places = np.unique(rows, return_inverse=True)
        size = 4 * self._layout.settings.dim
        matrix = np.empty((len(distinct), self._layout.settings.dim), "<f4")
        with self._open() as file:
            for vector, row in zip(matrix, distinct.tolist(), strict=True):
                file.seek(self._layout.matrix + row * size)
                file.readinto(vector)  # type: ignore[attr-defined]
        return matrix, places

    @cached_property
    def _matrix(self) -> np.ndarray:
        shape = (self._layout.words + self._layout.settings.buckets, self._layout.settings.dim)
        if not files.is_packed(self._path):
            return np.asarray(np.memmap(self._path, "<f4", "r", self._layout.matrix, shape))
        with self._open() as file:
            file.seek(self._layout.matrix)
            return np.frombuffer(file.read(4 * shape[0] * shape[1]), "<f4").reshape(shape)

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        if files.is_packed(self._path):
            return files.open_bytes(self._path, bounded=False)  # unused buckets are zeros, which pack to nothing
        return self._path.open("rb", buffering=0)

    @cached_property
    def _layout(self) -> _Layout:
        with self._open() as file, progress.task(f"Reading {self.name}"):
            try:
                return self._read_layout(file)
            except (struct.error, OverflowError):
                raise self.damaged("it is cut short") from None

    def _read_layout(self, file: IO[bytes]) -> _Layout:
        def unpack(layout: str) -> tuple:
            return struct.unpack(layout, file.read(struct.calcsize(layout)))

        head = file.read(8)
        modern = head.startswith(MAGIC)
        version = struct.unpack("<ii", head)[1] if modern else 0
        settings = Settings(
            *SETTINGS.unpack(file.read(SETTINGS.size) if modern else head + file.read(SETTINGS.size - 8))
        )
        if version == 11 and settings.model == _SUPERVISED:
            settings = settings._replace(longest=0)  # as fastText does: those models had no n-grams
        size, words, classes, _tokens, pruned = unpack("<iiiqq") if modern else (*unpack("<iiiq"), -1)
        if not (
            0 < settings.dim <= MAX_DIMENSIONS
            and 0 < words <= size
            and settings.buckets >= 0
            and version <= 12
            and pruned < 2**31
        ):
            raise self.damaged("its header is not one that fastText writes")
        labels, left, rest = [], words, b""
        for rest, keys in scan_records(file, b"\0", 9, size):  # noqa: B007
            if keys[:left]:
                labels.append(b"".join(keys[:left]))
            left, size = max(0, left - len(keys)), size - len(keys)
        if size:
            raise self.damaged("it is cut short")
        file.seek(file.tell() - len(rest) + 8 * max(0, pruned))
        if modern and unpack("<?")[0]:
            raise InputError(
                f"{self.name} is a quantised fastText model (.ftz). Use the .bin or .vec that it was made from."
            )
        if unpack("<qq") != (words + settings.buckets, settings.dim):
            raise self.damaged("its matrix does not have the size that its header gives")
        matrix = file.tell()
        file.seek(matrix + 4 * settings.dim * (words + settings.buckets) + modern)
        rows, columns = unpack("<qq")
        if not (0 <= rows <= words + settings.buckets + classes and columns in (0, settings.dim)):
            raise self.damaged("its output matrix does not have the size that its header gives")
        file.seek(file.tell() + 4 * rows * columns - 1)
        unpack("<b")
        return _Layout(settings, labels, words, matrix)

"""fastText's `.bin`, in all its versions. Only the dictionary and the rows that are needed are read."""

import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import InputError
from srsadapt.vectors.binary_records import scan_records
from srsadapt.vectors.keys import Casing, decode_keys
from srsadapt.vectors.lookup import Found, Hit
from srsadapt.vectors.model import Subwords
from srsadapt.vectors.ngrams import ngram_buckets
from srsadapt.vectors.word_model import MAX_DIMENSIONS, Block, WordModel, first_bytes

MAGIC = struct.pack("<i", 793712314)
SETTINGS = struct.Struct("<12id")
_SUPERVISED = 3
_NEWEST_VERSION = 12
_ENTRY_BYTES = 9  # after each word of the dictionary: its count and its kind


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


def open_fasttext(path: Path) -> "FastTextVectors | None":
    head = first_bytes(path, SETTINGS.size)
    return FastTextVectors(path) if head.startswith(MAGIC) or _starts_with_settings(head) else None


def _starts_with_settings(head: bytes) -> bool:
    """The oldest files have no magic number."""
    if len(head) < SETTINGS.size:
        return False
    settings = Settings._make(SETTINGS.unpack_from(head))
    return 0 < settings.dim <= MAX_DIMENSIONS and settings.loss in (1, 2, 3, 4) and settings.model in (1, 2, 3)


def unpack(file: IO[bytes], layout: str) -> tuple:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


class _Header(NamedTuple):
    settings: Settings
    has_magic: bool
    entries: int  # of the dictionary: the words, and then a classifier's labels
    words: int
    classes: int
    pruned: int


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

    def first_keys(self, count: int) -> list[str]:
        """Without the pass through a compressed file that tells whether it is whole."""
        with self._open() as file, self._refusing_a_cut():
            header = self._read_header(file)
            count = min(count, header.words)
            return decode_keys(b"".join(self._read_words(file, count, count))[:-1]).split("\0")

    def fetch(self, words: Collection[str], casing: Casing, to_build: Collection[str] = ()) -> Found:
        """Known and unseen words are worked out together, so that a compressed file is passed through only once."""
        keys, rows = [], []
        for start, block, picks in self.candidates(words, casing):
            labels = block.labels.split("\0")
            keys += [labels[pick] for pick in picks]
            rows += [start + pick for pick in picks]
        places = casing.match(words, keys)
        unseen = [word for word in to_build if word not in places]
        encoded = [word.encode(errors="surrogateescape") for word in (*keys, *unseen)]
        vectors = self._vectors(encoded, rows, self._seek_rows)
        known = {word: Hit(keys[place], vectors[place]) for word, place in places.items()}
        if not self._has_ngrams:
            return Found(known)
        built = zip(unseen, vectors[len(keys) :], strict=True)
        return Found(known, {word: vector for word, vector in built if vector.any()})

    @property
    def _has_ngrams(self) -> bool:
        return bool(self._layout.settings.longest and self._layout.settings.buckets)

    def subwords(self) -> Subwords | None:
        if not self._has_ngrams:
            return None
        settings = self._layout.settings
        return Subwords(settings.shortest, settings.longest, self._matrix[self._layout.words :])

    def _read(self, labels: bytes, start: int, picks: Sequence[int]) -> tuple[list[str], np.ndarray]:
        every = labels.split(b"\0")
        words = [every[pick] for pick in picks]
        vectors = self._vectors(words, [start + pick for pick in picks], lambda rows: (self._matrix, rows))
        return list(map(decode_keys, words)), vectors

    def _vectors(
        self, words: list[bytes], own_rows: list[int], load: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
    ) -> np.ndarray:
        """The mean of each word's rows, or zero if it has none. `own_rows` are those of the first words."""
        owners, rows = self._rows_of(words, own_rows)
        matrix, places = load(rows[np.argsort(owners, kind="stable")])
        ends = np.cumsum(np.bincount(owners, minlength=len(words))).tolist()
        vectors = np.zeros((len(words), self._layout.settings.dim), np.float32)
        for vector, start, end in zip(vectors, [0, *ends], ends, strict=False):
            if end > start:
                vector[:] = np.add.reduce(matrix[places[start:end]]) * np.float32(1 / (end - start))
        return vectors

    def _rows_of(self, words: list[bytes], own_rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """For every row that goes into some word's vector: the word's index, and the row."""
        settings = self._layout.settings
        owners, buckets = ngram_buckets(words, settings.shortest, settings.longest, settings.buckets)
        rows = np.concatenate([np.array(own_rows, np.int64), self._layout.words + buckets])
        return np.concatenate([np.arange(len(own_rows)), owners]), rows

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
        with self._open() as file, progress.task(f"Reading {self.name}"), self._refusing_a_cut():
            return self._read_layout(file)

    @contextmanager
    def _refusing_a_cut(self) -> Iterator[None]:
        try:
            yield
        except (struct.error, OverflowError):
            raise self.damaged("it is cut short") from None

    def _read_header(self, file: IO[bytes]) -> _Header:
        has_magic = file.read(len(MAGIC)) == MAGIC
        if has_magic:
            (version,) = unpack(file, "<i")
            settings = self._read_settings(file)
            entries, words, classes, _tokens, pruned = unpack(file, "<iiiqq")
        else:
            file.seek(0)
            version, pruned = 0, -1
            settings = self._read_settings(file)
            entries, words, classes, _tokens = unpack(file, "<iiiq")
        if version == 11 and settings.model == _SUPERVISED:
            settings = settings._replace(longest=0)  # as fastText does: those models had no n-grams
        has_sane_sizes = 0 < settings.dim <= MAX_DIMENSIONS and 0 < words <= entries and settings.buckets >= 0
        if not has_sane_sizes or version > _NEWEST_VERSION or pruned >= 2**31:
            raise self.damaged("its header is not one that fastText writes")
        return _Header(settings, has_magic, entries, words, classes, pruned)

    def _read_layout(self, file: IO[bytes]) -> _Layout:
        settings, has_magic, entries, words, classes, pruned = self._read_header(file)
        labels = self._read_words(file, entries, words)
        file.seek(file.tell() + 8 * max(0, pruned))
        flag_bytes = 1 if has_magic else 0  # before each matrix, a byte says whether it is quantised
        if file.read(flag_bytes) == b"\1":
            raise InputError(
                f"{self.name} is a quantised fastText model (.ftz). Use the .bin or .vec that it was made from."
            )
        input_rows = words + settings.buckets
        if unpack(file, "<qq") != (input_rows, settings.dim):
            raise self.damaged("its matrix does not have the size that its header gives")
        matrix = file.tell()
        file.seek(matrix + 4 * settings.dim * input_rows + flag_bytes)
        rows, columns = unpack(file, "<qq")
        if not (0 <= rows <= input_rows + classes and columns in (0, settings.dim)):
            raise self.damaged("its output matrix does not have the size that its header gives")
        file.seek(file.tell() + 4 * rows * columns - 1)
        unpack(file, "<b")  # raises if the last byte is not there
        return _Layout(settings, labels, words, matrix)

    def _read_settings(self, file: IO[bytes]) -> Settings:
        return Settings._make(unpack(file, SETTINGS.format))

    def _read_words(self, file: IO[bytes], entries: int, words: int) -> list[bytes]:
        """The dictionary's words, which come before a classifier's labels. The file is left at the dictionary's end."""
        labels, seen = [], 0
        for data, keys in scan_records(file, b"\0", _ENTRY_BYTES, entries):
            if not keys:
                file.seek(file.tell() - len(data))
            elif seen < words:
                labels.append(b"".join(keys[: words - seen]))
            seen += len(keys)
        if seen < entries:
            raise self.damaged("it is cut short")
        return labels

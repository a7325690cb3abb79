"""Word vectors that are already in memory: a dict from word to vector, or gensim's `KeyedVectors`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from srsadapt.errors import InputError
from srsadapt.vectors.digests import array_digest
from srsadapt.vectors.keys import Casing
from srsadapt.vectors.lookup import Found
from srsadapt.vectors.model import Subwords
from srsadapt.vectors.word_model import Block, WordModel

_ROWS_AT_ONCE = 10_000


class ArrayVectors(WordModel):
    def __init__(self, keys: Sequence[object], vectors: np.ndarray) -> None:
        self._keys, self._vectors = keys, vectors

    @classmethod
    def from_dict(cls, vectors: Mapping[str, Any]) -> "ArrayVectors":
        try:
            matrix = np.array([np.asarray(vector) for vector in vectors.values()], np.float32)
        except (TypeError, ValueError):
            matrix = np.empty(0, np.float32)
        if matrix.ndim != 2 or not matrix.size:
            raise InputError("In a dict of vectors, every value is a list of numbers, and all have the same length.")
        return cls(list(vectors), matrix)

    def blocks(self) -> Iterator[Block]:
        for start in range(0, len(self._keys), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            yield Block.of([str(key) for key in self._keys[rows]], self._vectors[rows])

    def first_keys(self, count: int) -> list[str]:
        return [str(key) for key in self._keys[:count]]

    @cached_property
    def digest(self) -> str:
        return array_digest([self._vectors], map(str, self._keys))

    @cached_property
    def identity(self) -> str:  # type: ignore[override]
        return self.digest


class GensimVectors(ArrayVectors):
    def __init__(self, keyed_vectors: Any) -> None:
        super().__init__(keyed_vectors.index_to_key, keyed_vectors.vectors)
        self._keyed = keyed_vectors
        self._has_ngrams = bool(getattr(keyed_vectors, "bucket", 0))

    def subwords(self) -> Subwords | None:
        if not self._has_ngrams:
            return None
        return Subwords(self._keyed.min_n, self._keyed.max_n, self._keyed.vectors_ngrams)

    def fetch(self, words: Collection[str], casing: Casing, to_build: Collection[str] = ()) -> Found:
        known = super().fetch(words, casing).known
        if not self._has_ngrams:
            return Found(known)
        built = {word: self._keyed[word] for word in to_build if word not in known}
        return Found(known, {word: vector for word, vector in built.items() if vector.any()})

"""A gensim `KeyedVectors` that is already in memory."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from srsadapt import files
from srsadapt.vectors.model import Block, Found, Subwords, WordModel, key_form

_ROWS_AT_ONCE = 10_000


class GensimVectors(WordModel):
    def __init__(self, vectors: Any) -> None:
        self._vectors = vectors

    @cached_property
    def identity(self) -> str:  # type: ignore[override]
        return files.digest(self._vectors.index_to_key, hashlib.sha256(self._vectors.vectors.tobytes()).hexdigest())

    def blocks(self) -> Iterator[Block]:
        every = self._vectors.index_to_key
        for start in range(0, len(every), _ROWS_AT_ONCE):
            keys = [str(key).replace("\0", "\1") for key in every[start : start + _ROWS_AT_ONCE]]
            yield Block("\0".join(keys), partial(self._read, keys, start))

    def _read(self, keys: list[str], start: int, picks: Sequence[int]) -> tuple[list[str], np.ndarray]:
        return [keys[pick] for pick in picks], self._vectors.vectors[start + np.asarray(picks)].astype(np.float32)

    def subwords(self) -> Subwords | None:
        vectors = self._vectors
        return Subwords(vectors.min_n, vectors.max_n, vectors.vectors_ngrams) if getattr(vectors, "bucket", 0) else None

    def fetch(self, keys: Collection[str], fold: bool, unseen: Collection[str] = ()) -> Found:
        known = super().fetch(keys, fold).known
        if not getattr(self._vectors, "bucket", 0):
            return Found(known)
        composed = {word: self._vectors[word] for word in unseen if key_form(word, fold) not in known}
        return Found(known, {word: vector for word, vector in composed.items() if vector.any()})

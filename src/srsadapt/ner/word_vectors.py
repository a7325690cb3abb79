"""The tagger's own copy of an embedding, so that its folder needs no other file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import regex

from srsadapt.errors import InputError
from srsadapt.vectors import Model, WordModel, key_form, open_model, unit
from srsadapt.vectors.encoder import Encoder
from srsadapt.vectors.ngrams import ngram_buckets

MOST_WORDS = 500_000
_ONE_TOKEN = regex.compile(r"[^\W_]+|\S")
_LONGEST_WORD = 100  # characters that n-grams are taken from
_WORDS_AT_ONCE = 2_000
_BANDS = (0, 300, 2_000, 6_000, 15_000, 35_000, 70_000)


@dataclass
class TaggerVectors:
    """Look-up is as in `benchmark`: case-folded, the most frequent spelling winning, then n-grams."""

    words: list[str]
    rows: np.ndarray  # float16, and so is `bucket_rows`; both are divided by one number, to fit
    centre: np.ndarray
    buckets: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # those that its words use, sorted
    bucket_rows: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float16))
    ngrams: Sequence[int] = (0, 0, 0)  # the shortest, the longest, and the number of buckets
    encoder: str = ""  # hf:NAME, which gives the vectors of new words

    @property
    def dim(self) -> int:
        return len(self.centre)

    def knows(self, word: str) -> bool:
        return key_form(word, True) in self._places

    def vectors(self, words: Sequence[str], with_commonness: bool = False) -> np.ndarray:
        """Centred and of one length, so that no model gains or loses by its scale. An unknown word's is zero.

        Commonness is a further column for each band of the vocabulary, and one for the words outside it.
        """
        keys = [key_form(word, True) for word in words]
        places = np.array([self._places.get(key, -1) for key in keys], np.int64)
        found = np.zeros((len(keys), self.dim), np.float32)
        found[places >= 0] = self.rows[places[places >= 0]]
        unseen = [place for place in np.flatnonzero(places < 0).tolist() if keys[place].isalnum()]
        for start in range(0, len(unseen), _WORDS_AT_ONCE):
            some = unseen[start : start + _WORDS_AT_ONCE]
            found[some] = self._compose([keys[place][:_LONGEST_WORD] for place in some])
        found = unit(found - self.centre) * found.any(axis=1, keepdims=True) * np.float32(self.dim**0.5 / 2)
        if not with_commonness:
            return np.asarray(found)
        # An encoder's words are in no order of frequency, and all those of training are among them.
        bands = 2 * np.eye(len(_BANDS) + 1, dtype=np.float32)[np.digitize(places, _BANDS)] * (not self.encoder)
        return np.hstack([found, bands])

    def _compose(self, words: list[str]) -> np.ndarray:
        if self.encoder:
            return unit(self._encoder.encode(words))
        vectors = np.zeros((len(words), self.dim), np.float32)
        if len(self.buckets):
            owners, buckets = ngram_buckets([word.encode() for word in words], *self.ngrams)
            places = np.minimum(np.searchsorted(self.buckets, buckets), len(self.buckets) - 1)
            rows = self.bucket_rows[places].astype(np.float32) * (self.buckets[places] == buckets)[:, None]
            for vector, (start, end) in zip(
                vectors, pairwise(np.searchsorted(owners, range(len(words) + 1))), strict=True
            ):
                vector[:] = rows[start:end].sum(axis=0) / max(1, end - start)
        return vectors

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _encoder(self) -> Any:
        return open_model(self.encoder)


def no_lexicon(dim: int) -> TaggerVectors:
    return TaggerVectors([], np.empty((0, dim), np.float16), np.zeros(dim, np.float32))


def lexicon_of(model: Model, needed: Collection[str]) -> TaggerVectors:
    """The model's commonest single words, and any of `needed` that it has further down."""
    wanted = {key_form(word, True) for word in needed}
    if isinstance(model, Encoder):
        words = sorted(wanted)
        rows = unit(model.encode(words))
        return TaggerVectors(words, rows.astype(np.float16), rows.mean(axis=0), encoder=f"hf:{model.source}")
    assert isinstance(model, WordModel)
    spellings, rows = _single_words(model, wanted)
    scale = np.abs(rows).max() or 1
    rows /= scale
    lexicon = TaggerVectors(list(spellings), rows.astype(np.float16), rows[:20_000].mean(axis=0))
    if subwords := model.subwords():
        lexicon.ngrams = (subwords.shortest, subwords.longest, len(subwords.rows))
        encoded = [word.encode() for word in spellings.values()]
        used = np.zeros(len(subwords.rows), bool)  # the other rows were never trained
        for start in range(0, len(encoded), _WORDS_AT_ONCE):
            used[ngram_buckets(encoded[start : start + _WORDS_AT_ONCE], *lexicon.ngrams)[1]] = True
        lexicon.buckets = np.flatnonzero(used)
        parts = np.array_split(lexicon.buckets, len(lexicon.buckets) // _WORDS_AT_ONCE + 1)
        lexicon.bucket_rows = np.concatenate([(subwords.rows[part] / scale).astype(np.float16) for part in parts])
    return lexicon


def _single_words(model: WordModel, wanted: set[str]) -> tuple[dict[str, str], np.ndarray]:
    spellings: dict[str, str] = {}
    parts = []
    for block in model.blocks():
        labels = key_form(block.labels, True).split("\0")
        has_room = len(spellings) < MOST_WORDS
        picks = [row for row, label in enumerate(labels) if (has_room or label in wanted) and label not in spellings]
        if picks := [row for row in picks if _ONE_TOKEN.fullmatch(labels[row]) and labels[row].isprintable()]:
            keys, vectors = block.read(picks)
            if not np.isfinite(vectors).all():
                raise model.damaged("it holds NaN or infinity")
            kept = []
            for place, (row, key) in enumerate(zip(picks, keys, strict=True)):
                if " " not in key and labels[row] not in spellings:
                    spellings[labels[row]] = key
                    kept.append(place)
            parts.append(vectors[kept])
    if wanted.isdisjoint(spellings):
        raise InputError(f"{model.name} knows no word of this corpus. Use vectors of its language.")
    return spellings, np.concatenate(parts).astype(np.float32, copy=False)

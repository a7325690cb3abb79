"""Character n-grams that are fitted to a vocabulary's vectors, so that unseen words get vectors too.

A word's vector is the mean of its n-grams' rows, as in fastText. Fitting them afterwards (Zhao et al., 2018) works for
a model that never had any, and keeps them in step with words that have moved.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srsadapt import progress
from srsadapt.compiling import compiled
from srsadapt.languages import Language
from srsadapt.training.retrofit.word_space import WordSpace
from srsadapt.vectors.ngrams import ngram_buckets

_SYLLABIC_SCRIPTS = ("Hans", "Hant", "Jpan", "Kore")
_PASSES = 2
_FIRST_RATE = 0.6  # the share of a word's error that one visit takes away


class WordNgrams(NamedTuple):
    """The n-grams of some words. Those of word `i` are `buckets[first[i] : first[i + 1]]`."""

    first: np.ndarray
    buckets: np.ndarray


class NgramScheme(NamedTuple):
    shortest: int
    longest: int
    buckets: int

    @classmethod
    def for_language(cls, lang: Language, buckets: int) -> "NgramScheme":
        """Where one character is a syllable or a word, it has a meaning by itself."""
        if lang.script in _SYLLABIC_SCRIPTS:
            return cls(1, 5, buckets)
        return cls(3, 6, buckets)

    def narrowed(self, shortest: int, longest: int) -> "NgramScheme":
        """Fewer lengths learn as well, in a third of the time. Those of a syllabic script are all needed."""
        if self.shortest == 1:
            return self
        return NgramScheme(shortest, longest, self.buckets)

    def of(self, words: Sequence[str]) -> WordNgrams:
        encoded = [word.encode(errors="surrogateescape") for word in words]
        owners, buckets = ngram_buckets(encoded, self.shortest, self.longest, self.buckets)
        return WordNgrams(np.searchsorted(owners, np.arange(len(words) + 1)), buckets)


class NgramTable(NamedTuple):
    scheme: NgramScheme
    rows: np.ndarray  # one for each bucket that some word has, and last a row of zeros
    row_of_bucket: np.ndarray  # -1 for the other buckets

    @classmethod
    def fit(cls, scheme: NgramScheme, space: WordSpace, rng: np.random.Generator) -> "NgramTable":
        ngrams, vectors = scheme.of(space.words), space.vectors()
        used = np.flatnonzero(np.bincount(ngrams.buckets))
        row_of_bucket = np.full(scheme.buckets, -1)
        row_of_bucket[used] = np.arange(len(used))
        ngram_rows = row_of_bucket[ngrams.buckets]
        rows = np.zeros((len(used) + 1, vectors.shape[1]), np.float32)
        for done in progress.track(range(_PASSES), "Fitting n-grams", _PASSES):
            rate = _FIRST_RATE * (1 - done / _PASSES)
            _fit_words(rng.permutation(len(vectors)), ngrams.first, ngram_rows, vectors, rows, rate)
        return cls(scheme, rows, row_of_bucket)

    def build(self, words: Sequence[str]) -> np.ndarray:
        first, buckets = self.scheme.of(words)
        return np.asarray(mean_rows(np.arange(len(words)), first, self.row_of_bucket[buckets], self.rows))


@compiled(fastmath=True)
def mean_rows(words: np.ndarray, first: np.ndarray, buckets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The mean of each word's n-gram rows. Zero for a word that has none."""
    means = np.zeros((len(words), rows.shape[1]), np.float32)
    for place, word in enumerate(words):
        _add_mean(means[place], buckets[first[word] : first[word + 1]], rows)
    return means


@compiled(fastmath=True)
def _add_mean(total: np.ndarray, buckets: np.ndarray, rows: np.ndarray) -> None:
    for bucket in buckets:
        add_scaled(total, rows[bucket], 1 / len(buckets))


@compiled(fastmath=True)
def add_scaled(total: np.ndarray, vector: np.ndarray, factor: float) -> None:
    """`total += factor * vector`, without the array that NumPy would make on the way."""
    single = np.float32(factor)
    for column in range(len(total)):
        total[column] += single * vector[column]


@compiled(fastmath=True)
def _fit_words(
    order: np.ndarray, first: np.ndarray, buckets: np.ndarray, vectors: np.ndarray, rows: np.ndarray, rate: float
) -> None:
    """One pass of gradient descent on the squared error."""
    repeats = np.zeros(len(rows), np.int64)
    for word in order:
        own = buckets[first[word] : first[word + 1]]
        error = -vectors[word]
        _add_mean(error, own, rows)
        for bucket in own:
            repeats[bucket] += 1
        # A row that a word has k times takes k steps, each counted k times. On "aaaaaaaa" that would diverge.
        step = rate * len(own) / max(1, repeats[own].sum())
        for bucket in own:
            add_scaled(rows[bucket], error, -step)
            repeats[bucket] = 0

"""Character n-grams that are fitted to a vocabulary's vectors, so that unseen words get vectors too.

A word's vector is the mean of its n-grams' rows, as in fastText. Fitting them afterwards (Zhao et al., 2018) works for
a model that never had any, and keeps them in step with words that have moved.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srsadapt.compiling import compiled
from srsadapt.languages import Language
from srsadapt.training.trained import NgramRows
from srsadapt.vectors.ngrams import ngram_buckets

_SYLLABIC_SCRIPTS = ("Hans", "Hant", "Jpan", "Kore")
_PASSES = 4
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

    def of(self, words: Sequence[str]) -> WordNgrams:
        encoded = [word.encode(errors="surrogateescape") for word in words]
        owners, buckets = ngram_buckets(encoded, self.shortest, self.longest, self.buckets)
        return WordNgrams(np.searchsorted(owners, np.arange(len(words) + 1)), buckets)


class NgramTable(NamedTuple):
    scheme: NgramScheme
    rows: np.ndarray  # one a bucket

    @classmethod
    def fit(
        cls, scheme: NgramScheme, words: Sequence[str], vectors: np.ndarray, rng: np.random.Generator
    ) -> "NgramTable":
        ngrams = scheme.of(words)
        rows = np.zeros((scheme.buckets, vectors.shape[1]), np.float32)
        for done in range(_PASSES):
            rate = _FIRST_RATE * (1 - done / _PASSES)
            _fit_words(rng.permutation(len(words)), ngrams.first, ngrams.buckets, vectors, rows, rate)
        return cls(scheme, rows)

    def stored(self) -> NgramRows:
        return NgramRows(self.rows, row_of_bucket=np.arange(len(self.rows)))

    def build(self, words: Sequence[str]) -> np.ndarray:
        ngrams = self.scheme.of(words)
        return np.asarray(mean_rows(np.arange(len(words)), ngrams.first, ngrams.buckets, self.rows))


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
    for word in order:
        own = buckets[first[word] : first[word + 1]]
        error = -vectors[word]
        _add_mean(error, own, rows)
        for bucket in own:
            add_scaled(rows[bucket], error, -rate)

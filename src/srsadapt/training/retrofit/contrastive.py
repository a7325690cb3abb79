"""The learning: each text is drawn towards its partner, and away from the other texts of its batch (InfoNCE).

A text is the sum of its words. A word is a weight times its own row plus the mean of its n-grams' rows, which start at
zero. Through those, what is learnt of one word reaches the words that are spelt like it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from srsadapt.compiling import compiled
from srsadapt.training.retrofit.ngram_table import WordNgrams, add_scaled, mean_rows
from srsadapt.training.retrofit.word_space import WordSpace

_DAMPING = 0.1  # AdaGrad's first sum, which keeps a row's first small gradient from making a whole step
_LEAST_LENGTH = 0.05  # a text of unknown words starts near zero, where its gradient would have no bound


class Rates(NamedTuple):
    word: float
    ngram: float
    weight: float


class Loss(NamedTuple):
    # Of the cosines. At the usual 20 a model learns to tell concepts apart, and forgets which are related.
    scale: float
    pull: float  # how much a pair's own cosine counts, beside the contrast with the others


class LearningWords:
    """Word vectors while they are learnt, by AdaGrad with one sum of squares a row."""

    def __init__(self, start: WordSpace, ngrams: WordNgrams, rates: Rates, mobility: np.ndarray | None = None) -> None:
        """`mobility` is each word's share of the rates for its own row and weight. By default all have the whole."""
        used, buckets = np.unique(ngrams.buckets, return_inverse=True)
        size, dim = start.directions.shape
        self.start = start
        self._rates = rates
        self._mobility = np.ones(size, np.float32) if mobility is None else mobility.astype(np.float32)
        self._ngrams = WordNgrams(ngrams.first, buckets)
        self._own_rows = start.directions.copy()
        self._ngram_rows = np.zeros((len(used), dim), np.float32)
        self._weights = start.weights.copy()
        self._own_squares = np.full(size, _DAMPING, np.float32)
        self._ngram_squares = np.full(len(used), _DAMPING, np.float32)
        self._weight_squares = np.full(size, _DAMPING, np.float32)

    def learnt(self) -> WordSpace:
        every_word = np.arange(len(self._weights))
        return WordSpace(self.start.words, self._directions(every_word), self._weights, self.start.ranks)

    def _directions(self, words: np.ndarray) -> np.ndarray:
        """These words' vectors before their weights."""
        return np.asarray(self._own_rows[words] + mean_rows(words, *self._ngrams, self._ngram_rows))

    def embed(self, texts: csr_array) -> "EmbeddedTexts":
        """The vectors of texts, given as a count for each word."""
        words, columns = np.unique(texts.indices, return_inverse=True)
        weighted = (texts.data * self._weights[texts.indices], columns, texts.indptr)
        uses = csr_array(weighted, shape=(texts.shape[0], len(words)))
        directions = self._directions(words)
        return EmbeddedTexts(uses @ directions, words, uses, directions)

    def descend(self, embedded: "EmbeddedTexts", gradients: np.ndarray) -> None:
        """Take one step, given the loss's gradient for each text's vector."""
        words = embedded.words
        by_word = embedded.uses.T @ gradients
        squares = np.einsum("ij,ij->i", by_word, by_word)
        _step_ngrams(words, *self._ngrams, by_word, squares, self._ngram_rows, self._ngram_squares, self._rates.ngram)

        self._own_squares[words] += squares
        steps = self._rates.word * self._mobility[words] / np.sqrt(self._own_squares[words])
        self._own_rows[words] -= steps[:, None] * by_word

        by_log_weight = np.einsum("ij,ij->i", by_word, embedded.directions)
        self._weight_squares[words] += by_log_weight**2
        steps = self._rates.weight * self._mobility[words] / np.sqrt(self._weight_squares[words])
        self._weights[words] *= np.exp(-steps * by_log_weight)


class EmbeddedTexts(NamedTuple):
    vectors: np.ndarray  # by text
    words: np.ndarray  # those that the texts use
    uses: csr_array  # texts by those words: each word's weight in each text
    directions: np.ndarray  # of those words


@compiled(fastmath=True)
def _step_ngrams(
    words: np.ndarray,
    first: np.ndarray,
    buckets: np.ndarray,
    gradients: np.ndarray,
    squares: np.ndarray,
    rows: np.ndarray,
    row_squares: np.ndarray,
    rate: float,
) -> None:
    for place, word in enumerate(words):
        for bucket in buckets[first[word] : first[word + 1]]:
            row_squares[bucket] += squares[place]
            add_scaled(rows[bucket], gradients[place], -rate / np.sqrt(row_squares[bucket]))


def contrastive_gradients(
    left: np.ndarray, right: np.ndarray, groups: np.ndarray, loss: Loss
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of the loss, for the two sides of a batch of pairs.

    For each pair, the loss is the mean of the two cross-entropies of finding its partner by cosine, divided by
    `scale`, less `pull` times the pair's own cosine. Two pairs of one group are no negatives for each other.
    """
    left_lengths = np.maximum(np.linalg.norm(left, axis=1, keepdims=True), _LEAST_LENGTH)
    right_lengths = np.maximum(np.linalg.norm(right, axis=1, keepdims=True), _LEAST_LENGTH)
    left, right = left / left_lengths, right / right_lengths

    odds = np.exp((loss.scale * left) @ right.T)
    pairs = np.arange(len(odds))
    is_negative = groups[:, None] != groups
    is_negative[pairs, pairs] = True
    odds *= is_negative
    by_cosine = odds * (0.5 / odds.sum(axis=1, keepdims=True) + 0.5 / odds.sum(axis=0))
    by_cosine[pairs, pairs] -= 1 + loss.pull
    return (
        _through_length(by_cosine @ right, left, left_lengths),
        _through_length(by_cosine.T @ left, right, right_lengths),
    )


def _through_length(gradients: np.ndarray, units: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From the gradients for unit vectors to those for the vectors that they were made of."""
    along = np.einsum("ij,ij->i", gradients, units)[:, None]
    return np.asarray((gradients - along * units) / lengths)

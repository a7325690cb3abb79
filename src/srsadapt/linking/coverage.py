"""How much of a name a mention says, and the reverse, word by word."""

from collections.abc import Sequence

import numpy as np

from srsadapt.linking.bags import count_parts
from srsadapt.linking.ngrams import NgramIndex
from srsadapt.linking.text_vectors import word_vectors
from srsadapt.text import Tokenizer
from srsadapt.vectors import Model, unit

_MOST_WORDS = 30  # of a text; a pasted page must not cost its square
_MENTIONS_AT_ONCE = 32


def coverages(
    mentions: Sequence[str], names: Sequence[Sequence[str]], index: NgramIndex, model: Model | None, lang: str | None
) -> np.ndarray:
    """For each mention and each of its names, two shares: of the name's words, and of the mention's.

    A word counts as far as the other text has one like it, by spelling or by the model, and by how rare it is.
    """
    tokenizer = Tokenizer(lang=lang)

    def words_of(text: str) -> list[str]:
        return [part for token in tokenizer(text) for part in token.split("-")][:_MOST_WORDS] or [text]

    texts = list(dict.fromkeys([*mentions, *(name for own in names for name in own)]))
    words, bags = count_parts(map(words_of, texts))
    word_numbers = dict(zip(texts, np.split(bags.indices, bags.indptr[1:-1]), strict=True))
    likeness, rarities = _WordLikeness(words, index, model, lang), index.rarities(words)
    shares = np.zeros((len(mentions), max(map(len, names), default=0), 2), np.float32)
    for start in range(0, len(mentions), _MENTIONS_AT_ONCE):
        rows = range(start, min(start + _MENTIONS_AT_ONCE, len(mentions)))
        left = np.unique(np.concatenate([word_numbers[mentions[row]] for row in rows]))
        right = np.unique(np.concatenate([left, *(word_numbers[name] for row in rows for name in names[row])]))
        table = likeness.between(left, right)
        for row in rows:
            if names[row]:
                own, theirs = word_numbers[mentions[row]], [word_numbers[name] for name in names[row]]
                joined = np.concatenate(theirs)
                alike = table[np.ix_(np.searchsorted(left, own), np.searchsorted(right, joined))]
                shares[row, : len(theirs)] = _shares(alike, rarities[own], rarities[joined], list(map(len, theirs)))
    return shares


def _shares(alike: np.ndarray, own_weights: np.ndarray, weights: np.ndarray, lengths: list[int]) -> np.ndarray:
    """`alike` has a row for each word of one mention, and a column for each word of its names, end to end."""
    starts = np.cumsum([0, *lengths[:-1]])
    of_names = np.add.reduceat(alike.max(axis=0) * weights, starts) / np.add.reduceat(weights, starts)
    of_mention = own_weights @ np.maximum.reduceat(alike, starts, axis=1) / own_weights.sum()
    return np.column_stack([of_names, of_mention])


class _WordLikeness:
    """The higher of two words' cosines: that of their n-grams, and the model's."""

    def __init__(self, words: Sequence[str], index: NgramIndex, model: Model | None, lang: str | None) -> None:
        self._spellings = index.vectors(words)
        self._meanings = None
        if model:
            vectors = unit(word_vectors(model, [*words, *index.sample_of_words], lang))
            # Some models put any two words at a cosine of 0.8. What they all have in common is taken away.
            common = vectors[len(words) :].mean(axis=0)
            is_known = vectors[: len(words)].any(axis=1, keepdims=True)
            self._meanings = unit((vectors[: len(words)] - common) * is_known)

    def between(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        alike: np.ndarray = (self._spellings[left] @ self._spellings[right].T).toarray()
        if self._meanings is not None:
            alike = np.maximum(alike, self._meanings[left] @ self._meanings[right].T)
        return alike

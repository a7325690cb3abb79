"""Sentences as arrays. All that depends on a word alone is worked out once for each distinct word."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from srsadapt.ner.tokens import Tokens
from srsadapt.text import fold

_ENDS_READ = 12  # characters at each end of a long word
PADDING, EDGE, _UNKNOWN_LOWER, _UNKNOWN_UPPER, _DIGIT, _UNKNOWN_MARK, FIRST_CHARACTER = range(7)
Sentence = np.ndarray  # a row a token: its word's number, whether it touches the token before, and its tag


class SentenceBatch(NamedTuple):
    """Time by sentence, the longest first."""

    words: np.ndarray
    touching: np.ndarray
    tags: np.ndarray
    lengths: np.ndarray


class Words:
    """The distinct words of some documents."""

    def __init__(
        self,
        documents: Sequence[Tokens],
        vectors_of: Callable[[list[str]], np.ndarray],
        alphabet: str,
        learnt: dict[str, int],
    ) -> None:
        words = list(dict.fromkeys(word for tokens in documents for word in tokens.words))
        self._numbers = {word: number for number, word in enumerate(words)}
        self.vectors = vectors_of(words)
        self.learnt_rows = np.array([learnt.get(fold(word), 0) for word in words], np.int64)
        codes = {character: code for code, character in enumerate(alphabet, FIRST_CHARACTER)}
        self.spellings = np.zeros((len(words), 2 * _ENDS_READ + 2), np.int64)
        for spelling, word in zip(self.spellings, words if alphabet else (), strict=False):
            read = word if len(word) <= 2 * _ENDS_READ else word[:_ENDS_READ] + word[-_ENDS_READ:]
            spelling[: len(read) + 2] = [EDGE, *(codes.get(character) or _kind(character) for character in read), EDGE]

    def sentences(self, tokens: Tokens, tags: np.ndarray | None = None) -> list[Sentence]:
        rows = np.zeros((len(tokens.words), 3), np.int64)
        rows[:, 0] = list(map(self._numbers.__getitem__, tokens.words))
        rows[1:, 1] = np.equal(tokens.starts[1:], tokens.ends[:-1])
        rows[:, 2] = 0 if tags is None else tags
        return [rows[first:after] for first, after in tokens.sentences]


def _kind(character: str) -> int:
    if character.isalpha():
        return _UNKNOWN_UPPER if character.isupper() else _UNKNOWN_LOWER
    return _DIGIT if character.isdigit() else _UNKNOWN_MARK


def batches(
    sentences: Sequence[Sentence], most_sentences: int, most_tokens: int
) -> Iterator[tuple[list[int], SentenceBatch]]:
    """Sentences of like length go together, so that little is padding. Each batch comes with their places."""
    order = sorted(range(len(sentences)), key=lambda place: -len(sentences[place]))
    start = 0
    while start < len(order):
        longest = len(sentences[order[start]])
        places = order[start : start + max(1, min(most_sentences, most_tokens // longest))]
        padded = np.zeros((3, longest, len(places)), np.int64)
        for column, place in enumerate(places):
            padded[:, : len(sentences[place]), column] = sentences[place].T
        yield (
            places,
            SentenceBatch(padded[0], padded[1], padded[2], np.array([len(sentences[place]) for place in places])),
        )
        start += len(places)

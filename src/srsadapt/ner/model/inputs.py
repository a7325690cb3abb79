"""Sentences as arrays. All that depends on a word alone is worked out once for each distinct word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srsadapt.ner.tokens import Tokens

_ENDS_READ = 12  # characters at each end of a long word
PADDING, EDGE, _UNKNOWN_LOWER, _UNKNOWN_UPPER, _DIGIT, _UNKNOWN_MARK, FIRST_CHARACTER = range(7)
Sentence = np.ndarray  # a row a token, with these columns
WORD, TOUCHES_PREVIOUS, TAG = range(3)


class SentenceBatch(NamedTuple):
    """Time by sentence, the longest first."""

    words: np.ndarray
    touching: np.ndarray
    tags: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True)
class WordFeatures:
    """The distinct words of some documents, numbered. The arrays have a row for each."""

    number_of: dict[str, int]
    vectors: np.ndarray
    learnt_rows: np.ndarray
    spellings: np.ndarray

    def sentences(self, tokens: Tokens, tags: np.ndarray | None = None) -> list[Sentence]:
        rows = np.zeros((len(tokens.words), 3), np.int64)
        rows[:, WORD] = [self.number_of[word] for word in tokens.words]
        rows[1:, TOUCHES_PREVIOUS] = np.equal(tokens.starts[1:], tokens.ends[:-1])
        if tags is not None:
            rows[:, TAG] = tags
        return [rows[first:after] for first, after in tokens.sentences]


def spell(words: Sequence[str], alphabet: str) -> np.ndarray:
    """Each word's characters as codes, between two edges."""
    spellings = np.full((len(words), 2 * _ENDS_READ + 2), PADDING, np.int64)
    if not alphabet:
        return spellings
    codes = {character: code for code, character in enumerate(alphabet, FIRST_CHARACTER)}
    for spelling, word in zip(spellings, words, strict=True):
        read = word if len(word) <= 2 * _ENDS_READ else word[:_ENDS_READ] + word[-_ENDS_READ:]
        spelling[: len(read) + 2] = [EDGE, *(codes.get(character) or _unknown(character) for character in read), EDGE]
    return spellings


def _unknown(character: str) -> int:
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
        lengths = np.array([len(sentences[place]) for place in places])
        yield places, SentenceBatch(padded[WORD], padded[TOUCHES_PREVIOUS], padded[TAG], lengths)
        start += len(places)

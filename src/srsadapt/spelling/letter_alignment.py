"""Finding the cognates among pairs of words, and which letters correspond in them.

A pair is either spelt letter by letter from the English, or unrelated. Expectation-maximisation fits both the
correspondences and each pair's odds of being the first kind (transliteration mining: Sajjad et al., 2012), starting
from the pairs that look alike in Latin letters.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from rapidfuzz import fuzz

from srsadapt.spelling.classical import romanised
from srsadapt.spelling.model import END, LONGEST_CHUNK, AlignedWord, letters_of

_ALPHABET = "abcdefghijklmnopqrstuvwxyz" + END
_WORD_LENGTHS = range(4, 25)
_LOOKS_ALIKE = 60  # of 100, in Latin letters
_MAY_BE_ALIKE = 35
_ROUNDS = 6
_LENGTH_PRIOR = (0.2, 1.0, 0.1, 0.01)  # a letter mostly becomes one letter
_LEAST_GAIN = 0.6  # nats a letter, over spelling the word at random


class _Batch:
    """Pairs of the same two lengths, as arrays. Axes are pair, English letter, place in the word, chunk length."""

    def __init__(self, pairs: list[tuple[str, str]], chunk_ids: dict[str, int], letter_costs: dict[str, float]) -> None:
        self.pairs = pairs
        self.length = len(pairs[0][1])
        self.letters = np.array([[_ALPHABET.index(letter) for letter in english + END] for english, _ in pairs])
        self.chunks = np.zeros((len(pairs), self.length + 1, LONGEST_CHUNK + 1), np.int64)  # 0: past the word's end
        for size in range(min(LONGEST_CHUNK, self.length) + 1):
            starts = range(self.length + 1 - size)
            ids = [[chunk_ids[word[start : start + size]] for start in starts] for _, word in pairs]
            self.chunks[:, : len(starts), size] = ids
        self.chance = np.array([sum(map(letter_costs.__getitem__, word)) for _, word in pairs])
        self.is_cognate = np.array([_likeness(*pair) >= _LOOKS_ALIKE for pair in pairs])

    def _steps(self) -> Iterator[tuple[int, slice, slice]]:
        """Each chunk length, with the places at which such a chunk can start and those at which it ends."""
        for size in range(min(LONGEST_CHUNK, self.length) + 1):
            yield size, slice(0, self.length + 1 - size), slice(size, None)

    def _emissions(self, table: np.ndarray) -> np.ndarray:
        return np.asarray(table[self.letters[:, :, None, None], self.chunks[:, None]])

    def _grid(self) -> np.ndarray:
        return np.zeros((len(self.pairs), self.letters.shape[1] + 1, self.length + 1))

    def add_counts(self, table: np.ndarray, counts: np.ndarray, *, reconsider: bool) -> None:
        """One step of the forward-backward algorithm. With `reconsider`, `table` also decides what is a cognate."""
        emissions = self._emissions(table)
        forward, backward = self._grid(), self._grid()
        forward[:, 0, 0] = backward[:, -1, -1] = 1
        for i in range(self.letters.shape[1]):
            for size, starts, ends in self._steps():
                forward[:, i + 1, ends] += forward[:, i, starts] * emissions[:, i, starts, size]
                backward[:, -i - 2, starts] += backward[:, -i - 1, ends] * emissions[:, -i - 1, starts, size]
        likelihood = forward[:, -1, -1] + 1e-300
        if reconsider:
            self.is_cognate = np.log(likelihood) - self.chance > _LEAST_GAIN * self.length
        forward *= (self.is_cognate / likelihood)[:, None, None]
        for size, starts, ends in self._steps():
            expected = forward[:, :-1, starts] * emissions[:, :, starts, size] * backward[:, 1:, ends]
            np.add.at(counts, (self.letters[:, :, None], self.chunks[:, None, starts, size]), expected)

    def alignments(self, table: np.ndarray) -> Iterator[tuple[str, str, list[str]]]:
        """Each cognate, with its likeliest cut into chunks."""
        emissions = self._emissions(table)
        best, sizes = self._grid(), self._grid().astype(int)
        best[:, 0, 0] = 1
        for i in range(self.letters.shape[1]):
            for size, starts, ends in self._steps():
                score = best[:, i, starts] * emissions[:, i, starts, size]
                sizes[:, i + 1, ends][score > best[:, i + 1, ends]] = size
                best[:, i + 1, ends] = np.maximum(score, best[:, i + 1, ends])
        for number in np.flatnonzero(self.is_cognate & (best[:, -1, -1] > 0)):
            english, word = self.pairs[number]
            chunks, end = [], self.length
            for size_at in reversed(sizes[number, 1:].tolist()):
                chunks.append(word[end - size_at[end] : end])
                end -= size_at[end]
            yield english, word, chunks[::-1]


def _likeness(english: str, word: str) -> float:
    return fuzz.ratio(english, romanised(word))


def align_cognates(weights: Mapping[tuple[str, str], float]) -> list[AlignedWord]:
    """Those of the weighted pairs of an English word and its translation that are cognates, letter by letter."""
    pairs = {
        (english, letters_of(word)): weight
        for (english, word), weight in weights.items()
        if len(english) in _WORD_LENGTHS and english.isascii() and english.isalpha()
        if len(word) <= _WORD_LENGTHS.stop and _likeness(english, word) >= _MAY_BE_ALIKE
    }
    letter_counts = Counter("".join(letters_of(word) for _, word in weights))
    total = letter_counts.total()
    letter_costs = {letter: math.log(count / total) for letter, count in letter_counts.items()}
    chunk_ids: dict[str, int] = defaultdict(lambda: len(chunk_ids) + 1)
    by_lengths = defaultdict(list)
    for english, word in sorted(pairs):
        by_lengths[len(english), len(word)].append((english, word))
    batches = [_Batch(same, chunk_ids, letter_costs) for same in by_lengths.values()]

    prior = np.array([0, *(_LENGTH_PRIOR[len(chunk)] for chunk in chunk_ids)])
    table = np.tile(prior, (len(_ALPHABET), 1))
    for chunk, number in chunk_ids.items():
        if len(chunk) == 1 and romanised(chunk)[:1].isalpha():
            table[_ALPHABET.index(romanised(chunk)[0]), number] *= 10
    for finished in range(_ROUNDS):
        counts = np.zeros_like(table)
        for batch in batches:
            batch.add_counts(table, counts, reconsider=finished >= 2)
        table = counts / (counts.sum(axis=1, keepdims=True) + 1e-9)
    return [
        AlignedWord(english, chunks, pairs[english, word])
        for batch in batches
        for english, word, chunks in batch.alignments(table)
    ]

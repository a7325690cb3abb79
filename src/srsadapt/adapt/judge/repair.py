"""Mending a source term's spelling and punctuation, for look-up and translation only."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from srsadapt.adapt.judge.opposites import prefixes_of
from srsadapt.spelling.classical import skeleton
from srsadapt.terminology.english import everyday_english, singular
from srsadapt.text import words

_SHORTEST_MENDED = 6  # shorter words have too many neighbours
_LONG_WORD = 9
_LONGEST_END = 4
_WORD = re.compile(rf"\b[A-Za-z]{{{_SHORTEST_MENDED},}}\b")
_PUNCTUATION = [
    (re.compile(r"(?<=[a-z]{3})[._](?=[A-Za-z]{3})"), " "),  # a point or an underscore for a space
    (re.compile(r"(?<=[a-z]{4})[.,;:*]+$"), ""),
    (re.compile(r"(?<=[a-z]) \([A-Z]{2,6}\)$"), ""),  # the term's own abbreviation
]


class Repair(NamedTuple):
    text: str
    certain: bool  # false if only a word list, and not the term's own concept, backs a new spelling


class Speller:
    def __init__(self, medical_words: Collection[str]) -> None:
        self._medical = medical_words
        self._index = WordIndex(medical_words)

    def is_medical(self, word: str) -> bool:
        return word in self._medical or singular(word) in self._medical

    def knows(self, word: str) -> bool:
        return self.is_medical(word) or word in everyday_english() or singular(word) in everyday_english()

    def repair(self, text: str, own_names: Iterable[str]) -> Repair:
        """`own_names` are the English names of the term's CUI."""
        if not text.isalpha():
            for pattern, replacement in _PUNCTUATION:
                text = pattern.sub(replacement, text)
        own_words = sorted({word for name in own_names for word in words(name)})
        if not own_words and not self._medical:
            return Repair(text, True)
        certain = True
        for word in _WORD.findall(text):
            better = self._mended(word.lower(), own_words)
            if better:
                certain = certain and better.certain
                text = re.sub(rf"\b{word}\b", better.text.capitalize() if word[0].isupper() else better.text, text)
        return Repair(text, certain)

    def _mended(self, word: str, own_words: list[str]) -> Repair | None:
        if word in own_words or self.knows(word) or singular(word) in own_words:
            return None
        better = only_neighbour(word, own_words, 2 if len(word) >= _LONG_WORD else 1)
        certain = True
        if not better:
            better = self._likely_meant(word)
            certain = bool(better) and skeleton(better) == skeleton(word)
        if not better or better[:-2] == word:  # an ending is no slip
            return None
        if set(prefixes_of(better).values()) != set(prefixes_of(word).values()):
            return None
        return Repair(better, certain)

    def _likely_meant(self, word: str) -> str:
        better = self._index.one_edit_from(word)
        if better[:1] != word[0]:  # a first letter is seldom a slip, and often a prefix: typical, atypical
            return ""
        # One consonant for another is how real words differ; slips drop, swap or double letters, or mistake a vowel.
        if len(better) == len(word) and sorted(better) != sorted(word):
            changed = {letter for pair in zip(better, word, strict=True) if pair[0] != pair[1] for letter in pair}
            return better if changed <= set("aeiouy") else ""
        return better


class WordIndex:
    """Finds the words that are one edit from a word of six letters or more, without trying them all."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._shelves = cache(self._fill_shelves)

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        by_length = defaultdict(list)
        for word in filter(str.isalpha, self._known):
            by_length[len(word)].append(word)
        return by_length

    def _fill_shelves(self, length: int) -> dict[str, list[str]]:
        """For a word of this length, the known words that have its start, and those that have its end."""
        start, end = _ends(length)
        shelves = defaultdict(list)
        for near_length in (length - 1, length, length + 1):
            for word in self._by_length.get(near_length, ()):
                shelves[word[start]].append(word)
                shelves[word[end]].append(word)
        return shelves

    def one_edit_from(self, word: str) -> str:
        start, end = _ends(len(word))
        shelves = self._shelves(len(word))
        choices = shelves.get(word[start], []) + shelves.get(word[end], [])
        return only_neighbour(word, list(set(choices)), 1) if choices else ""


@cache
def _ends(length: int) -> tuple[slice, slice]:
    """One edit to a word of this length leaves one of these as it was. A letter between them allows for a swap."""
    start = min((length - 1) // 2, _LONGEST_END)
    end = min(length - 1 - start, _LONGEST_END)
    return slice(start), slice(-end, None)


def only_neighbour(word: str, choices: Collection[str], edits: int) -> str:
    """The nearest of `choices` within so many edits, unless there is a tie."""
    if not choices:
        return ""
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=2)
    distances = [distance for _, distance, _ in found]
    if not found or distances.count(distances[0]) > 1:
        return ""
    return found[0][0]

"""Mending a source term's spelling and punctuation, for look-up and translation only."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from srsadapt.adapt.judge.checks import polarity
from srsadapt.adapt.judge.cognates import skeleton
from srsadapt.text import words

_SHORTEST_MENDED = 6  # shorter words have too many neighbours
_LONG_WORD = 9
_WORD = re.compile(rf"\b[A-Za-z]{{{_SHORTEST_MENDED},}}\b")
_PUNCTUATION = [
    (re.compile(r"(?<=[a-z]{3})[._](?=[A-Za-z]{3})"), " "),  # a point or an underscore for a space
    (re.compile(r"(?<=[a-z]{4})[.,;:*]+$"), ""),
    (re.compile(r"(?<=[a-z]) \([A-Z]{2,6}\)$"), ""),  # the term's own abbreviation
]
_PLURALS = (("itides", "itis"), ("ses", "sis"), ("ies", "y"), ("ae", "a"), ("s", ""))


class Repair(NamedTuple):
    text: str
    certain: bool  # false if only a word list, and not the term's own concept, backs a new spelling


@cache
def everyday_english() -> Collection[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


def singular(text: str) -> str:
    """A guess at the singular of each word. It is only ever looked up, so a wrong guess finds nothing."""

    def one(word: str) -> str:
        if len(word) < 5 or word.endswith(("ss", "is", "us")):
            return word
        return next((word.removesuffix(many) + single for many, single in _PLURALS if word.endswith(many)), word)

    return " ".join(map(one, words(text)))


class Speller:
    def __init__(self, medical_words: Collection[str]) -> None:
        self._medical, self._index = medical_words, WordIndex(medical_words)

    def knows(self, word: str) -> bool:
        forms = (word, singular(word))
        return any(form in self._medical for form in forms) or any(form in everyday_english() for form in forms)

    def repair(self, text: str, own_names: Iterable[str]) -> Repair:
        """`own_names` are the English names of the term's CUI."""
        for pattern, replacement in _PUNCTUATION:
            text = pattern.sub(replacement, text)
        own_words = sorted({word for name in own_names for word in words(name)})
        certain = True

        def mend(found: re.Match[str]) -> str:
            nonlocal certain
            word = found[0].lower()
            if not (own_words or self._medical) or {word, singular(word)} & set(own_words) or self.knows(word):
                return found[0]
            better = only_neighbour(word, own_words, 2 if len(word) >= _LONG_WORD else 1)
            if not better and (better := self._likely_meant(word)):
                certain = certain and skeleton(better) == skeleton(word)
            if not better or polarity(better) != polarity(word) or better[:-2] == word:  # an ending is no slip
                return found[0]
            return better.capitalize() if found[0][0].isupper() else better

        return Repair(_WORD.sub(mend, text), certain)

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

    @cached_property
    def _shelves(self) -> dict[tuple[str, int], list[str]]:
        # One edit leaves a word's first two letters or its last three as they were.
        shelves = defaultdict(list)
        for word in filter(str.isalpha, self._known):
            shelves[word[:2], len(word)].append(word)
            shelves[word[-3:], len(word)].append(word)
        return shelves

    def one_edit_from(self, word: str) -> str:
        sizes = range(len(word) - 1, len(word) + 2)
        shelves = (self._shelves.get((part, size), ()) for part in (word[:2], word[-3:]) for size in sizes)
        return only_neighbour(word, list(set().union(*shelves)), 1)


def only_neighbour(word: str, choices: Collection[str], edits: int) -> str:
    """The nearest of `choices` within so many edits, unless there is a tie."""
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=2) if choices else []
    return found[0][0] if len(found) == 1 or (found and found[0][1] < found[1][1]) else ""

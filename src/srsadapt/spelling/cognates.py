"""Cognates: the same Greek or Latin word in two spellings (hemoptysis, hemoptisis, гемоптиз)."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

import regex

from srsadapt.languages import Language
from srsadapt.spelling.classical import is_literal, romanised, skeleton
from srsadapt.spelling.model import SpellingModel
from srsadapt.spelling.tokens import english_linking_words, linking_words
from srsadapt.terminology.english import singular
from srsadapt.text import lower, signs, words

# Limits on `Cognates.distance`.
LIKELIEST = 0.5  # no other spelling is clearly likelier in this language
REGULAR = 1.0  # this language, and not merely some language, spells such words so
_NEARLY_REGULAR = 2.0
CLOSE = 3.5  # it is the same word, and not one derived from it
COGNATE = 5.0

_WELL_LEARNT = 20_000  # contexts; a smaller model has not seen every classical correspondence
_MOST_WORDS = 5
_LONGEST_DROPPED_ENDING = 3  # myocard|ial, infarct|ion
_SHORTEST_ENDING = 2
_SHORTEST_PART = 3
_WORD = regex.compile(r"\w+")


class Cognates:
    """Compares wordings with English terms word for word, in any order. Digits and lone letters must be the same."""

    def __init__(self, model: SpellingModel, lang: Language) -> None:
        self._model = model
        self._lang = lang
        self._linking_words = linking_words(lang)
        self.word_distance = lru_cache(maxsize=1 << 16)(self._word_distance)

    def is_cognate(self, english: str, wording: str) -> bool:
        return self.distance(english, wording) <= COGNATE

    def is_nearly_regular(self, english: str, wording: str) -> bool:
        """Whether a word has the regular ending, and at most a letter or two that the language seldom has before it.

        Coined names are less regular than old words (German has Zerebrum and Cefazolin), but not in their endings.
        """
        distance = self.distance(english, wording)
        if distance > _NEARLY_REGULAR:
            return False
        ending = lower(wording, self._lang.tag)[-_SHORTEST_ENDING:]
        return any(likeliest.endswith(ending) for likeliest, _ in self._model.spell(english.lower())[:1])

    def distance(self, english: str, wording: str) -> float:
        """How far a wording is from the English term's regular spelling: the sum of its words' `surprise`.

        A compound (Myokardinfarkt), and a cognate that only the classical correspondences show, are at CLOSE.
        """
        ours, theirs = self._content_words(english, wording)
        if len(ours) == len(theirs) == 1:
            return self.word_distance(ours[0], theirs[0])
        if len(ours) > 1 and len(theirs) == 1:
            return CLOSE if self._is_compound(ours, theirs[0]) else math.inf
        if not ours or len(ours) != len(theirs):
            return math.inf
        return min(_total(list(map(self.word_distance, ours, order))) for order in permutations(theirs))

    def _word_distance(self, english: str, word: str) -> float:
        if is_literal(english):
            return 0.0 if english == romanised(word) else math.inf
        distance = self._model.surprise(english, word, COGNATE)
        if singular(english) != english:
            distance = min(distance, self._model.surprise(singular(english), word, COGNATE) + LIKELIEST)
        if distance <= CLOSE:
            return COGNATE if distance > LIKELIEST and self._is_inflected(english, word) else distance
        if english == word or (len(self._model.contexts) < _WELL_LEARNT and skeleton(english) == skeleton(word)):
            return CLOSE
        return distance

    def _is_inflected(self, english: str, word: str) -> bool:
        """Whether the word is the regular spelling with more after it, as a plural or a case is: herni, herniler."""
        if len(word) <= len(english):
            return False
        likeliest = self._model.spell(english)[:1]
        return any(word.startswith(stem) and len(word) >= len(stem) + _SHORTEST_ENDING for stem, _ in likeliest)

    def _content_words(self, english: str, wording: str) -> tuple[list[str], list[str]]:
        """The words to pair off, or none if the two differ in a number, a letter or a sign."""
        # Folding its case would change the last letter of a Greek word, and the German ß.
        lowered = lower(wording, self._lang.tag)
        if english.isalpha() and lowered.isalpha():
            return [english.lower()], [lowered]
        ours = [word for word in words(english) if word not in english_linking_words()]
        theirs = [word for word in _WORD.findall(lowered) if word in ours or word not in self._linking_words]
        if len(ours) > _MOST_WORDS or _labels(ours) != _labels(theirs) or signs(english) != signs(wording):
            return [], []
        return ours, theirs

    def _is_compound(self, parts: Sequence[str], compound: str) -> bool:
        """Each part may lose its ending, and a letter may stand between two."""
        if len(parts) == 1:
            return self._is_stem(parts[0], compound)
        for cut in range(_SHORTEST_PART, len(compound) - _SHORTEST_PART + 1):
            if self._is_stem(parts[0], compound[:cut]):
                rests = (compound[cut:], compound[cut + 1 :])
                if any(self._is_compound(parts[1:], rest) for rest in rests):
                    return True
        return False

    def _is_stem(self, english: str, part: str) -> bool:
        if self.word_distance(english, part) <= COGNATE:
            return True
        stems = (english[:-dropped] for dropped in range(1, _LONGEST_DROPPED_ENDING + 1))
        return any(len(stem) > _SHORTEST_PART + 1 and skeleton(stem) == skeleton(part) for stem in stems)


def _total(distances: list[float]) -> float:
    """A classical cognate is at a limit by itself, so such words are not added up."""
    return max(*distances, sum(distance for distance in distances if distance != CLOSE))


def _labels(parts: Sequence[str]) -> list[str]:
    return [romanised(word) for word in parts if len(word) == 1 or any(map(str.isdigit, word))]

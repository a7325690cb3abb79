"""Warnings about a wording, whoever proposed it. `translate` and `audit` both make these checks."""

import re
from collections.abc import Iterable

from srsadapt.adapt.judge.opposites import polarity_warning
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.languages import profile_of
from srsadapt.spelling import Cognates, LearntLanguage
from srsadapt.spelling.classical import has_international_ending, skeleton
from srsadapt.spelling.cognates import LIKELIEST
from srsadapt.spelling.tokens import english_linking_words
from srsadapt.terminology.english import is_basic, is_everyday
from srsadapt.text import fold, signs, unaccent, words

_LATIN_WORD = re.compile(r"(?<![A-Za-zÀ-ɏ\d])[A-Za-z]{4,}(?![A-Za-zÀ-ɏ\d])")
_NUMBER = re.compile(r"\d+")
_LONGEST_ABBREVIATION = 5


class WordingChecks:
    def __init__(self, learnt: LearntLanguage) -> None:
        self.learnt = learnt
        self.cognates = Cognates(learnt.spelling, learnt.lang)
        self._lang = learnt.lang
        self._shared_endings = profile_of(learnt.lang).shared_endings

    def warnings(self, english: str, wording: str, *, vouched: bool) -> list[TermWarning]:
        """`vouched` says that a terminology, a corpus or a person chose the wording."""
        found = []
        left = self.leftover_english(english, wording, vouched=vouched)
        if left:
            found.append(TermWarning(WarningKind.ENGLISH, ", ".join(left)))
        polarity = polarity_warning(english, wording, self._lang, self.cognates)
        if polarity:
            found.append(polarity)
        if _numbers_differ(english, wording):
            found.append(TermWarning(WarningKind.NUMBERS))
        return found

    def leftover_english(self, english: str, wording: str, *, vouched: bool) -> list[str]:
        """The words of `wording` that are English, and that the language does not use."""
        if self._lang.code == "en":
            return []
        if self._lang.script == "Latn":
            ours, theirs = words(english), words(wording)
            if set(ours).isdisjoint(theirs):
                return []
            suspects = [word for word in _latin_words(wording) if word.lower() in ours]
            # A language may have each word of "portal hypertension", and still not put them together so.
            is_copied_phrase = len(suspects) > 1 and theirs == ours and not vouched
            if not is_copied_phrase:
                suspects = [word for word in suspects if not self._is_loan(word.lower(), vouched)]
            is_partly_translated = not set(theirs) <= set(ours)
        else:
            suspects = _latin_words(wording)
            is_partly_translated = self._lang.has_own_letters(wording)
        return [word.lower() for word in suspects if not (is_partly_translated and _may_be_a_person(word))]

    def _is_loan(self, word: str, vouched: bool) -> bool:
        looks_international = has_international_ending(word, self._shared_endings)
        if vouched and (looks_international or self.learnt.uses(word)):
            return True
        # An everyday word may be one of the language by chance, or only in "fish and chips".
        if is_basic(word) or (is_everyday(word) and not looks_international):
            return self.learnt.keeps(word)
        if self.learnt.uses(word):
            return True
        if not looks_international:
            return False
        if self.cognates.word_distance(word, word) <= LIKELIEST or self.cognates.is_nearly_regular(word, word):
            return True
        # The model is least sure of accents: French has céfaclor, and ceftriaxone.
        return any(unaccent(spelling) == word for spelling, _ in self.learnt.spelling.spell(word)[:1])


def _latin_words(wording: str) -> list[str]:
    return [word for word in _LATIN_WORD.findall(wording) if not _is_abbreviation(word)]


def _is_abbreviation(word: str) -> bool:
    return word.isupper() and len(word) <= _LONGEST_ABBREVIATION and not is_everyday(word)


def _may_be_a_person(word: str) -> bool:
    """As in enfermedad de Crohn, or Heberden结节."""
    return word.istitle() and not is_everyday(word)


def _numbers_differ(english: str, wording: str) -> bool:
    if english.isalpha():
        return False
    ours = sorted(_NUMBER.findall(english))
    if ours:
        theirs = sorted(str(int(number)) for number in _NUMBER.findall(unaccent(wording)))  # in any script's digits
        if theirs and theirs != sorted(str(int(number)) for number in ours):
            return True
    return bool(signs(english)) and signs(wording) not in ("", signs(english))


def broader_name(english: str, names: Iterable[str]) -> str:
    """A name of the term's CUI that lacks some of the term's words, unless another is the term itself."""
    ours = _skeletons(english)
    theirs = {name: _skeletons(name) for name in names}
    if ours in theirs.values():
        return ""
    return next((fold(name) for name, parts in theirs.items() if parts and parts < ours), "")


def _skeletons(english: str) -> set[str]:
    return {skeleton(word) for word in words(english) if word not in english_linking_words()}

"""Whether a wording keeps the "too much" or "too little" of hypertension and undernutrition, in any script."""

import fnmatch
import re
from collections.abc import Sequence
from enum import Enum
from functools import cache

from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.languages import Language, language, profile_of
from srsadapt.spelling import Cognates, classical
from srsadapt.text import fold, unaccent, words


class Polarity(Enum):
    TOO_MUCH = "too much"
    TOO_LITTLE = "too little"

    @property
    def opposite(self) -> "Polarity":
        return Polarity.TOO_LITTLE if self is Polarity.TOO_MUCH else Polarity.TOO_MUCH


_GREEK = {Polarity.TOO_MUCH: classical.TOO_MUCH, Polarity.TOO_LITTLE: classical.TOO_LITTLE}


def _patterns(lang: Language) -> dict[Polarity, Sequence[str]]:
    opposites = profile_of(lang).opposites
    return {Polarity.TOO_MUCH: opposites.too_much, Polarity.TOO_LITTLE: opposites.too_little}


@cache
def _matcher(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(unaccent(pattern)) for pattern in patterns) or "(?!)")


@cache
def _english_prefixes() -> list[tuple[str, Polarity, re.Pattern[str]]]:
    return [
        (pattern.rstrip("?*"), polarity, _matcher((pattern,)))
        for polarity, patterns in _patterns(language("en")).items()
        for pattern in patterns
    ]


@cache
def _any_english_prefix() -> re.Pattern[str]:
    return re.compile("|".join(prefix for prefix, _, _ in _english_prefixes()))


def prefixes_of(english: str) -> dict[str, Polarity]:
    """The prefixes and words of an English term that say too much or too little."""
    text = english.lower()
    if not _any_english_prefix().search(text):
        return {}
    return {
        prefix: polarity for prefix, polarity, matcher in _english_prefixes() if any(map(matcher.match, words(text)))
    }


def polarity_warning(english: str, wording: str, lang: Language, cognates: Cognates) -> TermWarning | None:
    prefixes = prefixes_of(english)
    if not prefixes or len(set(prefixes.values())) > 1:
        return None
    prefix, polarity = next(iter(prefixes.items()))
    parts = words(wording)
    if _has_greek(parts, polarity):
        return None
    if _has_greek(parts, polarity.opposite):
        return TermWarning(WarningKind.PREFIX, f'"{prefix}" has become its opposite')
    if cognates.is_cognate(fold(english).replace(prefix, "", 1), wording):
        return TermWarning(WarningKind.PREFIX, f'"{prefix}" is lost')
    if _has_own(parts, polarity, lang):
        return None
    if _has_own(parts, polarity.opposite, lang):
        return TermWarning(WarningKind.PREFIX, f'"{prefix}" may be flipped to its opposite')
    if cognates.is_cognate(english, wording):  # the prefix is spelt out in another script
        return None
    if not _patterns(lang)[polarity]:
        return TermWarning(WarningKind.PREFIX_UNCHECKED, prefix)
    return TermWarning(WarningKind.PREFIX, f'"{prefix}" may be lost')


def _has_greek(parts: Sequence[str], polarity: Polarity) -> bool:
    return any(classical.romanised(part).startswith(_GREEK[polarity]) for part in parts)


def _has_own(parts: Sequence[str], polarity: Polarity, lang: Language) -> bool:
    matcher = _matcher(_patterns(lang)[polarity])
    return any(matcher.match(unaccent(part)) for part in parts)

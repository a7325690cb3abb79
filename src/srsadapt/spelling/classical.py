"""Greek and Latin words, known in any alphabet by the correspondences in `classical.toml`.

Nothing here is fuzzy: ureteral and uretral, or artritis and arteritis, are one letter apart and differ.
"""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from anyascii import anyascii

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TOO_MUCH: tuple[str, ...] = tuple(_DATA["too_much"])
TOO_LITTLE: tuple[str, ...] = tuple(_DATA["too_little"])
_INTERNATIONAL_ENDINGS = tuple(_DATA["international_endings"])
_ENGLISH_ENDINGS = tuple(_DATA["english_endings"])
_ABSTRACT_ENDINGS = tuple(_DATA["abstract_endings"])
_FALSE_ENDINGS = tuple(_DATA["false_endings"])
_SUFFIXES: dict[str, str] = {form: suffix for suffix, forms in _DATA["suffixes"].items() for form in forms}
_SOUNDS: dict[str, str] = _DATA["sounds"]

_LIGATURES = str.maketrans({"ä": "e", "ö": "e", "æ": "e", "œ": "e"})
_SUFFIX = re.compile(f"(?:{'|'.join(_SUFFIXES)})$")
_SOFT_C = re.compile("c(?=[eiy]|[ao]e)")
_INFLECTION = re.compile("[aeiouy]*(um|s)?$")
_DOUBLED = re.compile(r"([^aeo])\1+")
_LITERAL = re.compile(r".{1,3}|[ivx]+|.*\d.*")
_END_OF_ALPHABETS = "\u1fff"  # after Latin, Greek and Cyrillic come scripts that spell a loan by its sound
_SHORTEST_STEM = 4  # below it, the ending tells words apart: ileum, ilium


def is_literal(word: str) -> bool:
    """Abbreviations, numerals and lone letters have no other spelling."""
    return _LITERAL.fullmatch(word) is not None


def has_english_ending(word: str) -> bool:
    return word[2:].endswith(_ENGLISH_ENDINGS)


def has_abstract_ending(word: str) -> bool:
    return word.endswith(_ABSTRACT_ENDINGS)


def has_international_ending(word: str, others: tuple[str, ...] = ()) -> bool:
    """`others` are the endings that one language shares with English."""
    ends_so = word.endswith(_INTERNATIONAL_ENDINGS + others)
    return ends_so and not word.endswith(_FALSE_ENDINGS) and not has_english_ending(word)


def romanised(word: str) -> str:
    """In Latin letters, without the apostrophes that stand for a soft sign or mark a Georgian consonant."""
    return word if word.isascii() else anyascii(word.translate(_LIGATURES)).lower().replace("'", "")


@lru_cache(maxsize=1 << 18)
def skeleton(word: str) -> str:
    """What hemoptysis, hemoptisis, Hämoptyse and emottisi have in common."""
    if max(word, default="") > _END_OF_ALPHABETS:
        return word
    word = romanised(word)
    if is_literal(word):
        return word
    word = _SUFFIX.sub(lambda form: _SUFFIXES[form[0]], word)
    word = _SOFT_C.sub("z", word)
    stem = _INFLECTION.sub("", word, count=1)
    word = "^" + (stem if len(stem) >= _SHORTEST_STEM else word)
    for spelling, sound in _SOUNDS.items():
        word = word.replace(spelling, sound)
    return _DOUBLED.sub(r"\1", word[1:])

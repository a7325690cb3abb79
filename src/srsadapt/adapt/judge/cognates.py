"""Cognates: the same Greek or Latin word in two spellings (hemoptysis, hemoptisis, Hämoptyse).

Words are reduced to a skeleton by the regular correspondences between European spellings, and skeletons must be
equal. Nothing here is fuzzy: ureteral and uretral, or artritis and arteritis, are one letter apart and differ.
"""

import re
from functools import lru_cache

from anyascii import anyascii

from srsadapt.text import signs, words

# Articles and the "of" that other languages put between two nouns: cáncer de colon.
LINKING_WORDS = frozenset(words("of the de del la el los las du des le les di della dello do da dos das der van"))

_BEFORE_ASCII = str.maketrans({"ä": "e", "ö": "e", "æ": "e", "œ": "e"})
_SUFFIXES = [
    (re.compile(f"(?:{pattern})$"), replacement)
    for pattern, replacement in [
        ("(tion|cion|zion|sion|tsiy|cj)[ae]?s?|[cs]ao", "zion"),
        ("idade?s?|itet|itides", "ity"),
        ("(iqu|isch)e?s?", "ico"),
        ("ous|eux|euses?", "oso"),
        ("aires?", "ar"),
        ("ntias?", "nzia"),
        ("ija", "ia"),
    ]
]
_SOFT_C = re.compile("c(?=[eiy]|[ao]e)")
_ENDING = re.compile("[aeiouy]*(um|s)?$")
_SOUNDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("ph", "f"),
        ("qu|q|c", "k"),
        ("h", ""),
        ("y", "i"),
        ("j", "g"),
        ("w", "v"),
        ("[ao]e", "e"),
        ("ou", "o"),
        ("z|ts|x|ks", "s"),
        ("[kp]t", "t"),
        ("n(?=[mbpf])", "m"),
        ("^(e(?=s[ptkf])|p(?=[ns]))", ""),
        (r"([^aeo])\1+", r"\1"),
    ]
]
_LITERAL = re.compile(r".{1,3}|[ivx]+|.*\d.*")  # abbreviations, numerals and lone letters have no variants
_END_OF_ALPHABETS = "\u1fff"  # after Latin, Greek and Cyrillic come scripts that spell a loan by its sound
_SHORTEST_STEM = 4  # below it, the ending tells words apart: ileum, ilium


@lru_cache(maxsize=1 << 18)
def skeleton(word: str) -> str:
    if max(word, default="") > _END_OF_ALPHABETS:
        return word
    word = anyascii(word.translate(_BEFORE_ASCII)).lower()
    if _LITERAL.fullmatch(word):
        return word
    for pattern, replacement in _SUFFIXES:
        word = pattern.sub(replacement, word)
    word = _SOFT_C.sub("z", word)
    stem = _ENDING.sub("", word, count=1)
    word = stem if len(stem) >= _SHORTEST_STEM else word
    for pattern, replacement in _SOUNDS:
        word = pattern.sub(replacement, word)
    return word


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in LINKING_WORDS]


def is_cognate(english: str, name: str) -> bool:
    """Word for word, in any order, with the same digits and lone letters in the same order."""
    ours, theirs = content_words(english), content_words(name)
    if not ours or len(ours) != len(theirs) or _labels(ours) != _labels(theirs) or signs(english) != signs(name):
        return False
    return sorted(map(skeleton, ours)) == sorted(map(skeleton, theirs))


def _labels(parts: list[str]) -> list[str]:
    return [word for word in parts if len(word) == 1 or not word.isalpha()]

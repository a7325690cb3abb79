"""A name's words, as the learnt tables hold them."""

import re
from collections.abc import Iterable
from functools import cache

from srsadapt.languages import Language, language, profile_of
from srsadapt.text import Tokenizer, has_unspaced_script

_POSSESSIVE = re.compile(r"['’]s\b")
_ELISION = re.compile(r"(?<=\b[^\W\d])['’](?=\w)|(?<=ll)['’](?=\w)")  # l'os, dell'osso
_KEPT_APOSTROPHE = "ʼ"  # a letter to Unicode, so it stays with its word
_ENGLISH = Tokenizer()


def english_tokens(text: str) -> list[str]:
    if text.isascii() and text.isalpha():
        return [text.lower()]
    return _ENGLISH(_POSSESSIVE.sub("", text))


def tokens_of(text: str, lang: Language) -> list[str]:
    if text.isascii() and text.isalpha() and text.islower():
        return [text]
    return _tokenizer(lang)(_ELISION.sub(_KEPT_APOSTROPHE + " ", text))


@cache
def _tokenizer(lang: Language) -> Tokenizer:
    return Tokenizer(lang=lang.tag)


def joined(tokens: Iterable[str]) -> str:
    """The text that has these tokens."""
    text = ""
    for token in tokens:
        unspaced = has_unspaced_script(text[-1:] + token[:1]) or text.endswith(_KEPT_APOSTROPHE)
        text += token if unspaced or not text else f" {token}"
    return text.replace(_KEPT_APOSTROPHE, "'")


@cache
def linking_words(lang: Language) -> frozenset[str]:
    """The language's articles and its "of", with the elided forms as `tokens_of` gives them."""
    listed = profile_of(lang).linking_words
    return frozenset([*listed, *(word + _KEPT_APOSTROPHE for word in listed)])


def english_linking_words() -> frozenset[str]:
    return linking_words(language("en"))

"""Text as srsadapt compares it, and the one tokeniser."""

import re
import unicodedata
from dataclasses import dataclass

import regex

# Colour codes, control characters, and the invisible ones that pasting leaves.
# The joiners stay: Persian and Hindi spell with them.
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]"
)
_ACCENT = re.compile("[\u0300-\u036f]")
# Hyphens join ("5-fluorouracil", "IL-2"), and so do points and commas between digits ("2,4-dinitrofenol", "0.5").
# A plus sign that ends a word belongs to it ("CD4+").
_TOKEN = regex.compile(r"\w+(?:(?:[-‐‑·]|(?<=\d)[.,](?=\d))\w+)*(?:\++(?![\w+]))?")
_ASCII_TOKEN = re.compile(_TOKEN.pattern, re.ASCII)  # the same, and twice as fast
_SIGN = re.compile(r"\+|(?<=\w)-(?=\s|$)")
_WORD, _ASCII_WORD = regex.compile(r"\w+"), re.compile(r"\w+")


def clean(text: str) -> str:
    """A term as it is stored: composed accents, single spaces, nothing invisible."""
    if not text.isprintable():
        text = _UNSEEN.sub("", text)
    elif text.isascii() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """The form in which two spellings that differ only in case or composition are equal."""
    return unicodedata.normalize("NFC", text.casefold())


def unaccent(text: str) -> str:
    """Folded, and without the accents of alphabets. Japanese voicing marks and Indic vowels stay."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


@dataclass(frozen=True)
class Tokenizer:
    """Cuts text into the tokens that models are trained on and terms are looked up by. Punctuation is dropped."""

    lowercase: bool = True

    def normalize(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        return text.lower() if self.lowercase else text

    def __call__(self, text: str) -> list[str]:
        return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(self.normalize(text))


def _words_of(text: str) -> list[str]:
    # Only the slower engine counts the vowel signs of Indic scripts as letters.
    return [text] if text.isalnum() else (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def words(text: str) -> list[str]:
    """The folded words of a name, hyphens counting as spaces."""
    return _words_of(fold(text))


def match_key(text: str) -> str:
    """The form in which a name is matched: case, accents and punctuation aside."""
    return " ".join(_words_of(unaccent(text))) or text


def signs(text: str) -> str:
    """The marks of Rh- and CD4+, which `words` drops."""
    return "".join(_SIGN.findall(text))


def slug(name: str) -> str:
    """A name as part of a file name."""
    return "-".join(words(unaccent(name)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

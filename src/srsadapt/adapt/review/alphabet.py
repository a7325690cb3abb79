"""Which characters a language is written with, as patterns that both Python's `regex` and JavaScript understand."""

from functools import cache

import regex

from srsadapt.languages import Language, profile_of

_MIXED_SCRIPTS = {
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
    "Hans": ("Hani",),
    "Hant": ("Hani", "Bopo"),
}
# What medicine writes in any language: ASCII, marks and digits, usual punctuation, and the joiners.
_COMMON = r" -~\p{M}\p{Nd}‘’“”„«»‹›‐‑–—…·°±×µ®™′″ºª²³¹₀-₉⁺⁻≤≥ʹ-ʼ\u200c\u200d\u3000-\u303f\uff01-\uff5e"
# A capital with an accent after a small letter is what most wrong code pages make of an accent.
MISREAD_ACCENT = r"\p{Ll}[À-ÖØ-Þ]"


def own_letters(lang: Language) -> str:
    """The inside of a character class."""
    return "".join(rf"\p{{scx={script}}}" for script in _MIXED_SCRIPTS.get(lang.script, (lang.script,)))


def foreign_character(lang: Language) -> str:
    """Latin letters serve for names and abbreviations everywhere, and Greek ones alone or in twos: β-blocker."""
    pattern = rf"[^{own_letters(lang)}\p{{scx=Latn}}\p{{sc=Grek}}{_COMMON}]"
    return pattern if lang.script == "Grek" else rf"{pattern}|\p{{sc=Grek}}{{3}}"


def is_in_alphabet(text: str, lang: Language) -> bool:
    """Strictly so: with no letter that the language has only in foreign names."""
    return not _outside_alphabet(lang).search(text)


@cache
def _outside_alphabet(lang: Language) -> regex.Pattern[str]:
    listed = profile_of(lang).letters
    letters = f"{listed}{listed.upper()}İ" if listed else own_letters(lang)
    foreign = rf"[^{letters} -~\p{{M}}‘’“”„«»–—…°¿¡\u200c\u3000-\u303f\uff01-\uff5e]"
    return regex.compile(f"{foreign}|{MISREAD_ACCENT}")

"""Warnings about a wording, whoever proposed it."""

import re
from collections.abc import Iterable

from srsadapt.adapt.judge.cognates import content_words, is_cognate, skeleton
from srsadapt.languages import Language
from srsadapt.text import fold, signs, unaccent, words

_ENGLISH_PREFIX = re.compile(r"\b(?:(hyper|over(?=\w{4})|tachy|high\b)|(hypo|under(?=\w{4})|brady|low\b))")
# How languages say "too much" and "too little": the Greek prefix in their spelling, or a word of their own.
_GREEK = {
    "high": re.compile(r"\b(?:[hg]?[iy]per|ta(?:chy|chi|qui))|гипер|гіпер|тахи|υπερ"),
    "low": re.compile(r"\b(?:[hg]?[iy]po|brad[iy])|гипо|гіпо|бради|υπο"),
}
_NATIVE = {
    "high": re.compile(
        r"\b(?:sobre|super|sur|sovra|over|exce|ecce|aument|augment|elev|alt[ao]|haut|nad)|uber|hoch|erhoh|[高過过亢増增多頻]"
    ),
    "low": re.compile(
        r"\b(?:sub|sous|sotto|under|onder|des|denut|mal|in[sf]|defic|dismin|dimin|baj|baix|bas|nied)|unter|mangel|[低減减少徐]|不足"
    ),
}
_SCRIPTS_WITH_KNOWN_PREFIXES = ("Latn", "Jpan", "Hans", "Hant")
# Endings of the Latin, Greek and international drug names that many languages write just as English does.
_INTERNATIONAL = re.compile(
    r".*(?<!a)in|.*(?:[ao]|ae|[iou]s|[tp]es|[ir]ies|[aeu]m|[aeioy]l|[aio]r|[ao]n|[aeiy]x|ab|id)"
)
# English took its words with a final e from French; few other languages spell them so.
_FROM_FRENCH = re.compile(r".{3,}(?:[aeio]ne|[ai]de|[ai]te|[ao]se|[ou]me|ope|[ou]le|nce|ure|ue|ie|cer|ct)")
_SPELT_AS_FRENCH = ("fr", "nl", "de")
_PLAINLY_ENGLISH = re.compile(r".{2,}(?:ing|ness|less|ache|ship)s?|.*(?:ght|wh).*")


def polarity(english: str) -> set[str]:
    return {"high" if high else "low" for high, _ in _ENGLISH_PREFIX.findall(english.lower())}


def prefix_warning(english: str, wording: str, lang: Language) -> str:
    if len(senses := polarity(english)) != 1:
        return ""
    sense, opposite = ("high", "low") if "high" in senses else ("low", "high")
    plain = unaccent(wording)
    prefix = next(_ENGLISH_PREFIX.finditer(english.lower()))[0]
    if _GREEK[sense].search(plain):
        return ""
    if _GREEK[opposite].search(plain):
        return f'"{prefix}" has become its opposite'
    if is_cognate(_ENGLISH_PREFIX.sub("", english.lower()), wording):
        return f'"{prefix}" is lost'
    if _NATIVE[sense].search(plain):
        return ""
    if lang.script in _SCRIPTS_WITH_KNOWN_PREFIXES:
        return f'"{prefix}" may be {"flipped" if _NATIVE[opposite].search(plain) else "lost"}'
    return ""


def number_warning(english: str, wording: str) -> str:
    ours, theirs = (sorted(re.findall(r"\d+", unaccent(text))) for text in (english, wording))
    differ = (ours and theirs and ours != theirs) or (signs(english) and signs(wording) not in ("", signs(english)))
    return "the numbers or signs differ from the English" if differ else ""


def leftover_english(english: str, wording: str, lang: Language, *, vouched: bool) -> list[str]:
    """The English words that are still in `wording`.

    `vouched` says that a terminology or a person chose the wording. Then a word that looks international passes.
    """
    if lang.code == "en":
        return []
    latin = [word for word in words(wording) if len(word) > 3 and word.isalpha() and word.isascii()]
    if lang.script != "Latn":
        return latin
    shared = words(english)
    copied = [word for word in latin if word in shared]
    if vouched:
        shapes = (_INTERNATIONAL, _FROM_FRENCH) if lang.code in _SPELT_AS_FRENCH else (_INTERNATIONAL,)
        return [w for w in copied if is_plainly_english(w) or not any(shape.fullmatch(w) for shape in shapes)]
    return copied


def is_plainly_english(word: str) -> bool:
    return bool(_PLAINLY_ENGLISH.fullmatch(word))


def broader_name(english: str, names: Iterable[str]) -> str:
    """A name of the term's CUI that lacks some of the term's words, unless another is the term itself."""
    ours = set(map(skeleton, content_words(english)))
    theirs = {name: set(map(skeleton, content_words(name))) for name in names}
    if ours in theirs.values():
        return ""
    return next((fold(name) for name, parts in theirs.items() if parts and parts < ours), "")

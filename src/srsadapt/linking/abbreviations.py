"""The abbreviations that a document defines, and its mentions with those written out."""

import re

import regex

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.text import clean, unaccent

# Letters of a script that has capitals: an abbreviation may stand in Chinese text with no space around it.
_CASED = r"[\p{Lu}\p{Ll}\d]"
_SHORT_FORM = rf"{_CASED}(?:[-./ ]?{_CASED}){{1,9}}\.?"
_IN_BRACKETS = regex.compile(rf"\s*[(（\[]\s*({_SHORT_FORM})\s*[)）\],;，；]")
_CLAUSE_END = re.compile(r"[.;:!?]\s|[()（）\[\]\n。]")
_LOOK_BACK = 200


def expanded_mentions(document: AnnotatedDocument) -> list[str]:
    """The text of each of its entities, with the document's abbreviations written out."""
    long_forms = definitions_in(document)
    texts = [clean(entity.text_in(document.text)) for entity in document.entities]
    return [expand(text, long_forms) for text in texts]


def definitions_in(document: AnnotatedDocument) -> dict[str, str]:
    """The long form of each abbreviation that follows one in brackets. The first definition holds."""
    text = document.text
    type_at = {(entity.start, entity.end): entity.type for entity in document.entities}
    ending_at = {entity.end: entity for entity in sorted(document.entities, reverse=True)}  # the longest wins
    long_forms: dict[str, str] = {}
    for found in _IN_BRACKETS.finditer(text):
        short = found[1]
        if short in long_forms or not _looks_short(short):
            continue
        before = _CLAUSE_END.split(text[max(0, found.start() - _LOOK_BACK) : found.start()])[-1]
        long = _spelling_out(short, before)
        # Two entities of one type, the second in brackets, need share no letters: 慢性阻塞性肺疾病(COPD).
        entity = ending_at.get(found.start())
        if entity and entity.type == type_at.get(found.span(1)) and (long or short.isupper()):
            long = entity.text_in(text)
        if len(long) > len(short) or (long and not long.isascii()):
            long_forms[short] = expand(clean(long), long_forms)
    return long_forms


def _looks_short(text: str) -> bool:
    return any(letter.isupper() for letter in text) and text.count(" ") < 2


def _spelling_out(short: str, before: str) -> str:
    """The shortest end of `before` with the letters of `short` in order, the first at the start of a word.

    This is the rule of Schwartz and Hearst (2003). It gives nothing if there is no such end.
    """
    letters = [unaccent(letter) for letter in short if letter.isalnum()]
    most_words = min(len(letters) + 5, 2 * len(letters))
    place = len(before)
    while letters:
        place -= 1
        if place < 0:
            return ""
        starts_word = place == 0 or not before[place - 1].isalnum()
        if unaccent(before[place]) == letters[-1] and (starts_word or len(letters) > 1):
            letters.pop()
    words = before[place:].split()
    return before[place:] if len(words) <= most_words and short not in words else ""


def expand(mention: str, long_forms: dict[str, str]) -> str:
    """A mention with each abbreviation in it written out, or dropped if its long form is there too."""
    for short in sorted(long_forms, key=len, reverse=True):
        if short in mention:
            long = long_forms[short]
            alone = rf"(?<!{_CASED}){regex.escape(short)}s?(?!{_CASED})"
            if long.lower() in mention.lower():
                mention = clean(regex.sub(rf"[(（]{alone}[)）]?|{alone}", "", mention)) or mention
            else:
                mention = long.join(regex.split(alone, mention))
    return mention

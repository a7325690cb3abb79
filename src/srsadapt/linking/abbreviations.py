"""The abbreviations that a document defines, and its mentions with those written out."""

import re
from collections import defaultdict
from collections.abc import Sequence

import regex

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.text import clean, match_key, unaccent

# Letters of a script that has capitals: an abbreviation may stand in Chinese text with no space around it.
_CASED = r"[\p{Lu}\p{Ll}\d]"
_SHORT_FORM = rf"{_CASED}(?:[-./ ]?{_CASED}){{1,9}}\.?"
_IN_BRACKETS = regex.compile(rf"\s*[(（\[]\s*({_SHORT_FORM})\s*[)）\],;，；]")
_CLAUSE_END = re.compile(r"[.;:!?]\s|[()（）\[\]\n。]")
_LOOK_BACK = 200
_ACRONYM = regex.compile(r"\p{Lu}{2,8}")
_LONGEST_MINOR_WORD = 3  # letters: an acronym may pass over "of", "del" and "и"


def expanded_mentions(document: AnnotatedDocument) -> list[str]:
    """The text of each of its entities, with the document's abbreviations written out."""
    long_forms = definitions_in(document)
    texts = [clean(entity.text_in(document.text)) for entity in document.entities]
    return expanded_among([expand(text, long_forms) for text in texts])


def expanded_among(mentions: Sequence[str]) -> list[str]:
    """One document's mentions, with an acronym replaced by the first of the others that has those initials."""
    by_initial = defaultdict(list)
    for mention in dict.fromkeys(mentions):
        by_initial[unaccent(mention[:1])].append(mention)
    long_forms = {}
    for short in filter(_ACRONYM.fullmatch, set(mentions)):
        fitting = (long for long in by_initial[unaccent(short[0])] if _has_initials(long, unaccent(short)))
        long_forms[short] = next(fitting, short)
    return [long_forms.get(mention, mention) for mention in mentions]


def _has_initials(long: str, letters: str) -> bool:
    """Each main word gives its first letter, and may give later ones: HTA is "hipertensión arterial"."""
    words = match_key(long).split()
    if len(words) < 2 or letters in words:
        return False
    ends = {0}  # how many of the letters the words so far can account for
    for word in words:
        reached = set(ends) if len(word) <= _LONGEST_MINOR_WORD else set()
        for start in ends:
            if letters[start : start + 1] == word[0]:
                reached.update(range(start + 1, start + 2 + _letters_in_order(letters[start + 1 :], word[1:])))
        ends = reached
    return len(letters) in ends and len(letters) <= len(words) + 1


def _letters_in_order(letters: str, word: str) -> int:
    """How many of the first letters stand in the word, in their order."""
    place = 0
    for count, letter in enumerate(letters):
        place = word.find(letter, place) + 1
        if not place:
            return count
    return len(letters)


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

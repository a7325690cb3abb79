"""What the heading of a pair table's column says of it. The words are those of published word-pair sets."""

import re

from srsadapt.text import unaccent, words

_SCORE_WORDS = frozenset(
    "score scores mean average avg gold goldstandard standard human rating judgment judgement label value semantic "
    "sim similarity simlex rel relatedness association physicians".split()
)
_SPREAD_WORDS = frozenset("sd std stdev stddev deviation var variance".split())
_NUMBERING_WORDS = frozenset("id pairid index idx no nr number row".split())
_FIRST_OR_SECOND = re.compile(r"(?P<stem>.+?)(?: ?[12]| [ab])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def _words_in(heading: str) -> list[str]:
    """With no numbers, as in SimLex999."""
    return words(re.sub(r"[\d_]", " ", unaccent(heading)))


def names_a_score(heading: str) -> bool:
    """Every word must fit: "Human (mean)" does, and "mean frequency" and "SD(SimLex)" do not."""
    readings = (["".join(_words_in(heading))], _words_in(_CAMEL_HUMP.sub(" ", heading)), _words_in(heading))
    return any(found and _SCORE_WORDS.issuperset(found) for found in readings)


def names_a_spread(heading: str) -> bool:
    return not _SPREAD_WORDS.isdisjoint(_words_in(heading))


def names_a_numbering(heading: str) -> bool:
    return heading == "#" or not _NUMBERING_WORDS.isdisjoint(_words_in(heading))


def are_first_and_second(heading: str, other: str) -> bool:
    """As "Wort 1" and "Wort 2" are, or "term_a" and "term_b"."""
    first, second = (_FIRST_OR_SECOND.fullmatch(_plain(text)) for text in (heading, other))
    if not (first and second):
        return False
    return first["stem"] == second["stem"] and first[0][-1] + second[0][-1] in ("12", "ab")


def _plain(heading: str) -> str:
    return " ".join(words(heading.replace("_", " ")))


def are_alike(heading: str, name: str) -> bool:
    """Whether a name that the user typed is this heading, capitals, spaces and punctuation aside."""
    letters = _plain(name).replace(" ", "")
    return bool(letters) and letters == _plain(heading).replace(" ", "")

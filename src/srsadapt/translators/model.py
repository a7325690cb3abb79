"""What every translator is given, and gives."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from srsadapt.errors import SourceError
from srsadapt.languages import Language
from srsadapt.text import clean

_NOTICE = re.compile(
    r"<(!doctype|html|head|body)\b|\berror \d{3}\b|\b\d{3} error\b|server error|too many requests|mymemory warning"
    r"|\bquota\b.{0,40}(exceeded|reached)|(rate|usage|length) limit|unusual traffic|try again later"
    r"|service unavailable|bad gateway|invalid api key|free translations",
    re.IGNORECASE,
)

_SERBIAN_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_SERBIAN_LATIN = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split()
_SERBIAN_LETTERS = dict(zip(_SERBIAN_CYRILLIC, _SERBIAN_LATIN, strict=True))
_TO_SERBIAN_LATIN = str.maketrans(
    _SERBIAN_LETTERS | {cyrillic.upper(): latin.capitalize() for cyrillic, latin in _SERBIAN_LETTERS.items()}
)


class Request(NamedTuple):
    """One term to translate, with what the terminologies know of its concept."""

    text: str  # repaired, if the source was misspelt
    original: str = ""
    cui: str = ""
    type: str = ""
    definition: str = ""


class Translator(Protocol):
    """What a translator of your own needs. Give it a `name` too, and each answer is asked for only once."""

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        """Yield each answer as it comes, in any order. Raise SourceError if some go unanswered."""


def checked(request: Request, answer: object) -> str:
    """A service's answer, unless it is an error page or a notice that came under HTTP 200."""
    if not isinstance(answer, str):
        raise SourceError("the reply held no text")
    is_too_long = len(answer) > 100 + 5 * len(request.text)
    if is_too_long or (_NOTICE.search(answer) and not _NOTICE.search(request.text)):
        raise SourceError("the reply was an error page or a notice, not a translation")
    return clean(answer)


def in_script_of(lang: Language, answer: str) -> str:
    """Services write Serbian in Cyrillic only. Its Latin alphabet matches that letter for letter."""
    return answer.translate(_TO_SERBIAN_LATIN) if (lang.code, lang.script) == ("sr", "Latn") else answer


def without_full_stop(request: Request, answer: str) -> str:
    """Sentence translators end a term as they would a sentence."""
    return answer if request.text.endswith(".") else answer.rstrip(".。 ")

"""Known letters, which each row of a sheet carries out and back.

A spreadsheet that saves CSV in a code page leaves no word of which. The letters tell the code page, and if they come
back changed, what was typed beside them is not trusted.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from srsadapt import files
from srsadapt.languages import Language, profile_of

SAVE_AGAIN = "save the sheet as .xlsx or CSV UTF-8"
_KNOWN_LETTERS = 8


@cache
def known_letters(lang: Language) -> str:
    """The cell that each row carries. Its digest lets any later version check it, whatever the profile then says."""
    profile = profile_of(lang)
    letters = [letter for letter in profile.letters or lang.own_name if not letter.isascii() and letter.isalpha()]
    for code_page in profile.code_pages:
        letters = [letter for letter in letters if letter.encode(code_page, "ignore")]
    sample = "".join(letters[-_KNOWN_LETTERS:]) or "é"
    return f"{sample}/{_digest(sample)}"


@lru_cache(maxsize=16)  # every row of a sheet has the same
def have_survived(cell: str) -> bool:
    sample, _, digest = cell.rpartition("/")
    return _digest(sample) == digest


def showing_known_letters(data: bytes, lang: Language, code_pages: Sequence[str]) -> list[str]:
    return [page for page in code_pages if known_letters(lang).encode(page, "xmlcharrefreplace") in data]


def _digest(sample: str) -> str:
    return files.digest(sample, length=4)

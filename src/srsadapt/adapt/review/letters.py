"""Whether a sheet's letters came back as they were typed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from anyascii import anyascii

from srsadapt.adapt.review.alphabet import is_in_alphabet
from srsadapt.adapt.review.errors import BadRow
from srsadapt.languages import Language
from srsadapt.tables import Row
from srsadapt.tables.encoding import code_pages_of, encoding_of, is_unicode
from srsadapt.tables.known_letters import SAVE_AGAIN, have_survived
from srsadapt.tables.reading import is_workbook
from srsadapt.text import clean


def sheet_encoding(data: bytes, path: Path, lang: Language) -> str:
    """A workbook is in Unicode as surely as a file that is marked so."""
    if is_workbook(data):
        return "utf-8-sig"
    return encoding_of(data, path, lang)


def is_damaged_copy(cell: str, exported: str) -> bool:
    """Whether `cell` is what a spreadsheet makes of `exported`: UTF-8 read as Western, or letters that it lacked."""
    if cell == clean(exported.encode().decode("cp1252", "ignore")):
        return True
    if len(cell) != len(exported):
        return False
    for ours, theirs in zip(exported, cell, strict=True):
        stand_ins = () if ours.isascii() else ("?", "\ufffd", anyascii(ours))
        if theirs != ours and theirs not in stand_ins:
            return False
    return True


class LetterCheck:
    """Refuses what was typed on a row, if its letters cannot be trusted."""

    def __init__(
        self, lang: Language, data: bytes, encoding: str, typed: Sequence[str], *, has_known_words: bool = False
    ) -> None:
        """Weigh the sheet as a whole, for the rows that carry no known letters.

        Args:
            lang: The sheet's language.
            data: Its bytes.
            encoding: What they were read in.
            typed: All that the reviewer typed in it.
            has_known_words: Whether exported words with letters beyond ASCII came back whole.
        """
        self._lang, self._encoding = lang, encoding
        self._typed = [text for text in typed if not text.isascii()]
        self._is_proven = has_known_words
        self._rival = None if has_known_words else self._rival_code_page()
        # One code page's letter is another's no-break space, which no check of the letters would see.
        self._may_hide_a_letter = not is_unicode(encoding) and b"\xa0" in data

    def check(self, row: Row, column: str) -> None:
        text = row[column]
        if row["letters"]:
            problem = _changed_letters(row["letters"], text, is_note=column == "note")
        else:
            problem = "" if self._is_proven else self._doubt(text)
        if problem:
            raise BadRow(f'{column} "{text[:100]}" {problem}. Check it, and {SAVE_AGAIN}')

    def _doubt(self, text: str) -> str:
        if self._may_hide_a_letter and " " in text:
            return "may have a space in place of a letter"
        if text.isascii():
            return ""
        if self._rival and self._read_as(self._rival, text) != text:
            return f'could as well be "{self._read_as(self._rival, text)}", as the file does not tell its encoding'
        if not (self._rival or is_unicode(self._encoding) or is_in_alphabet(text, self._lang)):
            return f"has letters that {self._lang.name} does not, so it may be garbled"
        return ""

    def _rival_code_page(self) -> str | None:
        """Another code page in which all that was typed would be in the language's alphabet too."""
        if not is_unicode(self._encoding):
            candidates = [*code_pages_of(self._lang), *code_pages_of(None)]
        elif self._encoding == "utf-8" and not self._reads_well(self._typed):  # a short word may be UTF-8 by chance
            candidates = list(code_pages_of(self._lang))
        else:
            return None
        for code_page in candidates:
            reading = [self._read_as(code_page, text) for text in self._typed]
            if reading != self._typed and self._reads_well(reading):
                return code_page
        return None

    def _reads_well(self, texts: Sequence[str]) -> bool:
        return all(text and is_in_alphabet(text, self._lang) for text in texts)

    def _read_as(self, code_page: str, text: str) -> str:
        with suppress(UnicodeError):
            return text.encode(self._encoding).decode(code_page)
        return ""


def _changed_letters(cell: str, text: str, *, is_note: bool) -> str:
    # A wording may have lost its accents without a trace. A note of plain English has lost nothing.
    is_safe = not text or (is_note and text.isascii() and "?" not in text)
    if is_safe or have_survived(cell):
        return ""
    return "may be garbled, as this row's known letters did not survive saving"

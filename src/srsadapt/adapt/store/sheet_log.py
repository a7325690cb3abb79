"""`sheets/`: when each imported sheet was saved. It decides which of a person's answers is their last word."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from srsadapt.adapt.store.personal_tables import append_rows, personal_rows

_COLUMNS = ("time", "person", "signed", "content", "saved", "file_time", "stated", "repeats")
_REPEATS_A_ROW = 1000  # a cell has a limit of size


class Saved(NamedTuple):
    """When a sheet was saved."""

    time: str
    file_time: str
    is_stated: bool  # whether `time` is the sheet's own word, as in the page's sheets and in workbooks

    def recency(self, export: str, answered_exports: Collection[str]) -> tuple[str, str, str]:
        """Sorts one person's sheets, the last word last.

        Copying a file sets its time anew. So a sheet that has no other time counts as saved before any later export
        was answered.
        """
        time = self.time
        if export and not self.is_stated:
            time = min([time, *(other for other in answered_exports if other > export)])
        return time, export, self.file_time


class ImportedSheet(NamedTuple):
    time: str  # of the import
    person: str
    signed: str  # a digest of the name in the sheet, if it has one, since `person` may be a pseudonym
    content: str  # a digest of the file
    saved: Saved
    repeats: Sequence[str] = ()  # the keys of earlier entries that it says again, and so makes as recent as itself


def read_sheets(folder: Path) -> list[ImportedSheet]:
    """A sheet with many repeats comes in several parts."""
    sheets = []
    for time, person, signed, content, saved, file_time, stated, repeats in personal_rows(folder, _COLUMNS):
        when = Saved(saved, file_time, is_stated=bool(stated))
        sheets.append(ImportedSheet(time, person, signed, content, when, repeats.split()))
    return sheets


def log_sheet(folder: Path, sheet: ImportedSheet) -> None:
    stated = "yes" if sheet.saved.is_stated else ""
    cells = (sheet.time, sheet.person, sheet.signed, sheet.content, sheet.saved.time, sheet.saved.file_time, stated)
    starts = range(0, len(sheet.repeats) or 1, _REPEATS_A_ROW)
    rows = [(*cells, " ".join(sheet.repeats[start : start + _REPEATS_A_ROW])) for start in starts]
    append_rows(folder, sheet.person, _COLUMNS, rows)

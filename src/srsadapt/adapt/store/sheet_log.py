"""`sheets/`: for each import, whose sheet it said it was and when it was saved. One append-only file a person."""

from collections.abc import Iterable
from typing import NamedTuple

from srsadapt.adapt.domain import Verdict
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.journal import Journal, append_rows, personal_rows
from srsadapt.text import slug


class Saved(NamedTuple):
    """When a sheet was saved. Tuples compare in order, so the file's time breaks a tie."""

    time: str  # by the sheet's own word, else by its file
    file_time: str


class ImportedSheet(NamedTuple):
    time: str  # of the import
    person: str
    role: str
    signed: str  # the name in the sheet, if it has one
    export: str  # when the sheet was made; empty if by hand
    saved: str
    file_time: str

    @property
    def when_saved(self) -> Saved:
        return Saved(self.saved, self.file_time)


def imported_sheets(curation: Curation, journal: Journal) -> list[ImportedSheet]:
    """Those that still count. A sheet that brought nothing new has no import to take back, so any undo lifts it."""
    imports = {(slug(found.person), found.id): found for found in journal.imports()}
    last_undo = {journal.author(entry): entry.time for entry in journal.entries if entry.verdict is Verdict.UNDO}
    sheets = []
    for sheet in map(ImportedSheet._make, personal_rows(curation.folder / "sheets", ImportedSheet._fields)):
        found = imports.get((slug(sheet.person), sheet.time))
        is_undone = found.undone if found else sheet.time < last_undo.get(slug(sheet.person), "")
        if not is_undone:
            sheets.append(sheet)
    return sheets


def log_sheets(curation: Curation, person: str, sheets: Iterable[ImportedSheet]) -> None:
    append_rows(curation.folder / "sheets", person, ImportedSheet._fields, list(sheets))

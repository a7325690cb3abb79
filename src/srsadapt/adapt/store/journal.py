"""People's work: one append-only file each, for decisions and for ratings."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.store.personal_tables import append_rows, personal_rows
from srsadapt.adapt.store.sheet_log import ImportedSheet, Saved, log_sheet, read_sheets
from srsadapt.errors import InputError
from srsadapt.text import clean, slug

_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"
MAX_NAME_BYTES = 100


class Answer(NamedTuple):
    verdict: Verdict
    value: str = ""  # the accepted words, or the score
    note: str = ""


class Entry(NamedTuple):
    time: str  # shared by the rows of one import, which it names
    person: str
    role: Role
    id: str  # of a term or a rated pair; for an undo, the time of the import taken back
    subject: str  # the same in words, for whoever reads the file
    verdict: Verdict
    value: str
    note: str
    exported: str  # when the sheet was made, or the time of the import if the row does not say

    @property
    def answer(self) -> Answer:
        return Answer(self.verdict, self.value, self.note)

    @property
    def export(self) -> str:
        """Which export it answers. Rows that were made by hand have none."""
        return "" if self.exported == self.time else self.exported

    @property
    def key(self) -> str:
        return files.digest(self.time, self.id)

    @property
    def row_key(self) -> str:
        """The same for a row in every copy and version of one export."""
        return files.digest(self.role, self.export, self.id)


@dataclass(frozen=True)
class Import:
    id: str
    person: str
    role: Role
    rows: int
    undone: bool


def person_name(name: str) -> str:
    if not 0 < len(slug(name).encode()) <= MAX_NAME_BYTES:
        raise InputError(f'"{name}" cannot serve as a name. Give a short one with letters in it.')
    return clean(name)


def voice_of(author: str, role: Role) -> str:
    """Among whose answers the last word is sought. Adjudicators share one, so the latest ruling stands."""
    return role if role is Role.ADJUDICATOR else f"{role} {author}"


def timestamp(moment: datetime.datetime) -> str:
    """A time as journals write it, in UTC, so that times sort as texts."""
    return moment.astimezone(datetime.UTC).strftime(_TIME)


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sheet_log = folder.parent / "sheets" / folder.name
        entries = map(self._entry, personal_rows(folder, Entry._fields))
        self.entries = sorted(entries, key=lambda entry: entry.time)
        self._slugs = {person: slug(person) for person in {entry.person for entry in self.entries}}
        self._undone = {(self.author(entry), entry.id) for entry in self.entries if entry.verdict is Verdict.UNDO}

    def _entry(self, cells: list[str]) -> Entry:
        time, person, role, subject_id, subject, verdict, value, note, exported = cells
        try:
            return Entry(time, person, Role(role), subject_id, subject, Verdict(verdict), value, note, exported)
        except ValueError as error:
            raise InputError(f"{self._folder}: {error}. Restore the file from version control or a backup.") from None

    def author(self, entry: Entry) -> str:
        """Who an entry is by, however the name was typed."""
        return self._slugs[entry.person]

    def is_undone(self, entry: Entry) -> bool:
        """An answer outlives its import if another sheet that still counts said it again."""
        return self._is_import_undone(entry) and entry.key not in self._savings

    def _is_import_undone(self, entry: Entry) -> bool:
        return (self.author(entry), entry.time) in self._undone

    def live(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict is not Verdict.UNDO and not self.is_undone(entry)]

    @cached_property
    def sheets(self) -> list[ImportedSheet]:
        """Those that still count. One that brought nothing new has no import to take back, so any undo lifts it."""
        imports = {(self.author(entry), entry.time) for entry in self.entries}
        last_undo = {self.author(entry): entry.time for entry in self.entries if entry.verdict is Verdict.UNDO}

        def is_undone(sheet: ImportedSheet) -> bool:
            author = slug(sheet.person)
            if (author, sheet.time) in imports:
                return (author, sheet.time) in self._undone
            return sheet.time < last_undo.get(author, "")

        return [sheet for sheet in read_sheets(self._sheet_log) if not is_undone(sheet)]

    @cached_property
    def _savings(self) -> dict[str, list[Saved]]:
        """By the time of an import, and by the key of an entry that was said again."""
        savings = defaultdict(list)
        for sheet in self.sheets:
            for name in (sheet.time, *sheet.repeats):
                savings[name].append(sheet.saved)
        return dict(savings)

    def recency(self, entry: Entry, answered_exports: Collection[str]) -> tuple[str, ...]:
        """That of the latest sheet that gave this answer. Empty for an answer from workspace format 1."""
        savings = [*self._savings.get(entry.time, ()), *self._savings.get(entry.key, ())]
        return max((saved.recency(entry.export, answered_exports) for saved in savings), default=())

    def histories(self) -> dict[tuple[str, str], list[Entry]]:
        """By id and voice, the answers in the order in which their sheets were saved, wherever they were imported."""
        histories = defaultdict(list)
        for entry in self.live():
            if entry.verdict is not Verdict.NOTE:
                histories[entry.id, voice_of(self.author(entry), entry.role)].append(entry)
        return {key: self._in_order(answers) for key, answers in histories.items()}

    def _in_order(self, answers: list[Entry]) -> list[Entry]:
        if len(answers) == 1:
            return answers
        exports = {entry.export for entry in answers}
        return sorted(answers, key=lambda entry: self.recency(entry, exports))

    def opinions(self) -> dict[str, list[Entry]]:
        """For each id, every person's last word in each role, unless withdrawn. The latest ruling is last."""
        latest: dict[str, dict[tuple[str, Role], Entry]] = defaultdict(dict)
        for entry in chain.from_iterable(self.histories().values()):
            speaker = (self.author(entry), entry.role)
            latest[entry.id].pop(speaker, None)
            if entry.verdict is not Verdict.CLEAR:
                latest[entry.id][speaker] = entry
        return {subject_id: list(speakers.values()) for subject_id, speakers in latest.items() if speakers}

    def imports(self) -> list[Import]:
        answers = (entry for entry in self.entries if entry.verdict is not Verdict.UNDO)
        sizes = Counter((entry.time, entry.person, entry.role, self._is_import_undone(entry)) for entry in answers)
        return [Import(time, person, role, rows, undone) for (time, person, role, undone), rows in sizes.items()]

    def now(self) -> str:
        """The time, and later than every entry's even if a clock was wrong."""
        moment = datetime.datetime.now(datetime.UTC)
        if self.entries:
            last = datetime.datetime.fromisoformat(self.entries[-1].time)
            moment = max(moment, last + datetime.timedelta(microseconds=1))
        return timestamp(moment)

    def record(self, sheet: ImportedSheet, entries: Sequence[Entry]) -> None:
        """The sheet goes first, so that a kill leaves no answer without its time of saving."""
        log_sheet(self._sheet_log, sheet)
        self.append(entries)

    def append(self, entries: Sequence[Entry]) -> None:
        """Add one person's entries."""
        if entries:
            append_rows(self._folder, entries[0].person, Entry._fields, entries)

    def undo(self, person: str, import_id: str | None) -> Import:
        """Take back one of a person's imports, by default the latest. Its rows stay in the file."""
        theirs = [found for found in self.imports() if slug(found.person) == slug(person) and not found.undone]
        chosen = [found for found in theirs if import_id in (None, found.id)]
        if not chosen:
            wanted = f"import {import_id}" if import_id else "import"
            others = f" Theirs are: {', '.join(found.id for found in theirs)}." if theirs else ""
            raise InputError(f"{person} has no {wanted} to take back.{others}")
        last = chosen[-1]
        self.append([Entry(self.now(), last.person, last.role, last.id, "", Verdict.UNDO, "", "", "")])
        return Import(last.id, last.person, last.role, last.rows, undone=True)

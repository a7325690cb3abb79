"""People's work: one append-only file each, for decisions and for ratings."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.domain import Role, Verdict
from srsadapt.errors import InputError
from srsadapt.tables import delimited, read_stored, to_tsv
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


def timestamp(moment: datetime.datetime) -> str:
    """A time as journals write it, in UTC, so that times sort as texts."""
    return moment.astimezone(datetime.UTC).strftime(_TIME)


def personal_rows(folder: Path, columns: Sequence[str]) -> Iterator[list[str]]:
    """The rows of a folder that has a table a person."""
    for path in sorted(folder.glob("[!.]*.tsv")):
        yield from read_stored(path, columns)


def append_rows(folder: Path, person: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Add to a person's table, all or none: the file is replaced by its old bytes plus the new rows."""
    path = folder / f"{slug(person)}.tsv"
    old = path.read_bytes() if path.exists() else to_tsv(columns, []).encode()
    if not old.endswith(b"\n"):
        old += b"\n"
    files.write_atomically(path, old + delimited(rows).encode())


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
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
        return (self.author(entry), entry.time) in self._undone

    def live(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict is not Verdict.UNDO and not self.is_undone(entry)]

    def opinions(self) -> dict[str, list[Entry]]:
        """For each id, every person's latest word in each role, oldest first. One that was withdrawn is gone."""
        latest: dict[str, dict[tuple[str, Role], Entry]] = defaultdict(dict)
        for entry in self.live():
            if entry.verdict is Verdict.NOTE:
                continue
            voice = (self.author(entry), entry.role)
            latest[entry.id].pop(voice, None)
            if entry.verdict is not Verdict.CLEAR:
                latest[entry.id][voice] = entry
        return {subject_id: list(voices.values()) for subject_id, voices in latest.items() if voices}

    def imports(self) -> list[Import]:
        answers = (entry for entry in self.entries if entry.verdict is not Verdict.UNDO)
        sizes = Counter((entry.time, entry.person, entry.role, self.is_undone(entry)) for entry in answers)
        return [Import(time, person, role, rows, undone) for (time, person, role, undone), rows in sizes.items()]

    def now(self) -> str:
        """The time, and later than every entry's even if a clock was wrong."""
        moment = datetime.datetime.now(datetime.UTC)
        if self.entries:
            last = datetime.datetime.fromisoformat(self.entries[-1].time)
            moment = max(moment, last + datetime.timedelta(microseconds=1))
        return timestamp(moment)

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

"""People's work: one append-only file each, for decisions and for ratings."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.tables import delimited, read_stored, to_tsv
from srsadapt.text import clean, slug

UNDO = "undo"
NOTE = "note"  # a remark with no verdict: kept, and no opinion
ADJUDICATOR = "adjudicator"
_TIME = "%Y-%m-%dT%H:%M:%S.%fZ"
_MAX_NAME_BYTES = 100


class Entry(NamedTuple):
    time: str  # shared by the rows of one import, which it names
    person: str
    role: str  # reviewer, adjudicator or rater
    id: str  # of a term or a rated pair; for an undo, the time of the import taken back
    subject: str  # the same in words, for whoever reads the file
    verdict: str  # accept, exclude, brand, unsure, note, score or undo
    value: str  # the accepted words, or the score
    note: str
    exported: str  # when the sheet was made, or the time of the import if the row does not say

    @property
    def content(self) -> tuple[str, str, str]:
        return self.verdict, self.value, self.note


@dataclass(frozen=True)
class Import:
    id: str
    person: str
    role: str
    rows: int
    undone: bool


def person_name(name: str) -> str:
    if not 0 < len(slug(name).encode()) <= _MAX_NAME_BYTES:
        raise InputError(f'"{name}" cannot serve as a name. Give a short one with letters in it.')
    return clean(name)


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        rows = (row for path in sorted(folder.glob("[!.]*.tsv")) for row in read_stored(path, Entry._fields))
        self.entries = sorted(map(Entry._make, rows), key=lambda entry: entry.time)
        self._slugs = {person: slug(person) for person in {entry.person for entry in self.entries}}
        self._undone = {(self.key(entry), entry.id) for entry in self.entries if entry.verdict == UNDO}

    def key(self, entry: Entry) -> str:
        """Who an entry is by, however the name was typed."""
        return self._slugs[entry.person]

    def is_undone(self, entry: Entry) -> bool:
        return (self.key(entry), entry.time) in self._undone

    def live(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict != UNDO and not self.is_undone(entry)]

    def opinions(self) -> dict[str, list[Entry]]:
        """For each id, every person's latest word in each role, oldest first."""
        latest: dict[str, dict[tuple[str, str], Entry]] = defaultdict(dict)
        for entry in self.live():
            if entry.verdict != NOTE:
                voices = latest[entry.id]
                voices.pop((self.key(entry), entry.role), None)
                voices[self.key(entry), entry.role] = entry
        return {subject: list(voices.values()) for subject, voices in latest.items()}

    def imports(self) -> list[Import]:
        sizes = Counter((e.time, e.person, e.role, self.is_undone(e)) for e in self.entries if e.verdict != UNDO)
        return [Import(time, person, role, rows, undone) for (time, person, role, undone), rows in sizes.items()]

    def now(self) -> str:
        """The time, and later than every entry's even if a clock was wrong."""
        moment = datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
        if self.entries:
            last = datetime.datetime.strptime(self.entries[-1].time, _TIME)
            moment = max(moment, last + datetime.timedelta(microseconds=1))
        return moment.strftime(_TIME)

    def sort_out(self, incoming: Iterable[Entry]) -> tuple[list[Entry], list[Entry], list[Entry]]:
        """Split one person's rows into new ones, those already in, and those that newer work has overtaken."""
        history = defaultdict(list)
        for entry in self.live():
            # Adjudicators share one voice, so one's old sheet must not overrule another's newer ruling.
            history[entry.id, entry.role, "" if entry.role == ADJUDICATOR else self.key(entry)].append(entry)
        new, known, overtaken = [], [], []
        voice = None
        for row in incoming:
            if voice is None:
                voice = "" if row.role == ADJUDICATOR else slug(row.person)
            earlier = [
                e for e in history.get((row.id, row.role, voice), ()) if (e.verdict == NOTE) == (row.verdict == NOTE)
            ]
            last = earlier[-1] if earlier else None
            undated = row.exported == row.time
            sent_as = ((e.content, "" if e.exported == e.time else e.exported) for e in earlier)
            seen_before = (row.content, "" if undated else row.exported) in sent_as
            if last and last.content == row.content and (undated or row.exported <= last.exported):
                known.append(row)
            elif last and (seen_before or (row.exported < last.exported and row.verdict != NOTE)):
                overtaken.append(row)
            else:
                new.append(row)
        return new, known, overtaken

    def append(self, entries: Sequence[Entry]) -> None:
        """Add one person's entries, all or none: the file is replaced by its old bytes plus the new rows."""
        if entries:
            path = self._folder / f"{slug(entries[0].person)}.tsv"
            old = path.read_bytes() if path.exists() else to_tsv(Entry._fields, []).encode()
            files.write_atomically(path, old + b"\n" * (not old.endswith(b"\n")) + delimited(entries).encode())

    def undo(self, person: str, import_id: str | None) -> Import:
        """Take back one of a person's imports, by default the latest. Its rows stay in the file."""
        theirs = [i for i in self.imports() if slug(i.person) == slug(person) and not i.undone]
        chosen = [i for i in theirs if import_id in (None, i.id)]
        if not chosen:
            others = f" Theirs are: {', '.join(i.id for i in theirs)}." if theirs else ""
            raise InputError(
                f"{person} has no {f'import {import_id}' if import_id else 'import'} to take back.{others}"
            )
        last = chosen[-1]
        self.append([Entry(self.now(), last.person, last.role, last.id, "", UNDO, "", "", "")])
        return Import(last.id, last.person, last.role, last.rows, undone=True)

"""Weighing a sheet's rows against what its author has said before. The sheet that was saved last wins."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.store.journal import Entry, Journal, voice_of
from srsadapt.adapt.store.sheet_log import ImportedSheet
from srsadapt.text import slug


@dataclass
class SortedRows:
    new: list[Entry] = field(default_factory=list)
    known: list[Entry] = field(default_factory=list)
    overtaken: list[Entry] = field(default_factory=list)  # by newer work
    replaced: list[Entry] = field(default_factory=list)  # the earlier answers that the new ones change
    repeated: list[Entry] = field(default_factory=list)  # the earlier answers that the known ones say again, later


class Precedence:
    def __init__(self, journal: Journal, sheet: ImportedSheet, role: Role) -> None:
        self._journal, self._author, self._saved = journal, slug(sheet.person), sheet.saved
        theirs = [earlier for earlier in journal.sheets if slug(earlier.person) == self._author]
        self.was_imported_before = any(earlier.content == sheet.content for earlier in theirs)
        voice = voice_of(self._author, role)
        self._histories = {
            subject_id: answers for (subject_id, speaker), answers in journal.histories().items() if speaker == voice
        }
        self._notes = {
            (entry.id, entry.note)
            for entry in journal.live()
            if entry.verdict is Verdict.NOTE and journal.author(entry) == self._author
        }

    def last_word(self, subject_id: str) -> Entry | None:
        """This person's, which may be a withdrawal."""
        own = [entry for entry in self._histories.get(subject_id, ()) if self._journal.author(entry) == self._author]
        return own[-1] if own else None

    def standing(self, subject_id: str) -> Entry | None:
        """This person's answer that is in force."""
        last = self.last_word(subject_id)
        return last if last and last.verdict is not Verdict.CLEAR else None

    def is_later(self, row: Entry) -> bool:
        """Whether the row would have the last word on its term."""
        earlier = self._histories.get(row.id)
        if not earlier:
            return True
        if self.was_imported_before and row.export != earlier[-1].export:
            return False  # a copy: the answer was changed in another sheet, so it was not changed back in this one
        exports = {entry.export for entry in (*earlier, row)}
        last_recency = self._journal.recency(earlier[-1], exports)
        if last_recency:
            return self._saved.recency(row.export, exports) >= last_recency
        return self._is_later_than_format_1(row, earlier)

    def _is_later_than_format_1(self, row: Entry, earlier: list[Entry]) -> bool:
        """Workspace format 1 kept no time of saving."""
        last = earlier[-1]
        came_before = any((entry.answer, entry.export) == (row.answer, row.export) for entry in earlier)
        if row.export == last.export:
            return not came_before or self._saved.time > last.time
        return row.exported > last.exported and not came_before

    def sort_out(self, incoming: Iterable[Entry]) -> SortedRows:
        result = SortedRows()
        for row in incoming:
            if row.verdict is not Verdict.NOTE:
                self._sort_answer(row, result)
            elif (row.id, row.note) in self._notes:
                result.known.append(row)
            else:  # remarks add up, and none overrules another
                result.new.append(row)
        return result

    def _sort_answer(self, row: Entry, result: SortedRows) -> None:
        earlier = self._histories.get(row.id)
        if not earlier:
            result.new.append(row)
            return
        last = earlier[-1]
        if row.answer == last.answer and row.export <= last.exported:
            result.known.append(row)
            if self.is_later(row):
                result.repeated.append(last)
        elif self.is_later(row):
            result.new.append(row)
            if last.verdict is not Verdict.CLEAR and (row.verdict, row.value) != (last.verdict, last.value):
                result.replaced.append(last)
        else:
            result.overtaken.append(row)

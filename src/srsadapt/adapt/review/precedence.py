"""Weighing a sheet's rows against what its author has said before. The sheet that was saved last wins."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.store.journal import Entry, Journal, voice_of
from srsadapt.adapt.store.sheet_log import Filling, ImportedSheet, Saved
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
        self._journal, self._author = journal, slug(sheet.person)
        theirs = [other for other in journal.sheets if slug(other.person) == self._author]
        theirs.sort(key=lambda other: _saving_order(other.saved))
        self._other_sheets = [other for other in theirs if other.content != sheet.content]
        savings = [other.saved for other in theirs if other.content == sheet.content]
        self.was_imported_before = bool(savings)
        self._saved_before = savings[-1] if savings else sheet.saved
        # Bytes that hold their time of saving were saved once, however often they are copied.
        self.saved = self._saved_before if sheet.saved.is_stated else sheet.saved
        voice = voice_of(self._author, role)
        self._histories = {
            subject_id: answers for (subject_id, speaker), answers in journal.histories().items() if speaker == voice
        }
        self._notes = {
            (entry.id, entry.note)
            for entry in journal.live()
            if entry.verdict is Verdict.NOTE and journal.author(entry) == self._author
        }

    def earlier_fillings(self) -> list[Filling]:
        """Those of this person's other sheets that were saved before this one, oldest first."""
        earlier = [other.filling for other in self._other_sheets if not self._follows(other)]
        return [self._format_1_filling(), *earlier]

    def later_fillings(self) -> list[Filling]:
        """Those of this person's other sheets that were saved after this one, oldest first."""
        return [other.filling for other in self._other_sheets if self._follows(other)]

    def _follows(self, other: ImportedSheet) -> bool:
        return _saving_order(other.saved) > _saving_order(self.saved)

    def _format_1_filling(self) -> Filling:
        """Workspace format 1 logged no sheets. What it took in before this one was saved counts as one sheet."""
        logged = {sheet.time for sheet in self._journal.sheets}
        answers = [entry for subject_id in self._histories for entry in self._own(subject_id)]
        return {entry.row_key: True for entry in answers if entry.time not in logged and entry.time < self.saved.time}

    def _own(self, subject_id: str) -> list[Entry]:
        return [entry for entry in self._histories.get(subject_id, ()) if self._journal.author(entry) == self._author]

    def _rivals(self, row: Entry) -> list[Entry]:
        """What the row must be later than. Adjudicators overrule each other, but each withdraws only their own."""
        if row.verdict in (Verdict.CLEAR, Verdict.NOTE):
            return self._own(row.id)
        history, author = self._histories.get(row.id, ()), self._journal.author
        last_words = {author(entry): entry for entry in history}
        withdrew = {name for name, entry in last_words.items() if entry.verdict is Verdict.CLEAR} - {self._author}
        return [entry for entry in history if author(entry) not in withdrew]

    def standing(self, subject_id: str) -> Entry | None:
        """This person's answer that is in force."""
        own = self._own(subject_id)
        return own[-1] if own and own[-1].verdict is not Verdict.CLEAR else None

    def is_later(self, row: Entry) -> bool:
        """Whether the row would have the last word on its term."""
        earlier = self._rivals(row)
        if not earlier:
            return True
        # The same bytes again may be a change back, but not of an answer that was changed in another export.
        saved = self.saved if row.export == earlier[-1].export else self._saved_before
        exports = {entry.export for entry in (*earlier, row)}
        last_recency = self._journal.recency(earlier[-1], exports)
        if last_recency:
            return saved.recency(row.export, exports) >= last_recency
        return self._is_later_than_format_1(row, earlier)

    def _is_later_than_format_1(self, row: Entry, earlier: list[Entry]) -> bool:
        """Workspace format 1 kept no time of saving."""
        last = earlier[-1]
        if self.saved.is_stated and self.saved.time > last.time:
            return True
        came_before = any((entry.answer, entry.export) == (row.answer, row.export) for entry in earlier)
        if row.export == last.export:
            return not came_before or self.saved.time > last.time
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
        earlier = self._rivals(row)
        if not earlier:
            result.new.append(row)
            return
        last = earlier[-1]
        is_said_again = row.answer == last.answer and row.export <= last.exported
        if not self.is_later(row):
            fate = result.known if is_said_again else result.overtaken
            fate.append(row)
        elif is_said_again and self._journal.author(last) == self._author:
            result.known.append(row)
            result.repeated.append(last)
        else:
            result.new.append(row)
            if last.verdict is not Verdict.CLEAR and (row.verdict, row.value) != (last.verdict, last.value):
                result.replaced.append(last)


def _saving_order(saved: Saved) -> tuple[str, str]:
    return saved.time, saved.file_time

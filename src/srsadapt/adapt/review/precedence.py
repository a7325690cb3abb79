"""Which of a person's sheets has the last word on a term: the one that they saved last."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.store.journal import Entry, Journal
from srsadapt.adapt.store.sheet_log import ImportedSheet, Saved
from srsadapt.text import slug


@dataclass
class SortedRows:
    new: list[Entry] = field(default_factory=list)
    known: list[Entry] = field(default_factory=list)
    overtaken: list[Entry] = field(default_factory=list)  # by newer work
    replaced: list[Entry] = field(default_factory=list)  # the earlier answers that the new ones change


class Precedence:
    """Weighs the rows of one sheet against what its author has said before."""

    def __init__(self, journal: Journal, sheets: Sequence[ImportedSheet], person: str, role: Role) -> None:
        self._author = slug(person)
        self._journal = journal
        self._sheets = [sheet for sheet in sheets if sheet.role == role]
        self._history: dict[str, list[Entry]] = defaultdict(list)
        for entry in journal.live():
            # Adjudicators share one voice, so one's old sheet must not overrule another's newer ruling.
            if entry.role is role and (role is Role.ADJUDICATOR or journal.author(entry) == self._author):
                self._history[entry.id].append(entry)

    def standing(self, subject_id: str) -> Entry | None:
        """This person's answer that is in force."""
        answers = [
            entry
            for entry in self._history.get(subject_id, ())
            if entry.verdict is not Verdict.NOTE and self._journal.author(entry) == self._author
        ]
        return answers[-1] if answers and answers[-1].verdict is not Verdict.CLEAR else None

    def sort_out(self, incoming: Iterable[Entry], saved: Saved, *, is_dated: bool) -> SortedRows:
        """`is_dated` says that the sheet itself tells when it was saved."""
        result = SortedRows()
        for row in incoming:
            history = self._history.get(row.id, ())
            if row.verdict is Verdict.NOTE:  # remarks add up, and none overrules another
                is_known = row.answer in (entry.answer for entry in history)
                (result.known if is_known else result.new).append(row)
                continue
            earlier = [entry for entry in history if entry.verdict is not Verdict.NOTE]
            if not earlier:
                result.new.append(row)
                continue
            last = earlier[-1]
            if row.answer == last.answer and row.export <= last.exported:
                result.known.append(row)
            elif self._is_later(row, earlier, saved, is_dated):
                result.new.append(row)
                if last.verdict is not Verdict.CLEAR and (row.verdict, row.value) != (last.verdict, last.value):
                    result.replaced.append(last)
            else:
                result.overtaken.append(row)
        return result

    def _is_later(self, row: Entry, earlier: Sequence[Entry], saved: Saved, is_dated: bool) -> bool:
        last = earlier[-1]
        last_saved = self._last_saved(last)
        came_before = any((entry.answer, entry.export) == (row.answer, row.export) for entry in earlier)
        if last_saved and (is_dated or row.export == last.export):
            return saved >= last_saved
        if row.export == last.export:  # imported under workspace format 1, which kept no time of saving
            return not came_before or saved.time > last.time
        # The time of a CSV file tells little, as copying sets it anew. So the sheet that was made later wins.
        return row.exported > last.exported and not came_before

    def _last_saved(self, entry: Entry) -> Saved | None:
        """When the latest version of the sheet that gave this answer was saved."""
        versions = [
            sheet.when_saved
            for sheet in self._sheets
            if sheet.export == entry.export and sheet.time >= entry.time and slug(sheet.person) == slug(entry.person)
        ]
        return max(versions, default=None)

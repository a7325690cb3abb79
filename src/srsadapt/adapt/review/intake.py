"""Taking a filled-in sheet into a journal: all of its answers, or none. It serves decisions and ratings alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.review.errors import BadRow
from srsadapt.adapt.review.precedence import Precedence
from srsadapt.adapt.review.returned import ReturnedSheet
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports
from srsadapt.adapt.store.journal import Answer, Entry, Journal, person_name
from srsadapt.adapt.store.sheet_log import ImportedSheet, imported_sheets, log_sheets
from srsadapt.adapt.store.upgrading import upgrade
from srsadapt.errors import InputError, RowErrors
from srsadapt.records import Record
from srsadapt.tables import Row
from srsadapt.text import slug


@dataclass(frozen=True)
class Imported(Record):
    """What an import did. `to_frame()` has a row for each answer that was new."""

    rows_field = "entries"
    import_id: str
    person: str
    entries: list[Entry]  # those that were new
    already_in: int
    blank: int
    changed: list[str]  # the person's earlier answers that this sheet changes or withdraws
    left_standing: list[str]  # their earlier answers that this sheet lacks, as it is another copy
    overtaken: list[str]  # rows that were skipped, since newer work covers them
    late: bool  # whether a newer sheet came back before this one


class RowReader(NamedTuple):
    """What differs between a review sheet and a rating sheet. Both functions may raise BadRow."""

    subject: Callable[[Row], str]  # the term or the pair, in words
    answer: Callable[[Row], Answer | None]


def take_in(
    curation: Curation,
    journal: Journal,
    sheet: ReturnedSheet,
    reader: RowReader,
    *,
    person: str | None,
    role: Role,
    ignore_name: bool = False,
) -> Imported:
    logged = imported_sheets(curation, journal)
    name = _whose(sheet, person, logged, ignore_name)
    time, exports = journal.now(), Exports(curation)
    precedence = Precedence(journal, logged, name, role)
    rows = _read_rows(sheet, reader, Entry(time, name, role, "", "", Verdict.NOTE, "", "", time))
    withdrawn, left_standing = _emptied(rows, precedence, is_untouched=exports.is_untouched(sheet.sha256))

    incoming = []
    for row in rows.values():
        if row.entry.id in withdrawn:
            incoming.append(row.entry._replace(verdict=Verdict.CLEAR))
        elif row.is_filled and (row.entry.verdict is not Verdict.CLEAR or precedence.standing(row.entry.id)):
            incoming.append(row.entry)
    saved, is_dated = sheet.saved()
    result = precedence.sort_out(incoming, saved, is_dated=is_dated)

    versions = [
        ImportedSheet(time, name, role, sheet.signed(), export, *saved)
        for export in sorted({entry.export for entry in incoming})
    ]
    is_new_version = is_dated and any(_is_newest(version, logged) for version in versions)
    if result.new or is_new_version:
        upgrade(curation)
        log_sheets(curation, name, versions)
        journal.append(result.new)
    if not result.overtaken:
        exports.mark_imported(sheet.sha256)
    newest = max((entry.export for entry in journal.live() if journal.author(entry) == slug(name)), default="")
    return Imported(
        import_id=time if result.new else "",
        person=name,
        entries=result.new,
        already_in=len(result.known),
        blank=len(rows) - len(incoming),
        changed=[entry.subject for entry in result.replaced],
        left_standing=[rows[subject_id].entry.subject for subject_id in left_standing],
        overtaken=[f"{sheet.path}:{rows[entry.id].cells.line}: {entry.subject}" for entry in result.overtaken],
        late=any(entry.exported < newest for entry in (*result.new, *result.overtaken)),
    )


def _whose(sheet: ReturnedSheet, given: str | None, logged: list[ImportedSheet], ignore_name: bool) -> str:
    """One person's answers must never count as two people's."""
    signed = sheet.signed()
    if not signed:
        if not given:
            raise InputError(f"{sheet.path} does not say whose answers it holds. Give the name with --reviewer.")
        return person_name(given)
    known_as = {slug(earlier.person): earlier.person for earlier in logged if slug(earlier.signed) == slug(signed)}
    name = person_name(given or next(iter(known_as.values()), signed))
    if known_as and slug(name) not in known_as:
        raise InputError(
            f'{sheet.path} holds the answers of "{signed}", who was imported before as "{min(known_as.values())}", '
            f'and not as "{name}". One person gives one opinion. Nothing was imported.'
        )
    if not (known_as or ignore_name or slug(name) == slug(signed)):
        raise InputError(
            f'{sheet.path} holds the answers of "{signed}", not of "{name}". Nothing was imported. Give the name as '
            "the sheet has it or, if both are one person, add --ignore-name."
        )
    return name


class _ReadRow(NamedTuple):
    cells: Row
    entry: Entry  # a note with no words, if the row is empty

    @property
    def is_filled(self) -> bool:
        return self.is_answered or bool(self.entry.note)

    @property
    def is_answered(self) -> bool:
        return self.entry.verdict is not Verdict.NOTE


def _read_rows(sheet: ReturnedSheet, reader: RowReader, template: Entry) -> dict[str, _ReadRow]:
    """By id. Every problem is listed, each with its term."""
    rows: dict[str, _ReadRow] = {}
    problems = []
    for cells in sheet.rows:
        subject = cells["term"]
        try:
            stamp = sheet.stamp_of(cells)
            subject = reader.subject(cells)
            verdict, value, note = reader.answer(cells) or Answer(Verdict.NOTE)
            entry = template._replace(id=cells["id"].lower(), subject=subject, verdict=verdict, value=value, note=note)
            row = _ReadRow(cells, entry._replace(exported=stamp.time) if stamp else entry)
            twin = rows.get(entry.id)
            if not (twin and twin.is_filled):
                rows[entry.id] = row
            elif row.is_filled and twin.entry.answer != entry.answer:
                raise BadRow(f"row {twin.cells.line} gives another answer for the same id. Keep one")
        except BadRow as error:
            where = f"{sheet.path}:{cells.line}:"
            problems.append(f"{where} {subject}: {error}." if subject else f"{where} {error}.")
    if problems:
        raise RowErrors(problems, "Nothing was imported.")
    return rows


def _emptied(rows: dict[str, _ReadRow], precedence: Precedence, *, is_untouched: bool) -> tuple[list[str], list[str]]:
    """The rows that an earlier version of this sheet answered, and this one does not.

    Returns:
        Those that the reviewer cleared, and those that are empty only because this is another copy of the sheet.
    """
    emptied, kept, added = [], 0, 0
    for subject_id, row in rows.items():
        standing = precedence.standing(subject_id)
        was_answered = bool(standing and row.entry.export and standing.export == row.entry.export)
        if was_answered and row.is_answered:
            kept += 1
        elif was_answered:
            emptied.append(subject_id)
        elif row.is_answered:
            added += 1
    if any("answered" in row.cells for row in rows.values()):  # the page knows which terms have had an answer in it
        cleared = [subject_id for subject_id in emptied if rows[subject_id].cells["answered"]]
        return cleared, [subject_id for subject_id in emptied if not rows[subject_id].cells["answered"]]
    is_another_copy = is_untouched or (added > 0 and len(emptied) > kept)
    return ([], emptied) if is_another_copy else (emptied, [])


def _is_newest(version: ImportedSheet, logged: list[ImportedSheet]) -> bool:
    return all(
        version.saved > earlier.saved
        for earlier in logged
        if (slug(earlier.person), earlier.role, earlier.export) == (slug(version.person), version.role, version.export)
    )

"""`review import`: all of a sheet's decisions are taken in, or none."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from srsadapt import files
from srsadapt.adapt.review.answers import BadRow, check_unchanged, is_garbled, read_answer
from srsadapt.adapt.review.rows import sheet_rows
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports, Offer, Stamp
from srsadapt.adapt.store.journal import ADJUDICATOR, Entry, Journal, person_name
from srsadapt.errors import InputError, RowErrors
from srsadapt.records import Record
from srsadapt.tables import Layout, Row, read_table, unguard_formula
from srsadapt.tables.reading import read_bytes

_LAYOUT = Layout(
    "review sheet",
    required=("id", "decision", "correction"),
    optional=("term", "proposal", "note", "stamp", "alternative_1", "alternative_2"),
)


@dataclass(frozen=True)
class Imported(Record):
    rows_field = "entries"
    import_id: str
    entries: list[Entry]  # those that were new
    already_in: int
    blank: int
    overtaken: list[str]  # rows that were skipped, since newer work covers them
    late: bool  # whether a newer sheet came back before this one


def import_review(
    path: files.PathLike, lang: str, reviewer: str, *, adjudicator: bool = False, workspace: files.PathLike = "."
) -> Imported:
    """Take in a CSV, .xlsx or .ods sheet. An adjudicator's decisions overrule the reviewers'."""
    curation, name = Curation(workspace, lang), person_name(reviewer)
    with curation.locked():
        state = State(curation)
        reader = _SheetReader(state, name, ADJUDICATOR if adjudicator else "reviewer")
        return take_in(curation, state.journal, Path(path), _LAYOUT, lambda _: reader.entry)


def take_in(
    curation: Curation,
    journal: Journal,
    path: Path,
    layout: Layout,
    reader_for: Callable[[Sequence[Row]], Callable[[Row], Entry | None]],
) -> Imported:
    """Append a filled-in sheet to a journal, or list every problem in it."""
    data = read_bytes(path)
    if data.lstrip().lower().startswith(b"<!doctype html"):
        raise InputError(
            f'{path} is the review page, which holds no answers. Import the file that its "Save" button gives.'
        )
    try:
        rows = read_table(path, layout, data=data, lang=curation.lang)
    except RowErrors as error:
        raise RowErrors(error.problems, "Nothing was imported.") from None
    read = reader_for(rows)
    entries: dict[str, tuple[int, Entry]] = {}
    problems, blank = [], 0
    for row in rows:
        try:
            if not (entry := read(row)):
                blank += 1
            elif entries.setdefault(entry.id, (row.line, entry))[1].content != entry.content:
                raise BadRow(f"row {entries[entry.id][0]} gives another answer for the same id. Keep one")
        except BadRow as error:
            problems.append(f"{path}:{row.line}: {error}.")
    if problems:
        raise RowErrors(problems, "Nothing was imported.")
    new, known, overtaken = journal.sort_out(entry for _, entry in entries.values())
    journal.append(new)
    if not overtaken:
        Exports(curation).mark_imported(hashlib.sha256(data).hexdigest())
    newest = max((entry.exported for entry in journal.live()), default="")
    return Imported(
        new[0].time if new else "",
        new,
        already_in=len(known),
        blank=blank,
        overtaken=[f"{path}:{entries[entry.id][0]}: {entry.subject}" for entry in overtaken],
        late=any(entry.exported < newest for entry in (*new, *overtaken)),
    )


def read_stamp(row: Row, curation: Curation) -> Stamp | None:
    stamp = Stamp.parse(row["stamp"])
    if row["stamp"] and not stamp:
        raise BadRow(f'stamp "{row["stamp"]}" is not one that srsadapt wrote. Restore it from another row of its sheet')
    if stamp and stamp.lang != curation.lang.tag.lower():
        raise BadRow(f'this row is from a sheet for "{stamp.lang}". Import it with --lang {stamp.lang}')
    return stamp


class _SheetReader:
    def __init__(self, state: State, reviewer: str, role: str) -> None:
        self._state, self._reviewer, self._role = state, reviewer, role
        self._time = state.journal.now()
        self._offers_of = cache(Exports(state.curation).offers)

    def entry(self, row: Row) -> Entry | None:
        term_id, stamp = row["id"].lower(), read_stamp(row, self._state.curation)
        offer = self._offers_of(stamp).get(term_id) if stamp else None
        if offer:
            check_unchanged(row, "proposal", offer.proposal)
        else:
            offer = self._offer_as_shown(row, term_id)
        check_unchanged(row, "term", offer.term)
        answer = read_answer(row, offer)
        exported = stamp.time if stamp else self._time
        return Entry(self._time, self._reviewer, self._role, term_id, offer.term, *answer, exported) if answer else None

    def _offer_as_shown(self, row: Row, term_id: str) -> Offer:
        """For a row that was made by hand, or exported from another copy of the workspace: its own cells say."""
        if term_id not in self._state.terms:
            raise BadRow(f'id "{row["id"]}" is not a term of this workspace' if term_id else "the id is empty")
        current = self._current_offers[term_id]
        shown = [unguard_formula(row[column]) for column in Offer._fields[2:]]
        if "proposal" not in row:
            shown[0] = current.proposal
        if row["decision"] and any(map(is_garbled, shown)):
            raise BadRow("its wordings have garbled letters. Save the sheet as .xlsx or CSV UTF-8")
        return Offer(current.term, current.means, *shown)

    @cached_property
    def _current_offers(self) -> dict[str, Offer]:
        return {row.id: row.offer for row in sheet_rows(self._state, "all", blind=False, reviewer=None)}

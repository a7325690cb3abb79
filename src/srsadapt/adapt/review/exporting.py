"""`review export`: a sheet for a clinician, as CSV, a workbook or a web page."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from srsadapt import files
from srsadapt.adapt.review.rows import SheetRow, sheet_rows
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports, Stamp
from srsadapt.adapt.store.journal import person_name
from srsadapt.errors import InputError
from srsadapt.records import Record
from srsadapt.tables.forms import Form, write_csv, write_workbook
from srsadapt.text import slug

_WIDTHS = {
    "id": 4,
    "term": 26,
    "proposal": 26,
    "alternative_1": 22,
    "alternative_2": 22,
    "decision": 11,
    "correction": 26,
    "note": 20,
    "warnings": 36,
    "why": 36,
    "read_as": 18,
    "concept": 22,
    "type": 14,
    "pairs": 8,
    "evidence": 50,
    "opinions": 30,
    "stamp": 8,
}
_EDITABLE = {"decision": ("accept", "1", "2", "exclude", "brand", "unsure"), "correction": (), "note": ()}
_INSTRUCTIONS = (
    "Each row is one English medical term. Fill in the yellow columns; the doubtful and most-used terms come first.",
    "The proposal is what a clinician would write: choose accept under decision.",
    "An alternative is better: choose its number, 1 or 2.",
    "None is right: type your own wording under correction. Decision can stay empty.",
    "The term is a trade name: choose brand. It has no equivalent in your language: choose exclude.",
    "You cannot tell: choose unsure, and say why under note.",
    "Brands are listed at the foot and need nothing from you, unless the column why asks. If one is no brand, type its "
    "translation under correction.",
    "Stop whenever you like, save the file and send it back. Rows left empty stay open.",
)


@dataclass(frozen=True)
class Sheet(Record):
    rows_field = "ids"
    path: Path
    ids: list[str]


def export_review(
    lang: str,
    output: files.PathLike | None = None,
    *,
    format: str | None = None,
    scope: str = "pending",
    blind: bool = False,
    reviewer: str | None = None,
    brands: str | None = None,
    separator: str = ",",
    workspace: files.PathLike = ".",
) -> Sheet:
    """Write a sheet. `blind` hides what other reviewers said; `reviewer` leaves out what that person has decided."""
    curation = Curation(workspace, lang)
    with curation.locked():
        state = State(curation, brands=brands)
        return write_review_sheet(state, output, format, scope, blind, reviewer and person_name(reviewer), separator)


def write_review_sheet(
    state: State,
    output: files.PathLike | None = None,
    format: str | None = None,
    scope: str = "pending",
    blind: bool = False,
    reviewer: str | None = None,
    separator: str = ",",
) -> Sheet:
    format = sheet_format(output, format, ("csv", "xlsx", "html"))
    rows = sheet_rows(state, scope, blind=blind, reviewer=reviewer)
    exports = Exports(state.curation)
    stamp = exports.record({row.id: row.offer for row in rows}, state.journal.now())
    name = "-".join(
        filter(None, ("conflicts" if scope == "conflicts" else "review", "blind" * blind, slug(reviewer or "")))
    )
    wanted = Path(output).expanduser() if output else state.curation.folder / f"{name}.{format}"
    if format == "html":
        from srsadapt.adapt.review.page import write_page

        # The answers typed into a page live in the browser, so the file cannot show whether there are any.
        path = exports.write_sheet(wanted, partial(write_page, rows, stamp, state.curation.lang), replaceable=False)
    else:
        form = Form("Review", _INSTRUCTIONS, _WIDTHS, _EDITABLE, [_cells(row, stamp) for row in rows], frozen_columns=2)
        path = write_form(exports, form, wanted, format, separator)
    return Sheet(path, [row.id for row in rows])


def sheet_format(output: files.PathLike | None, format: str | None, known: tuple[str, ...]) -> str:
    """The format asked for, else the one that the file's name shows."""
    suffix = Path(output or "").suffix.lower().removeprefix(".")
    named = {"tsv": "csv", "txt": "csv", "htm": "html"}.get(suffix, suffix)
    chosen = (format or named or "csv").lower()
    if chosen not in known:
        raise InputError(f'The format is one of {", ".join(known)}, not "{chosen}".')
    if named in known and named != chosen:
        raise InputError(f"{output} is not a name for the format {chosen}. End it in .{chosen}.")
    return chosen


def write_form(exports: Exports, form: Form, wanted: Path, format: str, separator: str) -> Path:
    if format == "xlsx":
        return exports.write_sheet(wanted, partial(write_workbook, form))
    return exports.write_sheet(
        wanted, partial(write_csv, form, separator="tab" if wanted.suffix == ".tsv" else separator)
    )


def _cells(row: SheetRow, stamp: Stamp) -> list[str | int]:
    term, _, *wordings = row.offer
    return [row.id, term, *wordings, "", "", "", *row[2:], str(stamp)]

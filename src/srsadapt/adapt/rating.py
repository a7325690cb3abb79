"""`rate`: native speakers score the translated pairs afresh, since translation can shift how related two words feel."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from srsadapt import files
from srsadapt.adapt.release.selection import Kept, select
from srsadapt.adapt.review.answers import BadRow, check_unchanged
from srsadapt.adapt.review.exporting import Sheet, sheet_format, write_form
from srsadapt.adapt.review.history import take_back
from srsadapt.adapt.review.importing import Imported, read_stamp, take_in
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports, Offer
from srsadapt.adapt.store.journal import NOTE, Entry, Import, Journal, person_name
from srsadapt.errors import InputError
from srsadapt.tables import Layout, Row, parse_numbers, unguard_formula
from srsadapt.tables.forms import Form
from srsadapt.text import fold, slug

NATIVE_SCALE = (0, 10)
_LAYOUT = Layout("rating sheet", required=("id", "score"), optional=("term1", "term2", "note", "stamp"))
_WIDTHS = {"id": 4, "term1": 34, "term2": 34, "question": 24, "score": 9, "note": 30, "stamp": 8}
_INSTRUCTIONS = (
    "Score each pair from 0 (not at all) to 10 (completely). Go by your first impression; decimals are allowed.",
    "How similar: are the two the same kind of thing, as two antibiotics are?",
    "How related: does one bring the other to mind, as a disease does its treatment?",
    "Leave the score empty if you do not know a term.",
)


def _question(state: State, kept: Kept) -> str:
    return "how similar" if state.project.sets[kept.source.dataset].measures == "similarity" else "how related"


def rated_pair_id(state: State, kept: Kept) -> str:
    """A score belongs to the two wordings and the question, so it lapses when a wording changes."""
    wordings = sorted(fold(side.text) for side in kept.pair.sides)
    return "p-" + files.digest(_question(state, kept), *wordings, length=12)


def export_ratings(
    lang: str,
    rater: str = "",
    output: files.PathLike | None = None,
    *,
    format: str | None = None,
    brands: str | None = None,
    separator: str = ",",
    workspace: files.PathLike = ".",
) -> Sheet:
    """The settled pairs that `rater` has not scored, shuffled by the name, with no English and no scores."""
    curation, format = Curation(workspace, lang), sheet_format(output, format, ("csv", "xlsx"))
    with curation.locked():
        state, journal = State(curation, brands=brands), Journal(curation.folder / "ratings")
        pairs = {rated_pair_id(state, kept): kept for kept in select(state)[0]}
        if not pairs:
            raise InputError(f"No pair is settled yet, so there is none to rate. See `srsadapt status --lang {lang}`.")
        done = {entry.id for entry in journal.live() if journal.key(entry) == slug(rater) and entry.verdict != NOTE}
        chance = random.Random(slug(rater))
        order = chance.sample(sorted(pairs), len(pairs))
        order.sort(key=lambda key: _question(state, pairs[key]))  # one question at a time is easier to hold in mind
        shown = {
            key: chance.sample([side.text for side in pairs[key].pair.sides], 2) for key in order if key not in done
        }
        exports = Exports(curation)
        stamp = exports.record({key: Offer(a, "score", b, "", "") for key, (a, b) in shown.items()}, journal.now())
        rows = [
            [key, *sides, f"{_question(state, pairs[key])}, 0 to 10", "", "", str(stamp)]
            for key, sides in shown.items()
        ]
        form = Form("Ratings", _INSTRUCTIONS, _WIDTHS, {"score": [str(n) for n in range(11)], "note": ()}, rows)
        name = "-".join(filter(None, ("rating", slug(rater))))
        wanted = Path(output).expanduser() if output else curation.folder / f"{name}.{format}"
        return Sheet(write_form(exports, form, wanted, format, separator), list(shown))


def import_ratings(path: files.PathLike, lang: str, rater: str, *, workspace: files.PathLike = ".") -> Imported:
    curation, name = Curation(workspace, lang), person_name(rater)
    with curation.locked():
        journal = Journal(curation.folder / "ratings")
        time, offers_of = journal.now(), cache(Exports(curation).offers)
        state = State(curation, brands="generic")  # which keeps every pair that the other policy does
        current = {rated_pair_id(state, kept): kept.pair.sides for kept in select(state)[0]}

        def reader_for(rows: Sequence[Row]) -> Callable[[Row], Entry | None]:
            scores = dict(zip((row.line for row in rows), parse_numbers([row["score"] for row in rows]), strict=True))

            def read(row: Row) -> Entry | None:
                key, stamp, note = row["id"].lower(), read_stamp(row, curation), unguard_formula(row["note"])
                if offer := stamp and offers_of(stamp).get(key):
                    check_unchanged(row, "term1", offer.term)
                    check_unchanged(row, "term2", offer.proposal)
                    subject = f"{offer.term} / {offer.proposal}"
                elif key in current:
                    subject = " / ".join(side.text for side in current[key])
                else:
                    raise BadRow(f'id "{row["id"]}" is not a pair of this workspace')
                answer = ("score", _score(scores[row.line])) if row["score"] else (NOTE, "") if note else None
                return answer and Entry(time, name, "rater", key, subject, *answer, note, stamp.time if stamp else time)

            return read

        return take_in(curation, journal, Path(path), _LAYOUT, reader_for)


def _score(value: float | str) -> str:
    if isinstance(value, str):
        raise BadRow(f"score {value}")
    if not NATIVE_SCALE[0] <= value <= NATIVE_SCALE[1]:
        raise BadRow(f"score {value:g} is not from 0 to 10")
    return repr(value)


def undo_ratings(lang: str, rater: str, import_id: str | None = None, *, workspace: files.PathLike = ".") -> Import:
    return take_back(Curation(workspace, lang), "ratings", rater, import_id)

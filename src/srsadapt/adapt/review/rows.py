"""Which terms a review sheet holds, in what order, and what it says of each."""

from collections.abc import Sequence
from typing import NamedTuple

from srsadapt.adapt.state import OPEN, State, TermState, status_of
from srsadapt.adapt.status import warnings_of
from srsadapt.adapt.store.exports import Offer
from srsadapt.adapt.store.journal import Entry
from srsadapt.adapt.term_warnings import worded
from srsadapt.errors import InputError
from srsadapt.text import fold, slug

SCOPES = ("pending", "all", "conflicts")
_PLACES = {"conflict": 0, "doubtful": 1, "pending": 2, "settled": 3, "brand": 4}


class SheetRow(NamedTuple):
    id: str
    offer: Offer
    warnings: str
    why: str
    read_as: str
    concept: str
    type: str
    pairs: int
    evidence: str
    opinions: str


def sheet_rows(state: State, scope: str, *, blind: bool, reviewer: str | None) -> list[SheetRow]:
    """Conflicts first, then the doubtful, then the rest, each by use; brands at the foot, so none is dropped unseen."""
    if scope not in SCOPES:
        raise InputError(f'The scope is one of {", ".join(SCOPES)}, not "{scope}".')
    if blind and scope == "conflicts":
        raise InputError("A sheet of conflicts shows the reviewers' opinions, so it cannot be blind.")
    placed = []
    done_by = slug(reviewer or "")
    for term in state.terms.values():
        # A blind sheet is the one that the first reviewer saw: neither its rows nor their order tell what was said.
        status = status_of(term.finding.evidence, (), 1)[0] if blind else term.status
        if _is_in_scope(state, term, status, scope, blind) and done_by not in map(state.journal.key, term.opinions):
            row = _row(state, term, status, blind)
            group = "doubtful" if row.warnings and status not in ("conflict", "brand") else status
            placed.append(((_PLACES.get(group, _PLACES["settled"]), -row.pairs, fold(term.term.text), row.id), row))
    return [row for _, row in sorted(placed)]


def _is_in_scope(state: State, term: TermState, status: str, scope: str, blind: bool) -> bool:
    if scope == "conflicts":
        return status == "conflict" or (status == "pending" and any(o.verdict == "unsure" for o in term.opinions))
    if scope == "all" or status in (*OPEN, "brand"):
        return True
    return bool(term.opinions) if blind else term.term.id in state.twins


def _row(state: State, term: TermState, status: str, blind: bool) -> SheetRow:
    finding, evidence = term.finding, term.finding.evidence
    # While more opinions are awaited, the earlier ones stay hidden.
    shown = term.opinions if not blind and (status != "pending" or len(term.opinions) >= state.policy.opinions) else ()
    is_brand = status == "brand" or (evidence.brand == "yes" and status not in ("reviewed", "conflict"))
    offered = [*_wordings(state, term, shown, is_brand, blind), "", "", ""][:3]
    support = {suggestion.text: suggestion.evidence for suggestion in finding.suggestions}
    doubts = {suggestion.text: worded(suggestion.warnings) for suggestion in finding.suggestions}
    warnings = [warnings_of(state, term, offered[0], twins=not blind) if not is_brand else doubts.get(offered[0], "")]
    warnings += [f"alternative {n}: {doubts[text]}" for n, text in enumerate(offered[1:], 1) if doubts.get(text)]
    labelled = zip(("proposal", "1", "2"), offered, strict=True)
    return SheetRow(
        term.term.id,
        Offer(term.term.text, "brand" if is_brand else "accept", *offered),
        warnings=warnings[0],
        why=_why(state, term, status, blind),
        read_as=evidence.read_as,
        concept=finding.concept,
        type=finding.semantic_type or evidence.type,
        pairs=term.term.uses,
        evidence=" | ".join(
            [f"{label}: {support[text]}" for label, text in labelled if support.get(text)] + warnings[1:]
        ),
        opinions=" | ".join(
            " ".join(filter(None, (f"{o.person}:", o.verdict, o.value, o.note and f"({o.note})"))) for o in shown
        ),
    )


def _wordings(state: State, term: TermState, opinions: Sequence[Entry], is_brand: bool, blind: bool) -> list[str]:
    """What a row offers, the likeliest first: translations, or for a brand the names of its ingredient."""
    if is_brand and state.policy.brands == "drop":
        return []
    wordings = [term.settled] if term.settled and not blind else []
    wordings += [opinion.value for opinion in opinions if opinion.value and (opinion.verdict == "brand") == is_brand]
    if not is_brand or term.finding.evidence.brand == "yes":  # only a listed brand's suggestions are ingredients
        wordings += [suggestion.text for suggestion in term.finding.suggestions]
    distinct: dict[str, str] = {}
    for wording in wordings:
        distinct.setdefault(fold(wording), wording)
    return list(distinct.values())


def _why(state: State, term: TermState, status: str, blind: bool) -> str:
    evidence = term.finding.evidence
    if status == "brand":
        what = evidence.reason if evidence.brand == "yes" else "Marked as a brand by a reviewer"
        if state.policy.brands == "drop":
            return f"{what}: left out. To keep it, write its translation under correction"
        if term.settled and (not blind or evidence.validated):
            return f"{what}: the proposal takes its place"
        return f"{what}: accept a name for its ingredient, or write brand and give one under correction"
    if blind or not term.opinions:
        return evidence.reason
    if status == "conflict":
        return "The reviewers differ"
    if status == "pending" and len(term.opinions) < state.policy.opinions:
        return f"Has {len(term.opinions)} of the {state.policy.opinions} opinions needed. {evidence.reason}"
    return "A reviewer was unsure" if status == "pending" else f"Already {status}"

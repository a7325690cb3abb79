"""Where a translation stands, what to run next, and one term's history."""

from collections import Counter
from dataclasses import dataclass, field

from srsadapt import files
from srsadapt.adapt.findings import Evidence
from srsadapt.adapt.state import OPEN, STATUSES, State, TermState
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.term_warnings import worded
from srsadapt.errors import InputError
from srsadapt.records import Record
from srsadapt.text import fold


@dataclass(frozen=True)
class TermStatus:
    id: str
    cui: str
    term: str
    status: str
    translation: str
    read_as: str
    type: str
    pairs: int
    brand: str  # "yes" or "likely", by the brand lists
    generic: str  # a brand's ingredient in the target language, once settled
    suggestions: list[str]
    warnings: str
    reason: str
    unchecked: str


@dataclass(frozen=True)
class Event:
    term: str
    when: str
    who: str
    what: str
    detail: str


@dataclass(frozen=True)
class Status(Record):
    rows_field = "terms"
    lang: str
    pairs: dict[str, int]  # by set
    counts: dict[str, int]  # terms, by status
    unchecked: int
    collapsed: list[str]
    next_command: str
    terms: list[TermStatus]
    history: list[Event] = field(default_factory=list)


def status(lang: str, term: str | None = None, *, workspace: files.PathLike = ".") -> Status:
    """Every term's status. With `term` (an id, a CUI, the English or the translation), that term and its history."""
    return summarise(State(Curation(workspace, lang)), term)


def summarise(state: State, wanted: str | None = None) -> Status:
    terms = list(state.terms.values())
    counts = Counter(term.status for term in terms)
    unchecked = sum(bool(term.finding.evidence.unchecked) for term in terms)
    if wanted:
        terms = [
            t for t in terms if fold(wanted.strip()) in map(fold, (t.term.id, t.term.cui, t.term.text, t.translation))
        ]
        if not terms:
            raise InputError(f'No term is called "{wanted}". Give its English, its translation, its CUI or its id.')
    return Status(
        state.curation.lang.tag,
        pairs={name: len(pairs) for name, pairs in state.sources.sets.items()},
        counts={name: counts[name] for name in STATUSES},
        unchecked=unchecked,
        collapsed=[f"{source.id}: {source.terms[0].text} / {source.terms[1].text}" for source in state.collapsed],
        next_command=_next_command(state),
        terms=[_row(state, term) for term in terms],
        history=[event for term in terms for event in _history(state, term)] if wanted else [],
    )


def warnings_of(state: State, term: TermState, wording: str, *, twins: bool = True) -> str:
    """What to look out for when `wording` is put forward for a term."""
    evidence = term.finding.evidence
    found = [worded(suggestion.warnings) for suggestion in term.finding.suggestions if suggestion.text == wording]
    if wording == term.proposal:
        found.append(worded(evidence.warnings))
    if twins and term.term.id in state.twins:
        others = ", ".join(list(dict.fromkeys(state.twins[term.term.id]))[:3])
        found.append(
            f"it is paired with {others}, which has the same translation: that pair is dropped unless one changes"
        )
    return "; ".join(filter(None, found))


def _row(state: State, term: TermState) -> TermStatus:
    evidence = term.finding.evidence
    return TermStatus(
        *(term.term.id, term.term.cui, term.term.text, term.status, term.translation),
        read_as=evidence.read_as,
        type=evidence.type,
        pairs=term.term.uses,
        brand=evidence.brand,
        generic=term.settled if term.status == "brand" else "",
        suggestions=[suggestion.text for suggestion in term.finding.suggestions],
        warnings=warnings_of(state, term, term.translation),
        reason=evidence.reason,
        unchecked=evidence.unchecked,
    )


def _next_command(state: State) -> str:
    lang = f"--lang {state.curation.lang.tag}"
    waiting = [term for term in state.terms.values() if term.status in OPEN]
    if any(term.finding.evidence == Evidence() for term in waiting):
        return f"srsadapt translate {lang}"
    if any(not term.opinions for term in waiting):
        return f"srsadapt review import FILE {lang} --reviewer NAME"
    if any(term.status == "pending" and len(term.opinions) < state.policy.opinions for term in waiting):
        return f"srsadapt review export {lang} --blind"
    return f"srsadapt review export {lang} --scope conflicts" if waiting else f"srsadapt finalize {lang}"


def _history(state: State, term: TermState) -> list[Event]:
    text, evidence = term.term.text, term.finding.evidence
    events = [
        Event(text, p.date, p.translator, "proposed", p.translation + (f' for "{p.asked}"' if p.asked != text else ""))
        for p in state.proposals.get(term.term.id, ())
    ]
    events += [
        Event(text, "", "checks", "suggest", "; ".join(filter(None, (f"{s.text} [{s.evidence}]", worded(s.warnings)))))
        for s in term.finding.suggestions
    ]
    events.append(
        Event(text, "", "checks", "found", "; ".join(filter(None, (evidence.reason, worded(evidence.warnings)))))
    )
    for entry in state.journal.entries:
        if entry.id == term.term.id:
            remarks = (entry.value, entry.note and f"note: {entry.note}", "taken back" * state.journal.is_undone(entry))
            events.append(
                Event(
                    text, entry.time, f"{entry.person} ({entry.role})", entry.verdict, "; ".join(filter(None, remarks))
                )
            )
    return events

"""What the checks found for each term.

`evidence.tsv` holds what a release rests on, and may be shared. `suggestions.tsv` lists further names from the
terminologies, which UMLS's licence forbids passing on, so git ignores it and `validate` makes it again.
"""

from collections.abc import Mapping
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.store.curation import Curation
from srsadapt.tables import read_stored, to_tsv

SUGGESTIONS = 3


class Evidence(NamedTuple):
    term: str = ""
    read_as: str = ""  # the repaired English, if it differs
    type: str = ""
    validated: str = ""  # the name that needs no clinician; for a brand, its ingredient's
    brand: str = ""  # "yes" or "likely"
    ingredient: str = ""
    source: str = ""  # the terminology and release that has the name, or lists the brand
    reason: str = "Not checked yet: run `srsadapt translate` again"
    warnings: str = ""
    unchecked: str = ""  # the terminologies that gave no answer


class Suggestion(NamedTuple):
    text: str
    evidence: str = ""
    warnings: str = ""


class Finding(NamedTuple):
    evidence: Evidence = Evidence()
    concept: str = ""
    semantic_type: str = ""
    suggestions: tuple[Suggestion, ...] = ()


_EVIDENCE_COLUMNS = ("id", *Evidence._fields)
_SUGGESTION_COLUMNS = (
    *("id", "concept", "semantic_type"),
    *(f"{field}{rank}" for rank in range(1, SUGGESTIONS + 1) for field in Suggestion._fields),
)


def read_findings(curation: Curation) -> dict[str, Finding]:
    extras = {row[0]: row for row in read_stored(curation.folder / "suggestions.tsv", _SUGGESTION_COLUMNS)}
    findings = {}
    for term_id, *fields in read_stored(curation.folder / "evidence.tsv", _EVIDENCE_COLUMNS):
        _, concept, semantic_type, *cells = extras.get(term_id, ("", "", ""))
        triples = zip(cells[::3], cells[1::3], cells[2::3], strict=True)
        suggestions = tuple(Suggestion(*triple) for triple in triples if triple[0])
        findings[term_id] = Finding(Evidence(*fields), concept, semantic_type, suggestions)
    return findings


def write_findings(curation: Curation, findings: Mapping[str, Finding]) -> None:
    ordered = sorted(findings.items())
    blanks = (Suggestion(""),) * SUGGESTIONS
    extras = (
        (term_id, f.concept, f.semantic_type, *(cell for s in (f.suggestions + blanks)[:SUGGESTIONS] for cell in s))
        for term_id, f in ordered
    )
    files.write_atomically(curation.folder / "suggestions.tsv", to_tsv(_SUGGESTION_COLUMNS, extras))
    evidence = ((term_id, *finding.evidence) for term_id, finding in ordered)
    files.write_atomically(curation.folder / "evidence.tsv", to_tsv(_EVIDENCE_COLUMNS, evidence))

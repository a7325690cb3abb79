"""The findings of a workspace.

`evidence.tsv` holds what a release rests on, and git keeps it. The suggestions list further names of each concept, so
they are in `wordings.tsv`, which git keeps too, unless UMLS gave them: its licence forbids passing them on, and they
are then in `suggestions.tsv`, which git ignores.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from srsadapt import files
from srsadapt.adapt.domain import Grounds
from srsadapt.adapt.findings import SUGGESTIONS, Evidence, Finding, Suggestion
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.errors import InputError
from srsadapt.tables import read_stored, stored_columns, to_tsv

_EVIDENCE_COLUMNS = ("id", *Evidence._fields)
_RANKS = range(1, SUGGESTIONS + 1)
_SUGGESTION_COLUMNS = (
    "id",
    "concept",
    "semantic_type",
    *(f"{field}{rank}" for rank in _RANKS for field in Suggestion._fields),
)


def read_findings(curation: Curation) -> dict[str, Finding]:
    """Each term's finding. One whose suggestions are not in this copy of the workspace has none."""
    extras = {row["id"]: row for row in _rows(curation.folder / "suggestions.tsv")}
    findings = {}
    for row in _rows(curation.folder / "evidence.tsv"):
        finding = Finding(_evidence(row))
        extra = extras.get(row["id"])
        if extra:
            finding = Finding(finding.evidence, extra["concept"], extra["semantic_type"], _suggestions(extra))
        findings[row["id"]] = finding
    return findings


def write_findings(curation: Curation, findings: Mapping[str, Finding]) -> None:
    ordered = sorted(findings.items())
    suggestions = (_suggestion_cells(term_id, finding) for term_id, finding in ordered)
    evidence = ((term_id, *map(_cell, finding.evidence)) for term_id, finding in ordered)
    files.write_atomically(curation.folder / "suggestions.tsv", to_tsv(_SUGGESTION_COLUMNS, suggestions))
    files.write_atomically(curation.folder / "evidence.tsv", to_tsv(_EVIDENCE_COLUMNS, evidence))


def _rows(path: Path) -> Iterator[dict[str, str]]:
    """By the file's own header, since format 1 has fewer columns."""
    columns = stored_columns(path)
    if columns and columns[0] != "id":
        raise InputError(f"{path} is damaged. Delete it, and run `srsadapt validate` to make it again.")
    return (dict(zip(columns, cells, strict=True)) for cells in read_stored(path, columns))


def _evidence(row: Mapping[str, str]) -> Evidence:
    fields: dict[str, object] = {**Evidence._field_defaults, **row, "warnings": _warnings(row["warnings"])}
    if row["validated"] and "grounds" not in row:
        fields["grounds"] = Grounds.APPROVED_NAME  # format 1 knew no other
    return msgspec.convert([fields[name] for name in Evidence._fields], Evidence, strict=False)


def _suggestions(row: Mapping[str, str]) -> tuple[Suggestion, ...]:
    return tuple(
        Suggestion(row[f"text{rank}"], row[f"evidence{rank}"], _warnings(row[f"warnings{rank}"]))
        for rank in _RANKS
        if row[f"text{rank}"]
    )


def _warnings(cell: str) -> tuple[TermWarning, ...]:
    if not cell:
        return ()
    if cell.startswith("[["):
        return msgspec.json.decode(cell, type=tuple[TermWarning, ...])
    return (TermWarning(WarningKind.STORED_SENTENCE, cell),)


def _suggestion_cells(term_id: str, finding: Finding) -> Sequence[object]:
    cells: list[object] = [term_id, finding.concept, finding.semantic_type]
    for suggestion in finding.suggestions[:SUGGESTIONS]:
        cells += map(_cell, suggestion)
    return cells + [""] * (len(_SUGGESTION_COLUMNS) - len(cells))


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return msgspec.json.encode(value).decode() if value else ""
    return round(value, 3) if isinstance(value, float) else value

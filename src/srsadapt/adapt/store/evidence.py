"""The findings of a workspace.

`evidence.tsv` holds what a release rests on, and git keeps it. The suggestions list further names of each concept, so
they are in `wordings.tsv`, which git keeps too, unless UMLS gave them: its licence forbids passing them on, and they
are then in `suggestions.tsv`, which git ignores.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from srsadapt import files
from srsadapt.adapt.domain import Grounds
from srsadapt.adapt.findings import SUGGESTIONS, Evidence, Finding, Suggestion
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.errors import InputError
from srsadapt.tables import read_stored, stored_columns, to_tsv
from srsadapt.terminology.model import term_type

_SHARED, _RESTRICTED = "wordings.tsv", "suggestions.tsv"
_EVIDENCE_COLUMNS = ("id", *Evidence._fields, "suggestions")
_RANKS = range(1, SUGGESTIONS + 1)
_SUGGESTION_COLUMNS = (
    "id",
    "concept",
    "semantic_type",
    *(f"{field}{rank}" for rank in _RANKS for field in Suggestion._fields),
)


class StoredFindings(NamedTuple):
    by_term: dict[str, Finding]
    are_restricted: bool  # whether the suggestions are kept out of git
    lack_suggestions: set[str]  # the terms whose suggestions are not in this copy of the workspace


def read_findings(curation: Curation) -> StoredFindings:
    are_restricted = not (curation.folder / _SHARED).exists()
    extras = {row["id"]: row for row in _rows(curation.folder / (_RESTRICTED if are_restricted else _SHARED))}
    findings, lacking = {}, set()
    for row in _rows(curation.folder / "evidence.tsv"):
        term_id, extra = row["id"], extras.get(row["id"])
        try:
            evidence = _evidence(row)
            # After a pull, this machine's suggestions may be from an earlier run than the evidence.
            if extra and row.get("suggestions") in (None, _digest(extra.values())):
                findings[term_id] = Finding(evidence, extra["concept"], extra["semantic_type"], _suggestions(extra))
            else:
                findings[term_id] = Finding(evidence)
                lacking.add(term_id)
        except (KeyError, msgspec.DecodeError) as error:
            raise _damaged(curation.folder / "evidence.tsv") from error
    return StoredFindings(findings, are_restricted, lacking)


def write_findings(curation: Curation, findings: Mapping[str, Finding], *, restricted: bool) -> None:
    suggestions, evidence = [], []
    for term_id, finding in sorted(findings.items()):
        cells = _suggestion_cells(term_id, finding)
        suggestions.append(cells)
        evidence.append((term_id, *map(_cell, finding.evidence), _digest(cells)))
    used, unused = (_RESTRICTED, _SHARED) if restricted else (_SHARED, _RESTRICTED)
    files.write_together(
        {
            curation.folder / used: to_tsv(_SUGGESTION_COLUMNS, suggestions),
            curation.folder / "evidence.tsv": to_tsv(_EVIDENCE_COLUMNS, evidence),
        }
    )
    (curation.folder / unused).unlink(missing_ok=True)


def _digest(cells: Iterable[object]) -> str:
    return files.digest(*cells, length=6)


def _damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Delete it, and run `srsadapt validate` to make it again.")


def _rows(path: Path) -> Iterator[dict[str, str]]:
    """By the file's own header, since format 1 has fewer columns."""
    columns = stored_columns(path)
    if columns and columns[0] != "id":
        raise _damaged(path)
    return (dict(zip(columns, cells, strict=True)) for cells in read_stored(path, columns))


def _evidence(row: Mapping[str, str]) -> Evidence:
    fields: dict[str, object] = {**Evidence._field_defaults, **row, "warnings": _warnings(row["warnings"])}
    fields["type"] = term_type(row["type"])  # format 1 kept whatever a pair file said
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

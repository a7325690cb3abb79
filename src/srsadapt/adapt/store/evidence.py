"""The findings of a workspace.

`evidence.tsv` holds what a release rests on, and git keeps it. The suggestions list further names of each concept, so
they are in `wordings.tsv`, which git keeps too, unless UMLS gave them: its licence forbids passing them on, and they
are then in `suggestions.tsv`, which git ignores.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from srsadapt import files
from srsadapt.adapt.domain import Grounds, IsBrand
from srsadapt.adapt.findings import SUGGESTIONS, Evidence, Finding, Suggestion
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.errors import InputError
from srsadapt.tables import read_stored, stored_columns, to_tsv
from srsadapt.terminology.model import term_type

_SHARED, _RESTRICTED = "wordings.tsv", "suggestions.tsv"
_EVIDENCE_COLUMNS = ("id", *Evidence._fields, "suggestions")
_RANKED_COLUMNS = [[f"{field}{rank}" for field in Suggestion._fields] for rank in range(1, SUGGESTIONS + 1)]
_SUGGESTION_COLUMNS = ("id", "concept", "semantic_type", *chain.from_iterable(_RANKED_COLUMNS))
_UNKNOWN_RISK = Evidence().risk
_WARNINGS_DECODER = msgspec.json.Decoder(tuple[TermWarning, ...])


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
        except (KeyError, ValueError) as error:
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
    # Format 1 knew one kind of evidence and no risk, and kept as the type whatever a pair file said.
    only_grounds = Grounds.APPROVED_NAME if row["validated"] else Grounds.NONE
    return Evidence(
        term=row["term"],
        read_as=row["read_as"],
        type=term_type(row["type"]),
        validated=row["validated"],
        grounds=Grounds(row.get("grounds", only_grounds)),
        brand=IsBrand(row["brand"]),
        ingredient=row["ingredient"],
        source=row["source"],
        reason=row["reason"],
        warnings=_warnings(row["warnings"]),
        risk=float(row.get("risk", _UNKNOWN_RISK)),
        unchecked=row["unchecked"],
    )


def _suggestions(row: Mapping[str, str]) -> tuple[Suggestion, ...]:
    return tuple(
        Suggestion(row[text], row[evidence], _warnings(row[warnings]))
        for text, evidence, warnings in _RANKED_COLUMNS
        if row[text]
    )


def _warnings(cell: str) -> tuple[TermWarning, ...]:
    if not cell:
        return ()
    if cell.startswith("[["):
        return _WARNINGS_DECODER.decode(cell)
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

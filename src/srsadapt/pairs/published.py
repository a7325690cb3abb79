"""Pair files as they are published: with their own header or none, and with more columns than the three."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.pairs import headings
from srsadapt.pairs.columns import NUMBER, ROLES, AmbiguousColumnsError, Column, Kind, assign_roles, columns_of
from srsadapt.progress import log
from srsadapt.tables import Layout
from srsadapt.tables.reading import Cells, Columns, is_comment, trimmed

_CHOICE = re.compile(rf",\s*({'|'.join(ROLES)})\s*=", re.IGNORECASE)


class PairFileSpec(NamedTuple):
    """A path, and after it any columns that the user chose: `pairs.csv,score=relatedness`."""

    path: str
    chosen: dict[str, str]  # by role: a heading, or a column's number

    @classmethod
    def parse(cls, spec: files.PathLike) -> "PairFileSpec":
        path, *parts = _CHOICE.split(str(spec))
        if not parts or Path(spec).expanduser().exists():
            return cls(str(spec), {})
        chosen = {role.lower(): name.strip() for role, name in zip(parts[::2], parts[1::2], strict=True)}
        if ("term1" in chosen) != ("term2" in chosen):
            raise InputError(f"{spec}: name both term1 and term2, or neither.")
        return cls(path, chosen)

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(f"{role}={name}" for role, name in self.chosen.items())

    def __str__(self) -> str:
        return ",".join([self.path, *self.options])


def infer_columns(layout: Layout, chosen: Mapping[str, str], path: Path, start: Sequence[Cells]) -> Columns | None:
    """From the first rows of a file, split by a separator that may be the wrong one."""
    rows = [(line, trimmed(cells)) for line, cells in start]
    found = _header_and_body(layout, chosen, [(line, cells) for line, cells in rows if cells])
    if not found:
        return None
    header, body = found
    if 2 * sum(len(cells) >= len(ROLES) for _, cells in body) < len(body):  # the wrong separator splits few rows
        return None
    columns = columns_of(header, [cells for _, cells in body])
    try:
        places = assign_roles(columns, known_places(layout, header) | _chosen_places(columns, chosen, path))
    except AmbiguousColumnsError as error:
        example = PairFileSpec(str(path), dict(chosen) | error.example)
        raise InputError(
            f"{path}: {error} Say which after the path, as in '{example}', or give the file a header: "
            "term1, term2, score, split by tabs, commas or semicolons."
        ) from None
    if not places:
        return None
    if len({places[role] for role in ROLES}) < len(ROLES):
        raise InputError(f"{path}: term1, term2 and score must be three different columns.")
    if header or len(columns) > len(ROLES):
        first, second, score = (columns[places[role]] for role in ROLES)
        log.info("%s: the terms are %s and %s, and the score is %s.", path, first, second, score)
    return Columns(layout, places, _width(columns, header, body, places["score"]), body[0][0])


def known_places(layout: Layout, header: Sequence[str]) -> dict[str, int]:
    """Of the columns that do have srsadapt's names. One term's alone says nothing."""
    places = {column: found[0] for column, found in layout.named_in(header).items()}
    if not {"term1", "term2"} <= places.keys():
        return {column: place for column, place in places.items() if column not in ("term1", "term2")}
    return places


def _header_and_body(
    layout: Layout, chosen: Mapping[str, str], rows: Sequence[Cells]
) -> tuple[list[str], list[Cells]] | None:
    wide = [(line, cells) for line, cells in rows if len(cells) >= len(ROLES)]
    data = [(line, cells) for line, cells in wide if not is_comment(cells)]
    scored = [(line, cells) for line, cells in data if any(map(NUMBER.fullmatch, cells))]
    if not scored:
        return None
    usual = columns_of((), [cells for _, cells in scored])
    first_line, first_pair = next((row for row in scored if _fits(row[1], usual)), scored[0])
    above = [(line, cells) for line, cells in wide if line <= first_line]
    for line, cells in reversed(above):
        if _is_header(cells, usual, layout, chosen):
            body = [(number, row) for number, row in rows if number > line and not is_comment(row)]
            return (cells, body) if body else None
    # A row of this width higher up may be a pair with a bad score: keep it, so that it is reported and not lost.
    first_line = next(line for line, cells in data if len(cells) == len(first_pair))
    return [], [(line, cells) for line, cells in rows if line >= first_line and not is_comment(cells)]


def _fits(cells: Sequence[str], usual: Sequence[Column]) -> bool:
    """Whether it has numbers where the other rows do."""
    numeric = [cell for cell, column in zip(cells, usual, strict=False) if cell and column.kind is Kind.NUMBER]
    return bool(numeric) and all(map(NUMBER.fullmatch, numeric))


def _is_header(cells: Sequence[str], usual: Sequence[Column], layout: Layout, chosen: Mapping[str, str]) -> bool:
    if "term1" in known_places(layout, cells):
        return True
    over_numbers = [cell for cell, column in zip(cells, usual, strict=False) if column.kind is Kind.NUMBER]
    in_words = [cell for cell in over_numbers if any(map(str.isalpha, cell))]
    if not in_words or len(cells) < sum(column.kind is not Kind.EMPTY for column in usual):
        return False
    names = [name for name in chosen.values() if not name.isdigit()]
    return (
        len(set(in_words)) > 1
        or any(map(headings.names_a_score, in_words))
        or any(headings.are_first_and_second(*sorted(pair)) for pair in pairwise(cells))
        or any(headings.are_alike(cell, name) for cell in cells for name in names)
    )


def _chosen_places(columns: Sequence[Column], chosen: Mapping[str, str], path: Path) -> dict[str, int]:
    places = {}
    for role, name in chosen.items():
        named = [column.place for column in columns if headings.are_alike(column.heading, name)]
        numbered = [column.place for column in columns if str(column.place + 1) == name]
        if len(named or numbered) != 1:
            listed = ", ".join(map(str, columns))
            raise InputError(f'{path}: no one column is "{name}". Give the heading or the number of one of: {listed}.')
        (places[role],) = named or numbered
    return places


def _width(columns: Sequence[Column], header: Sequence[str], body: Sequence[Cells], score_place: int) -> int:
    """Rows may not be wider. A stray number after the only score is most likely the rest of it, as in 3,5."""
    after = columns[score_place + 1 :]
    if not header and after and after[0].kind is Kind.EMPTY and any(map(NUMBER.fullmatch, after[0].cells)):
        return score_place + 1
    return len(header) or max(len(cells) for _, cells in body)

"""Pairs that come as a DataFrame, or as a list of tuples or dicts."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from srsadapt.errors import InputError
from srsadapt.pairs.columns import ROLES, AmbiguousColumnsError, assign_roles, columns_of
from srsadapt.pairs.model import Pair
from srsadapt.pairs.pair_file import LAYOUT, pairs_from_rows
from srsadapt.pairs.published import known_places
from srsadapt.tables import Row
from srsadapt.text import clean

_SOURCE = "pairs"  # in messages, before the row's number
_ROWS_SAMPLED = 100


class Frame(Protocol):
    """A pandas DataFrame, which is told without importing pandas."""

    @property
    def columns(self) -> Any: ...

    def to_numpy(self) -> Any: ...


def is_frame(thing: object) -> bool:
    return hasattr(thing, "columns") and hasattr(thing, "to_numpy")


def is_row(thing: object) -> bool:
    """Whether an item of a list is one pair, and not a whole set."""
    if isinstance(thing, list | tuple):
        return bool(thing) and not isinstance(thing[0], list | tuple | Mapping | os.PathLike)
    return isinstance(thing, Mapping)


def pairs_in_memory(table: Any) -> tuple[Pair, ...]:
    """They are checked as a pair file's rows are."""
    header, records = _header_and_records(table)
    if not records:
        raise InputError(f"There are no pairs in the table; {LAYOUT.describe()}.")
    places = _places(header, records)
    rows = []
    for number, cells in enumerate(records, 1):
        if len(cells) != len(header):
            raise InputError(f"{_SOURCE}:{number}: {len(cells)} values, where the first pair has {len(header)}.")
        row = Row({column: cell_text(cells[at]) for column, at in places.items()})
        row.line = number
        rows.append(row)
    return pairs_from_rows(rows, _SOURCE)


def _places(header: list[str], records: list[list[Any]]) -> dict[str, int]:
    known = known_places(LAYOUT, header)
    if known.keys() >= set(ROLES):
        return known
    sample = [[cell_text(value) for value in cells] for cells in records[:_ROWS_SAMPLED]]
    try:
        inferred = assign_roles(columns_of(header, sample), known)
    except AmbiguousColumnsError as error:
        raise InputError(f"{_SOURCE}: {error} Call the columns that you mean term1, term2 and score.") from None
    if inferred:
        return inferred
    if len(header) != len(ROLES):
        raise InputError(f"The pairs have the columns {', '.join(header)}; {LAYOUT.describe()}.")
    return {role: place for place, role in enumerate(ROLES)}


def _header_and_records(table: Any) -> tuple[list[str], list[list[Any]]]:
    if is_frame(table):
        return [str(column) for column in table.columns], table.to_numpy().tolist()
    items = list(table) if isinstance(table, Iterable) else [table]
    if not all(map(is_row, items)):
        raise InputError("Pairs are a name, a path, a DataFrame, or a list of (term1, term2, score) or of dicts.")
    if all(isinstance(item, Mapping) for item in items):
        columns = list(dict.fromkeys(column for item in items for column in item))
        return [str(column) for column in columns], [[item.get(column) for column in columns] for item in items]
    header = getattr(items[0], "_fields", range(len(items[0])))  # a named tuple has its own
    return [str(column) for column in header], [list(item) for item in items]


def cell_text(value: object) -> str:
    text = clean(str(value))
    is_missing = not isinstance(value, str) and text in ("None", "nan", "<NA>")
    return "" if is_missing else text

"""Reading a pair file."""

import re
from pathlib import Path

from srsadapt.errors import InputError, RowErrors
from srsadapt.pairs.model import Pair, Side
from srsadapt.tables import Layout, Row, parse_numbers, read_table

MAX_TERM_CHARS = 1_000
_CUI = re.compile(r"C\d{7}")
_NO_CUI = {"", "NA", "N/A", "NAN", "NONE", "NULL", "-"}

LAYOUT = Layout(
    "pair file",
    required=("term1", "term2", "score"),
    optional=("cui1", "cui2", "stdev", "type1", "type2", "english1", "english2"),
    aliases={
        "term1": ("word1", "snomedlabel1"),
        "term2": ("word2", "snomedlabel2"),
        "score": ("mean", "meanrating", "physicians", "similarity", "relatedness"),
    },
    is_data=lambda cells: len(cells) == 3 and bool(re.fullmatch(r"[-+]?[\d., ]*\d([eE][-+]?\d+)?", cells[2])),
)


def read_pair_file(path: Path, encoding: str | None = None) -> tuple[Pair, ...]:
    rows = read_table(path, LAYOUT, encoding=encoding)
    if not rows:
        raise InputError(f"{path} has a header and no pairs below it.")
    scores = parse_numbers([row["score"] for row in rows])
    spreads = parse_numbers([row["stdev"] for row in rows])
    pairs, problems = [], []
    for number, (row, score, spread) in enumerate(zip(rows, scores, spreads, strict=True), 1):
        first, second = _side(row, "1"), _side(row, "2")
        faults = [*_faults(first, "1"), *_faults(second, "2")]
        if isinstance(score, str):
            faults.append(f"score {score}")
        else:
            pairs.append(Pair(number, first, second, score, None if isinstance(spread, str) else spread))
        problems += [f"{path}:{row.line}: {fault}." for fault in faults]
    if problems:
        raise RowErrors(problems, f"Mend or remove these rows; {LAYOUT.describe()}.")
    return tuple(pairs)


def _side(row: Row, number: str) -> Side:
    cui = row["cui" + number].upper()
    kind = row["type" + number].lower()
    return Side(row["term" + number], "" if cui in _NO_CUI else cui, kind, row["english" + number])


def _faults(side: Side, number: str) -> list[str]:
    faults = []
    if not side.text:
        faults.append(f"term{number} is empty")
    if len(side.text) > MAX_TERM_CHARS:
        faults.append(f"term{number} is over the limit of {MAX_TERM_CHARS:,} characters")
    if side.cui and not _CUI.fullmatch(side.cui):
        faults.append(f'cui{number} "{side.cui}" is not a C and seven digits')
    return faults

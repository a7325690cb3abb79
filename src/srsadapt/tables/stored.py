"""Tables that srsadapt writes: UTF-8, LF, quoted as the csv module and pandas expect."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from srsadapt.errors import InputError


def delimited(rows: Iterable[Sequence[object]], separator: str = "\t") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def to_tsv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return delimited([columns, *rows])


def stored_columns(path: Path) -> list[str]:
    """The header of a stored table, or nothing if there is no file yet."""
    if not path.exists():
        return []
    with path.open("rb") as file:
        return file.readline().decode("utf-8-sig", "replace").rstrip("\r\n").split("\t")


def read_stored(path: Path, columns: Sequence[str], *, may_be_torn: bool = False) -> list[list[str]]:
    """The rows of a stored table, or none if there is no file yet.

    `may_be_torn` is for a file that grows in place: a last line with no end is one that a kill cut short.
    """
    if not path.exists():
        return []
    advice = "srsadapt keeps this file itself: restore it from version control or a backup."
    data = path.read_bytes()
    try:
        text = (data[: data.rfind(b"\n") + 1] if may_be_torn else data).decode("utf-8-sig")
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is damaged ({error}). {advice}") from error
    conflict = next((line for line, row in enumerate(rows, 1) if len(row) == 1 and row[0].startswith("<<<<<<< ")), 0)
    if conflict:
        raise InputError(
            f"{path}:{conflict}: git left a merge conflict here. If both sides ran `translate`, keep either "
            "(`git checkout --ours FILE`) and run it again. In a file of decisions or ratings, keep the lines of both."
        )
    header = list(columns)
    if rows[:1] != [header]:
        raise InputError(f"{path}:1: expected the columns {', '.join(columns)}. {advice}")
    for line, row in enumerate(rows, 1):
        if row and len(row) != len(columns):
            raise InputError(f"{path}:{line}: {len(row)} cells where {len(columns)} belong. {advice}")
    # A merge of two new files repeats the header.
    return [row for row in rows if row and row != header]

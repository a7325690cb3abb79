"""Folders that hold one append-only table a person, so that git merges people's work without conflict."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from srsadapt import files
from srsadapt.tables import delimited, read_stored, to_tsv
from srsadapt.text import slug


def personal_rows(folder: Path, columns: Sequence[str]) -> Iterator[list[str]]:
    for path in sorted(folder.glob("[!.]*.tsv")):
        yield from read_stored(path, columns)


def append_rows(folder: Path, person: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Add to a person's table, all or none: the file is replaced by its old bytes plus the new rows."""
    path = folder / f"{slug(person)}.tsv"
    old = path.read_bytes() if path.exists() else to_tsv(columns, []).encode()
    if not old.endswith(b"\n"):
        old += b"\n"
    files.write_atomically(path, old + delimited(rows).encode())

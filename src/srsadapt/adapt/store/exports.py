"""What each exported sheet offered, so that an answer can be tied to the words that the clinician saw."""

import re
import shutil
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.store.curation import Curation
from srsadapt.errors import InputError
from srsadapt.progress import log
from srsadapt.tables import read_stored, to_tsv

_STAMP = re.compile(r"([a-z0-9-]+)/(\d{4}-\d\d-\d\dt\d\d:\d\d:\d\d\.\d{6}z)/([0-9a-f]{10})")


class Offer(NamedTuple):
    term: str
    means: str  # the verdict that `accept` stands for on this row: accept or brand
    proposal: str
    alternative_1: str
    alternative_2: str


class Stamp(NamedTuple):
    lang: str
    time: str
    offers: str  # the digest that names the record of offers

    def __str__(self) -> str:
        return "/".join(self)

    @classmethod
    def parse(cls, text: str) -> "Stamp | None":
        found = _STAMP.fullmatch(text.lower())
        return cls(found[1], found[2].upper(), found[3]) if found else None


class Exports:
    def __init__(self, curation: Curation) -> None:
        self._folder = curation.folder / "exports"
        self._lang = curation.lang.tag.lower()

    def record(self, offers: Mapping[str, Offer], time: str) -> Stamp:
        table = to_tsv(("id", *Offer._fields), ((term_id, *offer) for term_id, offer in offers.items()))
        stamp = Stamp(self._lang, time, files.digest(table))
        files.write_atomically(self._folder / f"{stamp.offers}.tsv", table)
        return stamp

    def offers(self, stamp: Stamp) -> dict[str, Offer]:
        """Empty if the sheet was exported from another copy of the workspace."""
        rows = read_stored(self._folder / f"{stamp.offers}.tsv", ("id", *Offer._fields))
        return {term_id: Offer(*fields) for term_id, *fields in rows}

    def mark_imported(self, sha256: str) -> None:
        """Note that a file with these bytes holds no work that the workspace lacks."""
        files.write_atomically(self._folder / "imported" / sha256, b"")

    def forget_imports(self) -> None:
        """After an import is taken back, its sheet is the way to import it again."""
        shutil.rmtree(self._folder / "imported", ignore_errors=True)

    def write_sheet(self, wanted: Path, write: Callable[[Path], None], *, replaceable: bool = True) -> Path:
        """Write a sheet at `wanted`, or beside it if the file there may hold work that is not yet imported."""
        if wanted.is_dir():
            raise InputError(f"{wanted} is a folder. Give the sheet a file name.")
        names = (wanted if n == 1 else wanted.with_stem(f"{wanted.stem}-{n}") for n in count(1))
        path = next(name for name in names if self._is_free(name))
        with files.atomic_path(path) as partial:
            write(partial)
            if replaceable:
                files.write_atomically(self._folder / "blank" / files.sha256(partial), b"")
        if path != wanted:
            log.warning("%s may hold work that is not imported yet, so it is kept. The new sheet is %s.", wanted, path)
        return path

    def _is_free(self, path: Path) -> bool:
        if not path.exists():
            return True
        return path.is_file() and (not path.stat().st_size or any(self._folder.glob(f"*/{files.sha256(path)}")))

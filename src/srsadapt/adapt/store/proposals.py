"""`proposals.tsv`: each translator's answers, dated. It is also the cache, so an answer once given stays."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srsadapt import files
from srsadapt.adapt.store.curation import Curation
from srsadapt.tables import delimited, read_stored, to_tsv


class Proposal(NamedTuple):
    id: str
    translator: str
    asked: str  # the term, its repaired form, or a brand's ingredient
    translation: str
    date: str


Answer = tuple[str, str, str]  # id, asked, translation


class Proposals:
    def __init__(self, curation: Curation) -> None:
        self._path = curation.folder / "proposals.tsv"
        self._rows: dict[tuple[str, str, str], Proposal] = {}
        for row in map(Proposal._make, read_stored(self._path, Proposal._fields, may_be_torn=True)):
            self._rows.setdefault(row[:3], row)

    def has(self, term_id: str, translator: str, asked: str) -> bool:
        return (term_id, translator, asked) in self._rows

    def by_term(self, translators: Sequence[str]) -> dict[str, list[Proposal]]:
        """Each term's proposals: those of `translators` in that order, then those of translators used before."""
        rank = {name: position for position, name in enumerate(translators)}
        found = defaultdict(list)
        for row in sorted(self._rows.values(), key=lambda row: (rank.get(row.translator, len(rank)), row.translator)):
            if row.translation:
                found[row.id].append(row)
        return found

    def append(self, translator: str, answers: Iterable[Answer]) -> None:
        """Store a service's answers one by one, so that a kill or a failure costs none of them."""
        self._save()  # drops a line that a kill tore
        today = datetime.date.today().isoformat()
        with self._path.open("ab") as file:
            for term_id, asked, translation in answers:
                row = self._rows[term_id, translator, asked] = Proposal(term_id, translator, asked, translation, today)
                file.write(delimited([row]).encode())
                file.flush()

    def replace(self, translator: str, answers: Iterable[Answer]) -> None:
        """Store a file's answers in place of those it gave before: the user may have edited it."""
        before, today = self._rows, datetime.date.today().isoformat()
        self._rows = {key: row for key, row in before.items() if row.translator != translator}
        for term_id, asked, translation in answers:
            old = before.get(key := (term_id, translator, asked))
            self._rows[key] = old if old and old.translation == translation else Proposal(*key, translation, today)
        self._save()

    def _save(self) -> None:
        files.write_atomically(self._path, to_tsv(Proposal._fields, sorted(self._rows.values())))

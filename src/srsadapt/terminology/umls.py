"""UMLS from its release files."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from srsadapt import files
from srsadapt.languages import Language
from srsadapt.progress import log
from srsadapt.terminology import rrf
from srsadapt.terminology.atoms import Atom, note_drugs, to_concept, umls_code
from srsadapt.terminology.model import Concept, Lexicon, Query

# MRCONSO's columns
_CUI, _LAT, _TS, _STT, _ISPREF, _SAB, _TTY, _STR, _SUPPRESS = 0, 1, 2, 4, 6, 11, 12, 14, 16
_BRAND_MARK, _INGREDIENT_MARK = np.frombuffer(b"XNORM|BN" + b"XNORM|IN", "<u8")


class UmlsFiles:
    """One pass over each table keeps the rows of the concepts asked for; the cache then holds that extract."""

    restricted = True  # by UMLS's licence, its names stay out of git

    def __init__(self, path: Path, lang: Language) -> None:
        self.label = f"UMLS ({path.name})"
        self.lexicon = Lexicon()
        self._path = path
        self._code = umls_code(lang)
        self._known: dict[str, list[Concept]] = {}  # by CUI or, for a term that has none, by its text

    def look_up(self, queries: Sequence[Query]) -> Iterator[tuple[Query, list[Concept]]]:
        new = [query for query in queries if _key(query) not in self._known]
        if new:
            self._read(sorted({q.cui for q in new if q.cui}), sorted({_key(q) for q in new if not q.cui}))
        for query in queries:
            yield query, self._known[_key(query)]

    def _read(self, cuis: list[str], texts: list[str]) -> None:
        stamps = [files.fingerprint(file) for file in rrf.files_of(self._path)]
        extract = files.cached("umls", (stamps, self._code, cuis, texts), lambda: self._extract(cuis, texts))
        release = extract["release"]
        note_drugs((Atom(*atom) for atom in extract["drugs"]), self.lexicon, release)
        first_read = not self._known
        for key in (*cuis, *texts):
            self._known[key] = []
            for cui in extract["leads_to"].get(key, [key]):
                if atoms := [Atom(*atom) for atom in extract["atoms"].get(cui, [])]:
                    note_drugs(atoms, self.lexicon, release)
                    types, definition = extract["types"].get(cui, []), extract["definitions"].get(cui, "")
                    aliases = [cui, key] if key.startswith("C") else [cui]
                    self._known[key].append(to_concept(release, aliases, atoms, self._code, types, definition))
        if first_read and not any(concept.names for concepts in self._known.values() for concept in concepts):
            log.warning("%s has no %s name for any of the terms. Was that language installed?", self._path, self._code)

    def _extract(self, cuis: list[str], texts: list[str]) -> dict[str, Any]:
        with ExitStack() as stack:
            release = rrf.Release(self._path, stack)
            leads_to = _concepts_named(release, texts) if texts else defaultdict(list)
            for retired, _, relation, _, _, successor, *_ in release.rows("MRCUI", cuis):
                if relation == "SY":  # the other relations lead to a broader or narrower concept
                    leads_to[retired] = [successor]
            wanted = {*cuis, *(cui for found in leads_to.values() for cui in found)}
            drugs: list[Atom] = []
            rows = release.rows("MRCONSO", wanted, lambda block: drugs.extend(_rxnorm_names(release, block)))
            atoms, types = defaultdict(list), defaultdict(list)
            for row in sorted(rows, key=lambda r: (r[_TS] != "P", r[_STT] != "PF", r[_ISPREF] != "Y", r)):
                if row[_SUPPRESS] in ("N", "") and row[_LAT] in ("ENG", self._code):
                    atoms[row[_CUI]].append(_atom(row))
            for cui, tui, _, name, *_ in sorted(release.rows("MRSTY", wanted)):
                types[cui].append((tui, name))
            described = sorted(release.rows("MRDEF", wanted), key=lambda r: (r[4] in ("NCI", "MSH"), r[4], r[5]))
            definitions = {row[0]: row[5] for row in described if row[6] in ("N", "")}  # English sources last, to win
        tables = {"atoms": atoms, "types": types, "definitions": definitions, "drugs": drugs, "leads_to": leads_to}
        return {"release": release.name, **tables}


def _key(query: Query) -> str:
    return query.cui or query.text.lower()


def _atom(row: list[str]) -> Atom:
    return Atom(row[_LAT], row[_SAB], row[_TTY], row[_STR])


def _row_at(release: rrf.Release, block: bytes, position: int) -> list[str]:
    return release.fields("MRCONSO", block[block.rfind(b"\n", 0, position) + 1 : block.find(b"\n", position)])


def _rxnorm_names(release: rrf.Release, block: bytes) -> Iterator[Atom]:
    """Every brand and ingredient, whatever its concept: a brand is known by its spelling. Withdrawn ones count."""
    places = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("X"))  # a rare letter
    found = rrf.eight_bytes(block, places)
    for place in places[(found == _BRAND_MARK) | (found == _INGREDIENT_MARK)].tolist():
        yield _atom(_row_at(release, block, place))


def _concepts_named(release: rrf.Release, texts: list[str]) -> dict[str, list[str]]:
    """The CUIs that have each of these English names. It costs a pass of its own."""
    from ahocorasick_rs import BytesAhoCorasick

    find: Callable = BytesAhoCorasick([f"|{text}|".encode() for text in texts]).find_matches_as_indexes
    found: dict[str, list[str]] = defaultdict(list)

    def search(block: bytes) -> None:
        for number, start, _ in find(block.lower(), overlapping=True):
            row, text = _row_at(release, block, start), texts[number]
            usable = row[_LAT] == "ENG" and row[_SUPPRESS] in ("N", "") and row[_STR].lower() == text
            if usable and row[_CUI] not in found[text]:
                found[text] = sorted([*found[text], row[_CUI]])

    release.rows("MRCONSO", (), search)
    return found

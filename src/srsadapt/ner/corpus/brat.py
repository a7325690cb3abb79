"""brat's standoff format: a .txt, and an .ann beside it."""

import re
from collections.abc import Iterable

from srsadapt.errors import InputError
from srsadapt.ner.corpus.lines import numbered_lines
from srsadapt.ner.corpus.offsets import as_annotated
from srsadapt.ner.documents import AnnotatedDocument, Entity

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,9}\s+\d{1,9}(?: *; *\d{1,9}\s+\d{1,9})*)(?:\s+(\S.*)?)?")
_ANNOTATION = re.compile(r"[TREAMN#*]\S*\t|T\d+ ")


def read_brat(name: str, text: str, annotations: str) -> AnnotatedDocument:
    entities = []
    for number, line in numbered_lines(annotations):
        if line.startswith("T") and _ANNOTATION.match(line):
            if not (found := _ENTITY.fullmatch(line)):
                raise InputError(f"{name}:{number}: an entity is its id, a tab, TYPE START END, a tab and its text.")
            pieces = sorted((int(a), int(b)) for a, b in re.findall(r"(\d+)\s+(\d+)", found[2]))
            entities.append(Entity(tuple(pieces), found[1], found[3]))
    return AnnotatedDocument(name, as_annotated(text, entities), tuple(entities))


def annotation_lines(mentions: Iterable[tuple[int, str, str]]) -> str:
    """The .ann for each start, type and text. A row may hold no line break, so a mention is cut into pieces there."""
    rows = []
    for number, (start, kind, text) in enumerate(mentions, 1):
        pieces = list(re.finditer(r"\S+(?: +\S+)*", text))
        offsets = ";".join(f"{start + piece.start()} {start + piece.end()}" for piece in pieces)
        rows.append(f"T{number}\t{'_'.join(kind.split())} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n")
    return "".join(rows)

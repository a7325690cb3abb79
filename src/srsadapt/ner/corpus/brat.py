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
            found = _ENTITY.fullmatch(line)
            if not found:
                raise InputError(f"{name}:{number}: an entity is its id, a tab, TYPE START END, a tab and its text.")
            kind, offsets, quoted = found.groups()
            pieces = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+)\s+(\d+)", offsets))
            entities.append(Entity(tuple(pieces), kind, quoted))
    return AnnotatedDocument(name, as_annotated(text, entities), tuple(entities))


def annotation_lines(mentions: Iterable[tuple[int, str, str]]) -> str:
    """The .ann for each start, type and text. A row may hold no line break, so a mention is cut into pieces there."""
    rows = []
    for number, (start, kind, text) in enumerate(mentions, 1):
        pieces = list(re.finditer(r"\S+(?: +\S+)*", text))
        offsets = ";".join(f"{start + piece.start()} {start + piece.end()}" for piece in pieces)
        label, quoted = "_".join(kind.split()), " ".join(piece[0] for piece in pieces)
        rows.append(f"T{number}\t{label} {offsets}\t{quoted}\n")
    return "".join(rows)

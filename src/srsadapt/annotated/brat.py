"""brat's standoff format: a .txt, and an .ann beside it."""

import re
from collections.abc import Iterable

from srsadapt.annotated.documents import AnnotatedDocument, Entity, ids_in
from srsadapt.annotated.lines import numbered_lines
from srsadapt.annotated.offsets import as_annotated
from srsadapt.errors import InputError

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,9}\s+\d{1,9}(?: *; *\d{1,9}\s+\d{1,9})*)(?:\s+(\S.*)?)?")
_ANNOTATION = re.compile(r"[TREAMN#*]\S*\t|T\d+ ")
_REFERENCE = re.compile(r"N\S*\s+\S+\s+(?P<entity>T\S*)\s+(?P<id>\S+)")
_NOTE = re.compile(r"#\S*\s+\S+\s+(?P<entity>T\S*)\s+(?P<text>.*)")
_FIRST_QUOTED = re.compile(r'"([^"]+)"')  # Mantra GSC's notes: "C0015967", "Fever", "Sign or Symptom", "DISO"


def _ids_by_entity(annotations: str) -> dict[str, tuple[str, ...]]:
    """Ids are brat's own references or, in corpora such as PharmaCoNER and QUAERO, notes that hold nothing else."""
    references: dict[str, tuple[str, ...]] = {}
    notes = {}
    for _, line in numbered_lines(annotations):
        reference, note = _REFERENCE.match(line), _NOTE.match(line)
        if reference:
            entity = reference["entity"]
            references[entity] = references.get(entity, ()) + ids_in(reference["id"].removeprefix("ID:"))
        elif note:
            quoted = _FIRST_QUOTED.match(note["text"])
            ids = ids_in(quoted[1] if quoted else note["text"])
            if all(re.search(r"\d", part) for part in ids):
                notes[note["entity"]] = ids
    return notes | references


def read_brat(name: str, text: str, annotations: str) -> AnnotatedDocument:
    entities = []
    ids = _ids_by_entity(annotations)
    for number, line in numbered_lines(annotations):
        if line.startswith("T") and _ANNOTATION.match(line):
            found = _ENTITY.fullmatch(line)
            if not found:
                raise InputError(f"{name}:{number}: an entity is its id, a tab, TYPE START END, a tab and its text.")
            kind, offsets, quoted = found.groups()
            pieces = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+)\s+(\d+)", offsets))
            entities.append(Entity(tuple(pieces), kind, quoted, ids.get(line.split()[0], ())))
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


def reference_line(number: int, identifier: str, name: str) -> str:
    """The row that gives the entity T`number` its concept. brat wants a prefix on every id."""
    reference = "_".join(identifier.split())
    if ":" not in reference:
        reference = f"ID:{reference}"
    return f"N{number}\tReference T{number} {reference}\t{' '.join(name.split())}\n"

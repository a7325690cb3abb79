"""OBO ontologies, and their translations in the babelon and synonym-table layouts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.tables import Layout, Row, decode
from srsadapt.tables.reading import MAX_TABLE_BYTES
from srsadapt.term_types import TermType
from srsadapt.terminology.ids import add_reference
from srsadapt.terminology.model import Concept, Doubt, Name, regional_names
from srsadapt.text import clean

TRANSLATIONS = Layout(
    "babelon table",
    required=("subject_id", "translation_value"),
    optional=("predicate_id", "source_value", "translation_language", "translation_status", "comment"),
    aliases={
        "subject_id": ("sourceid",),
        "translation_value": ("translationtext",),
        "predicate_id": ("predicate",),
        "source_value": ("sourcetext",),
        "translation_language": ("translationlang",),
        "translation_status": ("status",),
    },
)
_SYNONYM = "oboInOwl:hasExactSynonym"
_NAMING = ("", "rdfs:label", "skos:prefLabel", _SYNONYM)
_OFFICIAL, _CANDIDATE, _NOT_TRANSLATED = "OFFICIAL", "CANDIDATE", "NOT_TRANSLATED"
_ONTOLOGY_KINDS = {
    "HP": TermType.SYMPTOM,
    "SYMP": TermType.SYMPTOM,
    "DOID": TermType.DISEASE,
    "MONDO": TermType.DISEASE,
    "CHEBI": TermType.DRUG,
}
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_LINE = re.compile(r"\n(?:\[(\w+)\]|(id|alt_id|name|def|synonym|xref|is_a|is_obsolete):[ \t]*(.*))")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')


def is_obo(path: Path) -> bool:
    with files.open_bytes(path) as file:
        return ".obo" in path.name.lower() or b"format-version:" in file.read(64)


def read_obo(path: Path, title: str = "") -> dict[str, Concept]:
    """The live terms, by their ids."""
    text = "\n" + decode(unpacked(path), path).replace("\r", "\n")
    source = f"{title or path.name} {_release(text)}".strip()
    concepts: dict[str, Concept] = {}
    concept = None
    identifier = ""
    for stanza, tag, value in _LINE.findall(text):
        if stanza:
            concept = Concept(source) if stanza == "Term" else None
            identifier = ""
        elif concept is None:
            continue
        elif tag == "id":
            identifier = _bare(value)
            concepts[identifier] = concept
            concept.id = identifier
            concept.kind = _ONTOLOGY_KINDS.get(identifier.partition(":")[0], TermType.UNKNOWN)
        elif tag == "is_obsolete" and value.startswith("true"):
            concepts.pop(identifier, None)
        else:
            _add_line(concept, tag, value)
    if not concepts:
        raise InputError(f"{path} has no [Term] in it. Is it an OBO file?")
    return concepts


def unpacked(path: Path) -> bytes:
    """The content of a terminology's file, which may be compressed."""
    with files.open_bytes(path) as file:
        data = file.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(
            f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB for a terminology. Use a part of it."
        )
    return data


def _release(text: str) -> str:
    """The date in the header's data-version or, if it has none, its first word."""
    found = re.search(r"\ndata-version: *(?:.{0,200}?(\d{4}-\d\d-\d\d)|(\S+))", text[:10_000])
    if not found:
        return ""
    return found[1] or found[2]


def _add_line(concept: Concept, tag: str, value: str) -> None:
    if tag == "name":
        concept.english.insert(0, _bare(value))
    elif tag == "is_a":
        concept.parents.append(_bare(value))
    elif tag in ("xref", "alt_id"):
        add_reference(concept, value.partition(" ")[0])
    else:
        quoted = _QUOTED.match(value)
        if quoted and tag == "def":
            concept.definition = _unescaped(quoted[1])
        elif quoted and tag == "synonym" and quoted[2] == "EXACT":
            concept.english.append(_unescaped(quoted[1]))


def _bare(value: str) -> str:
    """A value without its trailing comment and qualifiers."""
    return _unescaped(value.partition(" !")[0].partition(" {")[0])


def _unescaped(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
    return clean(text)


def add_translations(concepts: dict[str, Concept], rows: Iterable[Row], lang: Language, tag: str = "") -> None:
    """Give the concepts their names in `lang`.

    `tag` is the table's language, where that is known better than its rows say. A table that has no language column
    is taken to be in `lang`.
    """
    tagged = defaultdict(list)
    for row in rows:
        status = _status(row)
        if row["subject_id"] not in concepts or row["predicate_id"] not in _NAMING or status == _NOT_TRANSLATED:
            continue
        doubt = Doubt.NONE if status == _OFFICIAL else Doubt.NOT_APPROVED
        row_tag = tag or row.get("translation_language", lang.tag)
        is_synonym = row["predicate_id"] == _SYNONYM or "predicate_id" not in row  # a table of synonyms has none
        for text in row["translation_value"].split("|"):
            if text.strip():
                tagged[row["subject_id"]].append((row_tag, Name(text.strip(), doubt, row["source_value"], is_synonym)))
    for identifier, names in tagged.items():
        concepts[identifier].names += regional_names(names, lang)


def _status(row: Row) -> str:
    if "translation_status" in row:
        return row["translation_status"].upper()
    # HPO's Czech and Turkish synonym tables keep the status in the column for comments.
    if row["comment"] in (_CANDIDATE, _NOT_TRANSLATED):
        return row["comment"]
    return _OFFICIAL


def concepts_of_translations(source: str, rows: Sequence[Row]) -> dict[str, Concept]:
    """What a babelon table says without its ontology: English labels, and no CUIs."""
    named = (row for row in rows if row["predicate_id"] in _NAMING and row["source_value"])
    return {row["subject_id"]: Concept(source, english=[row["source_value"]], id=row["subject_id"]) for row in named}

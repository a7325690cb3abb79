"""OBO ontologies, and their translations in the babelon and synonym-table layouts."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.tables import Layout, Row, decode
from srsadapt.tables.reading import MAX_TABLE_BYTES
from srsadapt.terminology.model import Concept, Name
from srsadapt.text import clean

TRANSLATIONS = Layout(
    "babelon table",
    required=("subject_id", "translation_value"),
    optional=("predicate_id", "source_value", "translation_language", "translation_status"),
    aliases={
        "subject_id": ("sourceid",),
        "translation_value": ("translationtext",),
        "predicate_id": ("predicate",),
        "source_value": ("sourcetext",),
        "translation_language": ("translationlang",),
        "translation_status": ("status",),
    },
)
_NAMING = ("", "rdfs:label", "skos:prefLabel", "oboInOwl:hasExactSynonym")
_ONTOLOGY_KINDS = {"HP": "symptom", "SYMP": "symptom", "DOID": "disease", "MONDO": "disease", "CHEBI": "drug"}
_LINE = re.compile(r"\n(?:\[(\w+)\]|(id|name|def|synonym|xref|is_obsolete):[ \t]*(.*))")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_UMLS_XREF = re.compile(r"UMLS(?:_CUI)?:(C\d{7})\b", re.IGNORECASE)


def is_obo(path: Path) -> bool:
    with files.open_bytes(path) as file:
        return ".obo" in path.name.lower() or b"format-version:" in file.read(64)


def read_obo(path: Path, title: str = "") -> dict[str, Concept]:
    """The live terms, by their ids."""
    with files.open_bytes(path) as file:
        data = file.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(
            f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB for an ontology. Use a part of it."
        )
    text = "\n" + decode(data, path).replace("\r", "\n")
    release = re.search(r"\ndata-version: *(?:.{0,200}?(\d{4}-\d\d-\d\d)|(\S+))", text[:10_000])
    source = f"{title or path.name} {release[1] or release[2] if release else ''}".strip()
    concepts: dict[str, Concept] = {}
    concept, identifier = None, ""
    for stanza, tag, value in _LINE.findall(text):
        if stanza:
            concept, identifier = Concept(source) if stanza == "Term" else None, ""
        elif concept is None:
            continue
        elif tag == "id":
            identifier = _bare(value)
            concepts[identifier] = concept
            concept.kind = _ONTOLOGY_KINDS.get(identifier.partition(":")[0], "")
        elif tag == "name":
            concept.english.insert(0, _bare(value))
        elif tag == "xref" and (xref := _UMLS_XREF.match(value)):
            concept.cuis.append(xref[1].upper())
        elif tag == "is_obsolete" and value.startswith("true"):
            concepts.pop(identifier, None)
        elif tag in ("def", "synonym") and (quoted := _QUOTED.match(value)):
            if tag == "def":
                concept.definition = _unescaped(quoted[1])
            elif quoted[2] == "EXACT":
                concept.english.append(_unescaped(quoted[1]))
    if not concepts:
        raise InputError(f"{path} has no [Term] in it. Is it an OBO file?")
    return concepts


def _bare(value: str) -> str:
    """A value without its trailing comment and qualifiers."""
    return _unescaped(value.partition(" !")[0].partition(" {")[0])


def _unescaped(text: str) -> str:
    return clean(re.sub(r"\\(.)", lambda m: " " if m[1] in "ntW" else m[1], text) if "\\" in text else text)


def add_translations(concepts: dict[str, Concept], rows: Iterable[Row], lang: Language) -> None:
    """Give the concepts their names in `lang`. A table with no language column is taken to be in `lang`."""
    for row in rows:
        concept, status = concepts.get(row["subject_id"]), row["translation_status"].upper()
        if not concept or row["predicate_id"] not in _NAMING or status == "NOT_TRANSLATED":
            continue
        if "translation_language" in row and not lang.covers(row["translation_language"]):
            continue
        official = status == "OFFICIAL" or "translation_status" not in row
        texts = filter(None, map(str.strip, row["translation_value"].split("|")))
        concept.names += [Name(text, "" if official else "not approved") for text in texts]


def concepts_of_translations(source: str, rows: Sequence[Row]) -> dict[str, Concept]:
    """What a babelon table says without its ontology: English labels, and no CUIs."""
    named = (row for row in rows if row["predicate_id"] in _NAMING and row["source_value"])
    return {row["subject_id"]: Concept(source, english=[row["source_value"]]) for row in named}

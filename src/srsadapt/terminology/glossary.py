"""A user's own table: a glossary of names by concept, or a list of brands."""

import re
from collections.abc import Sequence
from pathlib import Path

from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import Language, language
from srsadapt.progress import log
from srsadapt.tables import Layout, Row
from srsadapt.terminology.model import Concept, Lexicon, Name
from srsadapt.text import fold, match_key

GLOSSARY = Layout(
    "glossary",
    required=("cui", "language", "name"),
    optional=("english", "type", "definition"),
    aliases={"language": ("lang", "lat")},
)
BRAND_LIST = Layout("brand list", required=("brand",), optional=("ingredient",))
_KINDS = ("", "drug", "disease", "symptom")


def read_glossary(path: Path, rows: Sequence[Row], lang: Language, lexicon: Lexicon) -> list[Concept]:
    _check(path, rows)
    concepts: dict[str, Concept] = {}
    for row in rows:
        cui = row["cui"].upper()
        concept = concepts.setdefault(cui or fold(row["english"]), Concept(path.name, [cui] if cui else []))
        english = [row["english"], row["name"] if language(row["language"]).code == "en" else ""]
        concept.english += [name for name in english if name and name not in concept.english]
        if lang.covers(row["language"]):
            concept.names.append(Name(row["name"]))
        kind = row["type"].lower()
        concept.kind = concept.kind or (kind if kind in _KINDS else "other")
        concept.definition = concept.definition or row["definition"]
        if kind == "drug" and row["english"]:
            lexicon.generics.add(match_key(row["english"]))
    if lang.code != "en" and not any(concept.names for concept in concepts.values()):
        log.warning("%s has no name in %s.", path, lang.name)
    return list(concepts.values())


def _check(path: Path, rows: Sequence[Row]) -> None:
    problems = []
    for row in rows:
        where = f"{path}:{row.line}:"
        if not row["name"]:
            problems.append(f"{where} the name is empty.")
        if not (re.fullmatch(r"[Cc]\d{7}", row["cui"]) if row["cui"] else row["english"]):
            problems.append(
                f'{where} cui "{row["cui"]}" is not a C and seven digits, nor blank beside an english name.'
            )
        try:
            language(row["language"])
        except InputError as error:
            problems.append(f"{where} {error}")
    if problems:
        raise RowErrors(problems, f"Mend or remove these rows; {GLOSSARY.describe()}.")


def read_brand_list(path: Path, rows: Sequence[Row], lexicon: Lexicon) -> list[Concept]:
    for row in rows:
        if row["brand"]:
            lexicon.add_brand(row["brand"], row["ingredient"], path.name)
        if row["ingredient"]:
            lexicon.generics.add(match_key(row["ingredient"]))
    return []

"""From what the user typed after --terminology to terminologies."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.tables import Row, read_table
from srsadapt.terminology import glossary, obo, rrf
from srsadapt.terminology.model import Concept, Lexicon, Terminology
from srsadapt.terminology.open_sources import open_sources
from srsadapt.terminology.umls import UmlsFiles
from srsadapt.terminology.vocabulary import Vocabulary

SERVICES = ("uts", "wikidata", "open", "none")


def default_specs() -> list[str]:
    return ["uts"] if os.environ.get("UMLS_API_KEY") else ["open", "wikidata"]


def open_terminologies(specs: Sequence[str], lang: Language) -> list[Terminology]:
    found: list[Terminology] = []
    ontologies: list[Path] = []
    translations: dict[Path, list[Row]] = {}
    for spec in specs:
        path = Path(spec).expanduser()
        if spec.lower() in SERVICES:
            found += _service(spec.lower(), lang)
        elif not path.exists():
            raise InputError(
                f'The terminology "{spec}" is neither a path that exists nor one of {", ".join(SERVICES)}.'
            )
        elif rrf.is_rrf(path):
            found.append(UmlsFiles(path, lang))
        elif obo.is_obo(path):
            ontologies.append(path)
        else:
            rows = read_table(path, glossary.GLOSSARY, obo.TRANSLATIONS, glossary.BRAND_LIST, lang=lang)
            if not rows:
                raise InputError(f"{path} has a header and nothing below it.")
            if rows[0].layout is obo.TRANSLATIONS:
                translations[path.resolve()] = rows
            elif rows[0].layout is glossary.GLOSSARY:
                found.append(Vocabulary(path.name, partial(glossary.read_glossary, path, rows, lang)))
            else:
                found.append(Vocabulary(path.name, partial(glossary.read_brand_list, path, rows)))
    # Babelon tables translate the ontologies named with them, or stand alone if there are none.
    readers = {path: partial(_ontology, path, translations, lang) for path in ontologies}
    readers = readers or {path: partial(_labels, path, rows, lang) for path, rows in translations.items()}
    return found + [Vocabulary(path.name, read) for path, read in readers.items()]


def _service(name: str, lang: Language) -> Sequence[Terminology]:
    # Imported here, as they bring the HTTP libraries with them.
    if name == "uts":
        from srsadapt.terminology.uts import Uts

        return [Uts(lang)]
    if name == "wikidata":
        from srsadapt.terminology.wikidata import Wikidata

        return [Wikidata(lang)]
    return open_sources(lang) if name == "open" else []


def _ontology(path: Path, named: dict[Path, list[Row]], lang: Language, _lexicon: Lexicon) -> Iterable[Concept]:
    concepts = obo.read_obo(files.existing_file(path))
    stem = path.name.partition(".")[0]
    beside = [path.with_name(f"{stem}-{lang.code}.{kind}.tsv").resolve() for kind in ("babelon", "synonyms")]
    tables = [read_table(table, obo.TRANSLATIONS) for table in beside if table.is_file() and table not in named]
    for rows in (*named.values(), *tables):
        obo.add_translations(concepts, rows, lang)
    return concepts.values()


def _labels(path: Path, rows: list[Row], lang: Language, _lexicon: Lexicon) -> Iterable[Concept]:
    concepts = obo.concepts_of_translations(path.name, rows)
    obo.add_translations(concepts, rows, lang)
    return concepts.values()

"""`open`: the freely licensed stand-ins for UMLS, fetched through the catalog."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from weakref import WeakValueDictionary

from srsadapt import catalog, files
from srsadapt.languages import Language
from srsadapt.tables import Layout, Row, read_table
from srsadapt.term_types import TermType
from srsadapt.terminology import obo
from srsadapt.terminology.dictionary import dictionary_of
from srsadapt.terminology.ids import add_reference
from srsadapt.terminology.model import Concept, Doubt, Lexicon, Name
from srsadapt.terminology.vocabulary import Vocabulary
from srsadapt.text import match_key

# `builtin` and the checks open the same sources in one run, which are then read once.
_in_use: WeakValueDictionary[object, Vocabulary] = WeakValueDictionary()


def open_sources(lang: Language) -> list[Vocabulary]:
    """One terminology a source, so that one which cannot be fetched does not take the others with it."""
    readers = {
        "hpo": _ontology,
        "symp": _ontology,
        "doid": _disease_ontology,
        "mondo": _mondo,
        "drugbank": _drugbank,
        "orange-book": _orange_book,
    }
    entries = catalog.of_kind("terminology")
    pinned = (lang.tag, *entries.values())
    sources = [
        Vocabulary(entries[name].title, partial(read, entries[name], lang), key=(name, pinned))
        for name, read in readers.items()
    ]
    dictionary = dictionary_of(lang)
    if dictionary:
        sources.append(dictionary)
    return [_in_use.setdefault((source.label, source.key, files.cache_folder()), source) for source in sources]


def drugbank_rows() -> list[Row]:
    return _rows(catalog.find("drugbank", "terminology"), "drugbank_id", "common_name", "synonyms", "cas")


def orange_book_recipes() -> dict[str, Counter[str]]:
    """For each trade name, its products' lists of ingredients, which semicolons part."""
    entry = catalog.find("orange-book", "terminology")
    path = catalog.fetch(entry)
    with zipfile.ZipFile(path) as archive:
        rows = read_table(path, Layout(entry.title, ("trade_name", "ingredient")), data=archive.read("products.txt"))
    sold_as: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        sold_as[row["trade_name"]][row["ingredient"].lower()] += 1
    return sold_as


def _rows(entry: catalog.CatalogEntry, *columns: str) -> list[Row]:
    return read_table(catalog.fetch(entry), Layout(entry.title, columns))


def _translated(concepts: dict[str, Concept], entry: catalog.CatalogEntry, lang: Language) -> Iterable[Concept]:
    for table in catalog.of_kind("terminology").values():
        if table.adapted_from == entry.name and lang.covers(table.lang):
            obo.add_translations(concepts, read_table(catalog.fetch(table), obo.TRANSLATIONS), lang, table.lang)
    return concepts.values()


def _ontology(entry: catalog.CatalogEntry, lang: Language, _lexicon: Lexicon) -> Iterable[Concept]:
    return _translated(obo.read_obo(catalog.fetch(entry), entry.title), entry, lang)


def _diseases(entry: catalog.CatalogEntry, *columns: str) -> dict[str, Concept]:
    """Read a table of cross-references whose columns are the id, the label and the reference."""
    concepts: dict[str, Concept] = {}
    for identifier, label, reference in map(dict.values, _rows(entry, *columns)):
        if identifier not in concepts:
            concepts[identifier] = Concept(entry.label, english=[label], kind=TermType.DISEASE, id=identifier)
        add_reference(concepts[identifier], reference)
    return concepts


def _disease_ontology(entry: catalog.CatalogEntry, lang: Language, _lexicon: Lexicon) -> Iterable[Concept]:
    return _translated(_diseases(entry, "id", "label", "xref"), entry, lang)


def _mondo(entry: catalog.CatalogEntry, _lang: Language, _lexicon: Lexicon) -> Iterable[Concept]:
    return _diseases(entry, "subject_id", "subject_label", "object_id").values()


def _drugbank(entry: catalog.CatalogEntry, _lang: Language, lexicon: Lexicon) -> Iterator[Concept]:
    for row in drugbank_rows():
        synonyms = [name for name in row["synonyms"].split(" | ") if name]
        lexicon.generics.add(match_key(row["common_name"]))
        # The synonyms are English, Latin, Spanish and more, with nothing to tell which is which.
        names = [Name(name, Doubt.UNTAGGED) for name in synonyms]
        english = [row["common_name"], *synonyms]
        yield Concept(entry.label, english=english, names=names, kind=TermType.DRUG, id=row["drugbank_id"])


def _orange_book(entry: catalog.CatalogEntry, _lang: Language, lexicon: Lexicon) -> Iterator[Concept]:
    ingredients: set[str] = set()
    for trade_name, recipes in orange_book_recipes().items():
        lexicon.add_brand(trade_name, recipes.most_common(1)[0][0], entry.label)
        ingredients.update(part.strip() for recipe in recipes for part in recipe.split(";"))
    lexicon.generics.update(map(match_key, ingredients))
    return (Concept(entry.label, english=[name], kind=TermType.DRUG) for name in sorted(ingredients))

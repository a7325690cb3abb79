"""DrugBank's full XML: its prose, and the names of its drugs and brands."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from lxml import etree

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.source import BadPiece, CorpusSource, Document, SourceOptions
from srsadapt.parallel import batches
from srsadapt.tables import to_tsv
from srsadapt.text import clean, match_key

_FIELDS = ("description", "indication", "pharmacodynamics", "mechanism-of-action", "toxicity")
_BRAND_PATHS = (
    "international-brands/international-brand/name",
    "international-brands/international-brand",  # old releases put the name straight into this element
    "products/product/name",
)
_CITATION = re.compile(r"\[(?:[ALTF]\d+|(?:FDA |PubChem)?[Ll]abel|MSDS)(?:, ?(?:[ALTF]\d+|(?:FDA )?[Ll]abel|MSDS))*\]")
_CORPUS_SUFFIXES = re.compile(r"(\.txt)?(\.(gz|bz2|xz|zst))?$")
_DRUGS_PER_PIECE = 200


class _DrugNames(NamedTuple):
    name: str
    synonyms: list[str]
    brands: list[str]


class DrugBank(CorpusSource[SourceOptions]):
    """DrugBank's prose, and lists of its drugs and brands."""

    name = "drugbank"
    examples = ("drugbank_all_full_database.xml.zip -o drugbank.txt",)
    file_names = r"\.(xml|zip)(\.gz)?$"
    files_lang = "en"
    workers_may_split = False

    def __init__(self, options: SourceOptions, lang: str | None = None) -> None:
        super().__init__(options, lang)
        self._drugs: list[_DrugNames] = []

    def __reduce__(self) -> tuple[type, tuple[SourceOptions, str | None]]:
        return type(self), (self.options, self.lang)  # workers need none of the names

    def split(self, path: Path) -> Iterator[tuple[list[Document], int]]:
        """Stub drugs lie inside pathways, so the file cannot be cut at end tags: it is parsed here, as a stream."""
        drugs = []
        with files.open_measured(path) as (file, newly_read):
            for batch in batches(_read_drugs(file), _DRUGS_PER_PIECE):
                drugs += [names for _, names in batch]
                yield [document for document, _ in batch], newly_read()
        if not drugs:
            raise BadPiece("it holds no drug, so it is not DrugBank's XML")
        self._drugs += [drug for drug in drugs if drug.name]  # only now, as a broken file gives no names

    def read(self, piece: list[Document]) -> list[Document]:
        return piece

    def list_paths(self, corpus: Path) -> list[Path]:
        stem = _CORPUS_SUFFIXES.sub("", corpus.name)
        return [corpus.with_name(f"{stem}.drugs.txt"), corpus.with_name(f"{stem}.brands.tsv")]

    def lists(self) -> list[str]:
        names = sorted({drug.name for drug in self._drugs})
        return ["".join(f"{name}\n" for name in names), to_tsv(("brand", "ingredient"), _brand_rows(self._drugs))]


def _read_drugs(file: IO[bytes]) -> Iterator[tuple[Document, _DrugNames]]:
    try:
        for _, drug in etree.iterparse(file, tag="{*}drug", **xml.SAFE):
            is_under_root = len(list(drug.iterancestors())) == 1
            if is_under_root:
                yield _prose_of(drug), _names_of(drug)
                drug.clear()
    except etree.XMLSyntaxError as error:
        raise xml.broken(error) from None


def _prose_of(drug: xml.Element) -> Document:
    prose = "\n".join(xml.inner_text(drug.find(f"{{*}}{field}")) for field in _FIELDS)
    prose = _CITATION.sub("", prose).replace("_", " ")  # underscores are Markdown's italics
    return Document(prose, drug.findtext("{*}drugbank-id[@primary='true']") or "")


def _names_of(drug: xml.Element) -> _DrugNames:
    names = _texts_at(drug, "name")
    brands = [brand for path in _BRAND_PATHS for brand in _texts_at(drug, path)]
    return _DrugNames(names[0] if names else "", _texts_at(drug, "synonyms/synonym"), brands)


def _texts_at(drug: xml.Element, path: str) -> list[str]:
    """The distinct texts of the elements at a path, in any namespace."""
    elements = drug.iterfind("/".join(f"{{*}}{step}" for step in path.split("/")))
    texts = (clean(element.text or "") for element in elements)
    return list(dict.fromkeys(text for text in texts if text))


def _brand_rows(drugs: list[_DrugNames]) -> list[tuple[str, str]]:
    """Each brand, in its first spelling, with its ingredients."""
    generics = {match_key(name) for drug in drugs for name in (drug.name, *drug.synonyms)}
    spellings: dict[str, str] = {}
    ingredients: dict[str, list[str]] = {}
    for drug in drugs:
        for brand in drug.brands:
            key = match_key(brand)
            # Products are also sold under generic names, with a salt or a strength after them.
            if key not in generics and key.partition(" ")[0] not in generics:
                spellings.setdefault(key, brand)
                ingredients.setdefault(key, []).append(drug.name.lower())
    return [(spellings[key], "; ".join(dict.fromkeys(ingredients[key]))) for key in sorted(spellings)]

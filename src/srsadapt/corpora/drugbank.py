"""DrugBank's full XML: its prose, and the names of its drugs and brands."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.model import Document, Source
from srsadapt.tables import to_tsv
from srsadapt.text import clean, match_key

_FIELDS = ("description", "indication", "pharmacodynamics", "mechanism-of-action", "toxicity")
_CITATION = re.compile(r"\[(?:[ALTF]\d+|(?:FDA |PubChem)?[Ll]abel|MSDS)(?:, ?(?:[ALTF]\d+|(?:FDA )?[Ll]abel|MSDS))*\]")
_DRUGS_PER_PIECE = 200


class _Names(NamedTuple):
    name: str
    synonyms: list[str]
    brands: list[str]


class DrugBank(Source):
    file_names = r"\.(xml|zip)(\.gz)?$"
    workers_may_split = False

    def __init__(self, lang: str | None) -> None:
        super().__init__(lang)
        self._names: dict[Path, list[_Names]] = {}

    def __reduce__(self) -> tuple[type, tuple[str | None]]:
        return DrugBank, (self.lang,)  # workers need none of the names

    def split(self, path: Path) -> Iterator[tuple[list[Document], int]]:
        """Stub drugs lie inside pathways, so the file cannot be cut at end tags: it is parsed here, as a stream."""
        documents, names = [], []
        with files.open_measured(path) as (file, newly_read):
            try:
                for _, drug in etree.iterparse(file, tag="{*}drug", **xml.SAFE):
                    if (parent := drug.getparent()) is None or parent.getparent() is not None:
                        continue
                    prose = "\n".join(_CITATION.sub("", xml.inner_text(drug.find(f"{{*}}{name}"))) for name in _FIELDS)
                    documents.append(
                        Document(prose.replace("_", " "), drug.findtext("{*}drugbank-id[@primary='true']") or "")
                    )
                    names.append(_names_of(drug))
                    drug.clear()
                    if len(documents) == _DRUGS_PER_PIECE:
                        yield documents, newly_read()
                        documents = []
            except etree.XMLSyntaxError as error:
                raise xml.broken(error) from None
            if not names:
                raise xml.BadPiece("it holds no drug, so it is not DrugBank's XML")
            self._names[path] = names
            yield documents, newly_read()

    def read(self, piece: list[Document]) -> list[Document]:
        return piece

    def write_lists(self, drugs_path: Path, brands_path: Path) -> None:
        drugs = [drug for found in self._names.values() for drug in found if drug.name]
        generics = {match_key(name) for drug in drugs for name in (drug.name, *drug.synonyms)}
        ingredients: dict[str, dict[str, None]] = defaultdict(dict)
        spellings: dict[str, str] = {}
        for drug in drugs:
            for brand in drug.brands:
                key = match_key(brand)
                # Products are also sold under generic names, with a salt or a strength after them.
                if key not in generics and key.partition(" ")[0] not in generics:
                    spellings.setdefault(key, brand)
                    ingredients[key][drug.name.lower()] = None
        rows = [(spellings[key], "; ".join(ingredients[key])) for key in sorted(spellings)]
        files.write_atomically(drugs_path, "".join(f"{name}\n" for name in sorted({drug.name for drug in drugs})))
        files.write_atomically(brands_path, to_tsv(("brand", "ingredient"), rows))


def _names_of(drug: xml.Element) -> _Names:
    def texts(path: str) -> list[str]:
        found = (
            clean(element.text or "") for element in drug.iterfind("/".join(f"{{*}}{step}" for step in path.split("/")))
        )
        return list(dict.fromkeys(filter(None, found)))

    # Old releases put a brand's name straight into its element.
    brands = texts("international-brands/international-brand/name") + texts("international-brands/international-brand")
    return _Names("".join(texts("name")[:1]), texts("synonyms/synonym"), brands + texts("products/product/name"))

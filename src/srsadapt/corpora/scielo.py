"""SciELO's and PMC's JATS XML, and the pages of records that SciELO's ArticleMeta service gives."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.source import MAX_RECORD_BYTES, BadPiece, Contact, CorpusSource, Document, SourceOptions
from srsadapt.errors import InputError
from srsadapt.languages import language

# "spa" is no language here: it is the Public Health collection. Spain is "esp".
_COLLECTIONS = {"es": "arg bol chl col cri cub dom ecu esp mex per pry ury ven".split(), "pt": ["scl", "prt"]}
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NO_PROSE = (
    "table-wrap disp-formula ref-list back author-notes permissions fn product related-article "
    "element-citation mixed-citation label contrib-group funding-group"
).split()
_PROSE = ("article-title", "trans-title", "title", "p")
_NOTE_MARKS = ("bibr", "fn", "table-fn")
# ArticleMeta's records have the numbered fields of the ISIS format.
_ORIGINAL_LANGUAGE, _TITLES, _ABSTRACTS = "v40", "v12", "v83"


class ScieloOptions(SourceOptions, frozen=True, kw_only=True):
    collections: Annotated[
        tuple[str, ...],
        Meta(
            description="With no files, harvest this collection. By default, those of the language.",
            extra={"flag": "--collection", "metavar": "CODE"},
        ),
    ] = ()
    contact: Contact = ""


class Scielo(CorpusSource[ScieloOptions]):
    """Articles, from JATS files (PMC's too) or from SciELO's health journals."""

    name = "scielo"
    examples = ("articles/ --lang es -o scielo.txt.gz", "--collection esp -o spain.txt.gz")
    options_model = ScieloOptions
    file_names = r"\.(n?xml|json)(\.(gz|bz2|xz|zst))?$"
    harvest_lang = "es"

    def harvest(self, folder: Path) -> list[Path]:
        from srsadapt.corpora.harvests.articlemeta import harvest_scielo

        collections = self.options.collections or _COLLECTIONS.get(language(self.lang or "es").code)
        if not collections:
            raise InputError("Name the files or folders to read, or give --collection.")
        return harvest_scielo(collections, folder, self.options.contact)

    def split(self, path: Path) -> Iterator[tuple[bytes, int]]:
        with files.open_bytes(path) as file:
            start = file.read(4096)
            if b"<pmc-articleset" in start:
                return xml.split_records(path, "pmc-articleset", "article")
            data = start + file.read(MAX_RECORD_BYTES)
        if len(data) > MAX_RECORD_BYTES:
            raise BadPiece(f"it is over the limit of {MAX_RECORD_BYTES // 10**6} MB for one article")
        return iter([(data, path.stat().st_size)])

    def read(self, piece: bytes) -> Iterator[Document]:
        if piece.lstrip().startswith(b"{"):
            return self._read_records(piece)
        root = xml.parse(piece, "article pmc-articleset")
        articles = [root] if root.tag == "article" else root.iterchildren("article")
        return map(self._article, articles)

    def _takes(self, tag: str | None, original: str | None) -> bool:
        """With no language chosen, each article's own. Text with no tag is left to the language filter."""
        if not tag:
            return True
        return self.is_wanted(tag) if self.lang else tag == original

    def _article(self, article: xml.Element) -> Document:
        # A space takes the place of what goes, or the words on its two sides would be one.
        for element in list(article.iter(*_NO_PROSE, "xref")):
            if element.tag != "xref" or element.get("ref-type") in _NOTE_MARKS:
                _blank(element)
        paragraphs = []
        for element in reversed(list(article.iter(*_PROSE))):  # the inner ones first, so that none is read twice
            if self._takes(_language_of(element), article.get(_LANG)):
                paragraphs.append(xml.inner_text(element))
            _blank(element)
        return Document("\n".join(reversed(paragraphs)))

    def _read_records(self, page: bytes) -> Iterator[Document]:
        try:
            yield from map(self._record, json.loads(page)["objects"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BadPiece("it is not a page of ArticleMeta records") from None

    def _record(self, record: dict[str, Any]) -> Document:
        article = record["article"]
        original = next((entry.get("_") for entry in article.get(_ORIGINAL_LANGUAGE, ())), None)
        titles = [(entry.get("l"), entry.get("_")) for entry in article.get(_TITLES, ())]
        abstracts = [(entry.get("l"), entry.get("a")) for entry in article.get(_ABSTRACTS, ())]
        bodies = list((record.get("body") or {}).items())
        wanted = [text for tag, text in titles + abstracts + bodies if text and self._takes(tag, original)]
        return Document("\n".join(" ".join(text.split()) for text in wanted), record["code"])


def _blank(element: xml.Element) -> None:
    element.clear(keep_tail=True)  # type: ignore[call-arg]
    element.text = " "


def _language_of(element: xml.Element) -> str | None:
    for enclosing in (element, *element.iterancestors()):
        if enclosing.get(_LANG):
            return enclosing.get(_LANG)
    return None

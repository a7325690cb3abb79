"""SciELO's and PMC's JATS XML, and the pages of records that SciELO's ArticleMeta service gives."""

import json
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.model import MAX_RECORD_BYTES, Document, Source
from srsadapt.languages import language

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NO_PROSE = (
    "table-wrap disp-formula inline-formula {*}math ref-list back author-notes permissions fn product related-article "
    "element-citation mixed-citation label contrib-group funding-group"
).split()
_PROSE = ("article-title", "trans-title", "title", "p")


class Scielo(Source):
    file_names = r"\.(n?xml|json)(\.(gz|bz2|xz|zst))?$"

    def split(self, path: Path) -> Iterator[tuple[bytes, int]]:
        with files.open_bytes(path) as file:
            start = file.read(4096)
            if b"<pmc-articleset" not in start:
                if len(data := start + file.read(MAX_RECORD_BYTES)) > MAX_RECORD_BYTES:
                    raise xml.BadPiece(f"it is over the limit of {MAX_RECORD_BYTES // 10**6} MB for one article")
                return iter([(data, path.stat().st_size)])
        return xml.split_records(path, "pmc-articleset", "article")

    def read(self, piece: bytes) -> Iterator[Document]:
        if piece.lstrip().startswith(b"{"):
            return self._records(piece)
        root = xml.parse(piece, "article pmc-articleset")
        return map(self._jats, [root] if root.tag == "article" else root.iterchildren("article"))

    def _is_wanted(self, tag: str | None, original: str | None) -> bool:
        """With no language chosen, each article's own. Text with no tag is left to the language filter."""
        return not tag or (language(self.lang).covers(tag) if self.lang else tag == original)

    def _jats(self, article: xml.Element) -> Document:
        etree.strip_elements(article, *_NO_PROSE, with_tail=False)
        for mark in article.iter("xref"):
            if mark.get("ref-type") in ("bibr", "fn", "table-fn"):
                mark.clear(keep_tail=True)  # type: ignore[call-arg]
                mark.text = " "  # a citation's number would stick to the word before it
        paragraphs = []
        for element in reversed(list(article.iter(*_PROSE))):  # the inner ones first, so that none is read twice
            tag = next((found for e in (element, *element.iterancestors()) if (found := e.get(_LANG))), None)
            if self._is_wanted(tag, article.get(_LANG)):
                paragraphs.append(xml.inner_text(element))
            element.clear(keep_tail=True)  # type: ignore[call-arg]
            element.text = " "
        return Document("\n".join(reversed(paragraphs)))

    def _records(self, page: bytes) -> Iterator[Document]:
        try:
            for record in json.loads(page)["objects"]:
                article = record["article"]
                original = next((entry.get("_") for entry in article.get("v40", ())), None)
                texts = [
                    (entry.get("l"), entry.get(key))
                    for field, key in (("v12", "_"), ("v83", "a"))
                    for entry in article.get(field, ())
                ]
                texts += (record.get("body") or {}).items()
                wanted = (" ".join(text.split()) for tag, text in texts if text and self._is_wanted(tag, original))
                yield Document("\n".join(wanted), record["code"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise xml.BadPiece("it is not a page of ArticleMeta records") from None

"""PubMed's files: baseline and update XML, efetch XML, and MEDLINE text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.model import MAX_RECORD_BYTES, Document, Source
from srsadapt.languages import language
from srsadapt.tables import text_blocks

_NO_TITLE = "[Not Available]."
_RELEASE_NAME = re.compile(r"pubmed\d\dn\d{4}")
_MEDLINE_FIELD = re.compile(r"(?m)^(PMID|TI|BTI|TT|AB|LA|OAB|OABL) *- (.*(?:\n {6}.*)*)")


class PubMed(Source):
    file_names = r"(?<!README)\.(xml|txt|nbib|medline)(\.(gz|bz2|xz|zst))?$"

    def prepare(self, paths: list[Path]) -> list[Path]:
        """NLM's own names give the order of updates, whatever order they were named in. Other files come after."""
        return sorted(paths, key=lambda path: path.name if _RELEASE_NAME.match(path.name) else "~")

    def split(self, path: Path) -> Iterator[tuple[bytes | str, int]]:
        with files.open_bytes(path) as file:
            start = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"<"):
            return xml.split_records(path, "PubmedArticleSet", "PubmedArticle")
        if not start.startswith(b"PMID-"):
            raise xml.BadPiece("it is neither PubMed XML nor MEDLINE text")
        return _medline_pieces(path)

    def read(self, piece: bytes | str) -> Iterator[Document]:
        return self._medline(piece) if isinstance(piece, str) else self._xml(piece)

    def _is_wanted(self, code: str | None) -> bool:
        return language(self.lang or "en").covers(code or "eng")

    def _xml(self, piece: bytes) -> Iterator[Document]:
        english = self._is_wanted("eng")
        for record in xml.parse(piece, "PubmedArticleSet"):
            if record.tag == "DeleteCitation":
                yield from (Document("", xml.inner_text(pmid).strip(), deletes=True) for pmid in record)
            elif record.tag in ("PubmedArticle", "PubmedBookArticle") and len(record):
                citation = record[0]
                article = next(citation.iterchildren("Article"), citation)  # a book has no such level
                if english:
                    parts = [*article.iterchildren("ArticleTitle")] or article.findall("Book/BookTitle")
                    abstracts = [*article.iterchildren("Abstract")]
                else:
                    in_language = any(self._is_wanted(code.text) for code in article.iterchildren("Language"))
                    parts, abstracts = [*article.iterchildren("VernacularTitle")] * in_language, []
                abstracts += [a for a in citation.iterchildren("OtherAbstract") if self._is_wanted(a.get("Language"))]
                parts += [section for abstract in abstracts for section in abstract.iterchildren("AbstractText")]
                pmid = xml.inner_text(next(citation.iterchildren("PMID"), None)).strip()
                yield Document("\n".join(text for text in map(xml.inner_text, parts) if text != _NO_TITLE), pmid)

    def _medline(self, piece: str) -> Iterator[Document]:
        for record in re.split(r"(?m)^(?=PMID-)", piece):
            fields = defaultdict(list)
            for tag, value in _MEDLINE_FIELD.findall(record):
                fields[tag].append(" ".join(value.split()))
            if self._is_wanted("eng"):
                parts = (fields["TI"] or fields["BTI"]) + fields["AB"]
            else:
                parts = fields["TT"] * any(map(self._is_wanted, fields["LA"]))
            codes = fields["OABL"] + ["eng"] * len(fields["OAB"])
            parts += [
                text.removeprefix("Publisher: ")
                for text, code in zip(fields["OAB"], codes, strict=False)
                if self._is_wanted(code)
            ]
            if fields["PMID"]:
                yield Document("\n".join(parts), fields["PMID"][0])


def _medline_pieces(path: Path) -> Iterator[tuple[str, int]]:
    rest = ""
    for text, size in text_blocks(path):
        whole, start, rest = (rest + text).replace("\r", "").rpartition("\nPMID-")
        rest = start + rest
        if len(rest) > MAX_RECORD_BYTES:
            raise xml.BadPiece(f"a record is over the limit of {MAX_RECORD_BYTES // 10**6} MB")
        yield whole, size
    yield rest, 0

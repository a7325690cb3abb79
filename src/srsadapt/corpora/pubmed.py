"""PubMed's files: baseline and update XML, efetch XML, and MEDLINE text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from srsadapt import files
from srsadapt.corpora import xml
from srsadapt.corpora.source import MAX_RECORD_BYTES, BadPiece, Contact, CorpusSource, Document, SourceOptions
from srsadapt.errors import InputError
from srsadapt.tables import text_blocks

_ENGLISH = "eng"  # also the language of whatever has no tag
_NO_TITLE = "[Not Available]."
_RELEASE_NAME = re.compile(r"pubmed\d\dn\d{4}")
_MEDLINE_FIELD = re.compile(r"(?m)^(PMID|TI|BTI|TT|AB|LA|OAB|OABL) *- (.*(?:\n {6}.*)*)")


class PubMedOptions(SourceOptions, frozen=True, kw_only=True):
    query: Annotated[
        str | None,
        Meta(description="Fetch this search's records, however many, in place of files.", extra={"metavar": "TEXT"}),
    ] = None
    contact: Contact = ""


class PubMed(CorpusSource[PubMedOptions]):
    """Titles and abstracts, from PubMed's XML or MEDLINE files, or from a search."""

    name = "pubmed"
    examples = ("baseline/ updatefiles/ -o pubmed.txt.gz", "--query drug -o drug.txt.gz")
    options_model = PubMedOptions
    file_names = r"(?<!README)\.(xml|txt|nbib|medline)(\.(gz|bz2|xz|zst))?$"
    files_lang = "en"
    harvest_lang = "en"

    def harvest(self, folder: Path) -> list[Path]:
        from srsadapt.corpora.harvests.eutilities import harvest_pubmed

        if not self.options.query:
            raise InputError("Name the files or folders to read, or give --query.")
        return harvest_pubmed(self.options.query, folder, self.options.contact)

    def prepare(self, paths: list[Path]) -> list[Path]:
        """NLM's own names give the order of updates, whatever order they were named in. Other files come after."""
        if self.options.query:
            raise InputError("Give files or --query, not both. To filter files, use --keyword.")
        released = [path for path in paths if _RELEASE_NAME.match(path.name)]
        others = [path for path in paths if not _RELEASE_NAME.match(path.name)]
        return sorted(released, key=lambda path: path.name) + others

    def split(self, path: Path) -> Iterator[tuple[bytes | str, int]]:
        with files.open_bytes(path) as file:
            start = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
        if start.startswith(b"<"):
            return xml.split_records(path, "PubmedArticleSet", "PubmedArticle")
        if not start.startswith(b"PMID-"):
            raise BadPiece("it is neither PubMed XML nor MEDLINE text")
        return _medline_pieces(path)

    def read(self, piece: bytes | str) -> Iterator[Document]:
        return self._read_medline(piece) if isinstance(piece, str) else self._read_xml(piece)

    def _read_xml(self, piece: bytes) -> Iterator[Document]:
        wants_english = self.is_wanted(_ENGLISH)
        for record in xml.parse(piece, "PubmedArticleSet"):
            if record.tag == "DeleteCitation":
                for pmid in record:
                    yield Document("", xml.inner_text(pmid).strip(), deletes=True)
            elif record.tag in ("PubmedArticle", "PubmedBookArticle") and len(record):
                yield self._citation(record[0], wants_english)

    def _citation(self, citation: xml.Element, wants_english: bool) -> Document:
        """Title and abstract are always in English. Those in the article's own language have other elements."""
        article = next(citation.iterchildren("Article"), citation)  # a book has no such level
        titles: list[xml.Element] = []
        abstracts: list[xml.Element] = []
        if wants_english:
            titles = list(article.iterchildren("ArticleTitle")) or article.findall("Book/BookTitle")
            abstracts = list(article.iterchildren("Abstract"))
        elif any(self.is_wanted(code.text or _ENGLISH) for code in article.iterchildren("Language")):
            titles = list(article.iterchildren("VernacularTitle"))
        for abstract in citation.iterchildren("OtherAbstract"):
            if self.is_wanted(abstract.get("Language") or _ENGLISH):
                abstracts.append(abstract)
        sections = [section for abstract in abstracts for section in abstract.iterchildren("AbstractText")]
        paragraphs = [text for text in map(xml.inner_text, titles + sections) if text != _NO_TITLE]
        pmid = xml.inner_text(next(citation.iterchildren("PMID"), None)).strip()
        return Document("\n".join(paragraphs), pmid)

    def _read_medline(self, piece: str) -> Iterator[Document]:
        for record in re.split(r"(?m)^(?=PMID-)", piece):
            fields = defaultdict(list)
            for tag, value in _MEDLINE_FIELD.findall(record):
                fields[tag].append(" ".join(value.split()))
            if not fields["PMID"]:
                continue
            paragraphs = []
            if self.is_wanted(_ENGLISH):
                paragraphs = (fields["TI"] or fields["BTI"]) + fields["AB"]
            elif any(map(self.is_wanted, fields["LA"])):
                paragraphs = fields["TT"]
            for abstract, code in zip_longest(fields["OAB"], fields["OABL"]):
                if abstract and self.is_wanted(code or _ENGLISH):
                    paragraphs.append(abstract.removeprefix("Publisher: "))
            yield Document("\n".join(paragraphs), fields["PMID"][0])


def _medline_pieces(path: Path) -> Iterator[tuple[str, int]]:
    rest = ""
    for text, size in text_blocks(path):
        whole_records, last_start, last_record = (rest + text).replace("\r", "").rpartition("\nPMID-")
        rest = last_start + last_record
        if len(rest) > MAX_RECORD_BYTES:
            raise BadPiece(f"a record is over the limit of {MAX_RECORD_BYTES // 10**6} MB")
        yield whole_records, size
    yield rest, 0

"""A published work, in words and in BibTeX."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import msgspec

from srsadapt.tables.markup import latex_text

ET_AL = "others"  # as the last author, in BibTeX's way
_UNSAFE_IN_ADDRESS = re.compile(r"[\s{}\\]")


class WorkKind(StrEnum):
    ARTICLE = "article"
    IN_PROCEEDINGS = "inproceedings"
    OTHER = "misc"


_VENUE_FIELDS = {WorkKind.ARTICLE: "journal", WorkKind.IN_PROCEEDINGS: "booktitle", WorkKind.OTHER: "howpublished"}


class Reference(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An author is "Family, Given". One with no comma is an organisation, or has one name."""

    key: Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9-]+\Z")]
    title: str
    kind: WorkKind = WorkKind.OTHER
    authors: tuple[str, ...] = ()
    year: str = ""
    venue: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    doi: str = ""
    url: str = ""

    @property
    def in_brief(self) -> str:
        """As a sentence cites it: "Pakhomov et al., 2010"."""
        families = [author.partition(",")[0] for author in self.authors]
        who = f"{families[0]} et al." if len(families) > 2 else " and ".join(families)
        return ", ".join(filter(None, (who or self.title, self.year)))

    @property
    def in_full(self) -> str:
        who = "; ".join("et al." if author == ET_AL else author for author in self.authors)
        when = f"({self.year})" if self.year else ""
        issue = f"{self.volume}({self.number})" if self.number else self.volume
        parts = (f"{who} {when}".strip(), self.title, ", ".join(filter(None, (self.venue, issue, self.pages))))
        sentences = [part.removesuffix(".") + "." for part in parts if part]
        return " ".join([*sentences, self.address]).strip()

    @property
    def address(self) -> str:
        return f"https://doi.org/{self.doi}" if self.doi else self.url

    def bibtex(self) -> str:
        texts = {
            _VENUE_FIELDS[self.kind]: self.venue,
            "year": self.year,
            "volume": self.volume,
            "number": self.number,
            "pages": self.pages,
        }
        fields = {
            "author": " and ".join(map(_bibtex_name, self.authors)),
            "key": "" if self.authors else latex_text(self.title),  # what BibTeX then sorts by
            "title": f"{{{latex_text(self.title)}}}",  # the second pair of braces keeps its capitals
            **{name: latex_text(text) for name, text in texts.items()},
            "doi": _UNSAFE_IN_ADDRESS.sub("", self.doi),
            "url": _UNSAFE_IN_ADDRESS.sub("", self.url),
        }
        lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}\n"


def _bibtex_name(author: str) -> str:
    """Braces keep BibTeX from taking an organisation's name apart."""
    is_person = author.count(",") == 1 and " and " not in author.lower()
    if is_person or author == ET_AL:
        return latex_text(author)
    return f"{{{latex_text(author)}}}"


def as_bibtex(references: Iterable[Reference]) -> str:
    """A .bib file, with each work once."""
    by_key = {reference.key: reference for reference in references}
    return "\n".join(reference.bibtex() for reference in by_key.values())

"""The `[release]` table of `project.toml`: what a release says of itself."""

import datetime
import re
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta

from srsadapt.errors import InputError
from srsadapt.settings import checked
from srsadapt.text import clean

_DOI = re.compile(r"(?i)(?:doi: ?|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}(?:\.\d+)?/[\w:/.()\[\];-]+)", re.ASCII)
_ORCID = re.compile(r"(?:(?:https?://)?orcid\.org/)?(\d{4}-\d{4}-\d{4}-\d{3}[\dX])", re.ASCII)


class Author(msgspec.Struct, frozen=True, kw_only=True):
    name: Annotated[
        str, Meta(min_length=1, description='"Family, Given". A name with no comma is taken whole, as a team\'s is.')
    ]
    affiliation: Annotated[str, Meta(description="Where they work.")] = ""
    orcid: Annotated[str, Meta(description="Their ORCID iD, such as 0000-0002-1825-0097.")] = ""


class Publication(msgspec.Struct, frozen=True, kw_only=True):
    title: Annotated[str, Meta(description="By default, Medical word pairs in the language.")] = ""
    authors: Annotated[tuple[Author, ...], Meta(description="Names, or tables with a name, in order.")] = ()
    date: Annotated[str, Meta(description="The day of publication, such as 2027-03-01.")] = ""
    doi: Annotated[str, Meta(description="Such as 10.5281/zenodo.1234567. Zenodo reserves one in advance.")] = ""
    licence: Annotated[str, Meta(description="By default, the freest that the sources allow.")] = ""


def read_publication(table: object) -> Publication:
    """Takes the forms that people write: a bare name for an author, a date with no quotes, a DOI as an address."""
    if not isinstance(table, Mapping):
        raise InputError(f"[release] must be a table, not {table!r}.")
    fields = dict(table)
    if isinstance(fields.get("date"), datetime.date):
        fields["date"] = fields["date"].isoformat()
    authors = fields.get("authors", [])
    if not isinstance(authors, list):
        authors = [authors]
    fields["authors"] = [{"name": author} if isinstance(author, str) else author for author in authors]
    given = checked(Publication, fields, "[release]")
    return Publication(
        title=clean(given.title),
        authors=tuple(map(_author, given.authors)),
        date=_day(given.date),
        doi=_identifier(_DOI, given.doi, "a DOI, such as 10.5281/zenodo.1234567"),
        licence=clean(given.licence),
    )


def _author(given: Author) -> Author:
    if not all(part.strip() for part in given.name.split(",")):
        raise InputError(f'[release]: "{given.name}" is no name. Write an author as "Family, Given".')
    orcid = _identifier(_ORCID, given.orcid, "an ORCID iD, such as 0000-0002-1825-0097")
    return Author(name=clean(given.name), affiliation=clean(given.affiliation), orcid=orcid)


def _day(text: str) -> str:
    if not text:
        return ""
    try:
        return datetime.date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise InputError(f'[release]: write the date as year-month-day, such as 2027-03-01, not "{text}".') from None


def _identifier(pattern: re.Pattern[str], text: str, what: str) -> str:
    if not text:
        return ""
    found = pattern.fullmatch(text.strip())
    if not found:
        raise InputError(f'[release]: "{text}" is not {what}.')
    return found[1]

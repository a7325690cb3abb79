"""The articles of SciELO's health journals, through its ArticleMeta service."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from srsadapt import progress
from srsadapt.corpora.harvests.store import Parameters, ReplyStore, address_of, contact_of
from srsadapt.errors import InputError
from srsadapt.progress import log

CALLS_PER_SECOND = 4  # the service states no limit
_SUBJECT_AREAS = "v441"
_HEALTH = "health sciences"


def harvest_scielo(collections: Sequence[str], folder: Path, contact: str) -> list[Path]:
    """Fetch the records of the collections' health journals into `folder`, and give their files."""
    service = _ArticleMeta(folder, contact_of(contact))
    journals = [(collection, issn) for collection in collections for issn in service.health_journals(collection)]
    if not journals:
        raise InputError(
            f"SciELO has no health journal in {', '.join(collections)}. Give collections such as esp or scl."
        )
    paths = []
    for collection, issn in progress.track(journals, "Fetching journals", len(journals)):
        paths += service.articles(collection, issn)
    return paths


class _ArticleMeta:
    def __init__(self, folder: Path, contact: str) -> None:
        self._url = address_of("SCIELO", "http://articlemeta.scielo.org/api/v1")
        self._replies = ReplyStore("SciELO", folder, CALLS_PER_SECOND, contact)

    def health_journals(self, collection: str) -> Iterator[str]:
        """Their ISSNs."""
        pages = self._pages("journal/identifiers", {"collection": collection, "limit": 1000})
        issns = list(dict.fromkeys(code for codes, _ in pages for code in codes))
        if not issns:
            log.warning('SciELO has no journal in a collection "%s".', collection)
        for issn in progress.track(issns, f"Choosing the journals of {collection}", len(issns)):
            journal = {"collection": collection, "issn": issn}
            is_health, _ = self._replies.json(f"{self._url}/journal/", journal, _is_health_journal)
            if is_health:
                yield issn

    def articles(self, collection: str, issn: str) -> list[Path]:
        """The files that hold a journal's records."""
        pages = self._pages("articles", {"collection": collection, "issn": issn, "body": "true", "limit": 100})
        return [path for _, path in pages]

    def _pages(self, method: str, parameters: Parameters) -> Iterator[tuple[list[str], Path]]:
        offset = 0
        while True:
            page = parameters | {"offset": offset}
            (codes, total), path = self._replies.json(f"{self._url}/{method}/", page, _codes_and_total)
            yield codes, path
            offset += len(codes)  # the service may lower the limit without saying so
            if not codes or offset >= total:
                return


def _codes_and_total(reply: Any) -> tuple[list[str], int]:
    codes = [entry["code"] for entry in reply["objects"]]
    return [code[0] if isinstance(code, list) else code for code in codes], int(reply["meta"]["total"])


def _is_health_journal(reply: Any) -> bool:
    areas = [area for journal in reply or () for area in journal.get(_SUBJECT_AREAS, ())]
    return any(area.get("_", "").lower() == _HEALTH for area in areas)

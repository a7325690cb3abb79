"""The articles of SciELO's health journals, through its ArticleMeta service."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from srsadapt import progress
from srsadapt.corpora.harvests.store import Harvest, address_of
from srsadapt.errors import InputError
from srsadapt.progress import log

CALLS_PER_SECOND = 4  # the service states no limit
# "spa" is no language here: it is the Public Health collection. Spain is "esp".
COLLECTIONS = {"es": "arg bol chl col cri cub dom ecu esp mex per pry ury ven".split(), "pt": ["scl", "prt"]}
_SUBJECT = "health sciences"


def harvest_scielo(collections: Sequence[str], folder: Path, contact: str) -> list[Path]:
    url, harvest = (
        address_of("SCIELO", "http://articlemeta.scielo.org/api/v1"),
        Harvest("SciELO", folder, CALLS_PER_SECOND, contact),
    )

    def pages(path: str, **parameters: Any) -> Iterator[tuple[list[Any], Path]]:
        offset = 0
        while True:
            (codes, total), file = harvest.json(f"{url}/{path}/", parameters | {"offset": offset}, _page)
            yield codes, file
            offset += len(codes)  # the service may lower the limit without saying so
            if not codes or offset >= total:
                return

    journals = []
    for collection in collections:
        issns = [code for codes, _ in pages("journal/identifiers", collection=collection, limit=1000) for code in codes]
        if not issns:
            log.warning('SciELO has no journal in a collection "%s".', collection)
        for issn in progress.track(dict.fromkeys(issns), f"Choosing the journals of {collection}", len(issns)):
            if harvest.json(f"{url}/journal/", {"collection": collection, "issn": issn}, _is_health)[0]:
                journals.append((collection, issn))
    if not journals:
        raise InputError(
            f"SciELO has no health journal in {', '.join(collections)}. Give collections such as esp or scl."
        )
    return [
        file
        for collection, issn in progress.track(journals, "Fetching journals", len(journals))
        for _, file in pages("articles", collection=collection, issn=issn, body="true", limit=100)
    ]


def _page(reply: Any) -> tuple[list[str], int]:
    codes = [entry["code"] for entry in reply["objects"]]
    return [code[0] if isinstance(code, list) else code for code in codes], int(reply["meta"]["total"])


def _is_health(journals: Any) -> bool:
    return any(area.get("_", "").lower() == _SUBJECT for journal in journals or () for area in journal.get("v441", ()))

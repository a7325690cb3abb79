"""A PubMed query's records, through NCBI's E-utilities."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from srsadapt import net, progress
from srsadapt.corpora.harvests.store import Harvest, address_of
from srsadapt.errors import InputError, SourceError
from srsadapt.parallel import ask_each, batches
from srsadapt.progress import log

CAP = 9_999  # the most that one search gives, with or without the history server
CALLS_PER_SECOND, CALLS_PER_SECOND_WITH_KEY = 2.8, 9  # NCBI allows 3 and 10
_HIGHEST_PMID = 1 << 27
_RECORDS_PER_CALL = 500


def harvest_pubmed(query: str, folder: Path, contact: str) -> list[Path]:
    url, key = (
        address_of("EUTILS", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"),
        net.key_from_environment("NCBI_API_KEY", required=False),
    )
    harvest = Harvest("PubMed", folder, CALLS_PER_SECOND_WITH_KEY if key else CALLS_PER_SECOND, contact)
    identity = {name: value for name, value in (("tool", "srsadapt"), ("email", contact), ("api_key", key)) if value}

    def search(term: str) -> tuple[int, list[int]]:
        parameters = {"db": "pubmed", "term": term, "retmax": CAP, "retmode": "json"}
        found: tuple[int, list[int]] = harvest.json(f"{url}/esearch.fcgi", parameters, _hits, identity)[0]
        return found

    def between(low: int, high: int) -> Iterator[int]:
        """Halve the range of PMIDs until it is under the cap. Dates would not do: one day can be over it."""
        count, ids = search(f"({query}) AND {low}:{high}[UID]")
        if count > CAP and high - low < CAP:
            raise SourceError("PubMed did not keep to the range of PMIDs. Check the query's brackets and quotes.")
        middle = (low + high) // 2
        yield from ids if count <= CAP else chain(between(low, middle), between(middle + 1, high))

    def fetch(ids: list[int]) -> Path:
        parameters = {"db": "pubmed", "id": ",".join(map(str, ids)), "retmode": "xml"}
        return harvest.fetch(f"{url}/efetch.fcgi", parameters, _check_records, "xml", identity)

    total, ids = search(query)
    if not total:
        raise InputError(f'PubMed has no record for "{query}". Try the query on its web page.')
    ids = sorted(set(ids if total <= CAP else progress.track(between(1, _HIGHEST_PMID), "Listing records", total)))
    if len(ids) != total:
        log.warning("PubMed counted %d records and listed %d: it may have been updated meanwhile.", total, len(ids))
    groups = list(batches(ids, _RECORDS_PER_CALL))
    fetched = progress.track(ask_each(fetch, groups, workers=3), "Fetching records", len(groups))
    return [path for _, path in sorted(fetched)]


def _hits(reply: Any) -> tuple[int, list[int]]:
    if "error" in reply or "ERROR" in reply["esearchresult"]:
        raise SourceError("it refused the search; check the query, or wait if the rate is used up")
    count, ids = int(reply["esearchresult"]["count"]), list(map(int, reply["esearchresult"]["idlist"]))
    if len(ids) < min(count, CAP):
        raise SourceError("it listed fewer records than it counted")
    return count, ids


def _check_records(data: bytes) -> None:
    if not data.rstrip().endswith((b"</PubmedArticleSet>", b"<PubmedArticleSet/>")):
        raise SourceError("it sent an error, or a reply that is cut short, in place of records")

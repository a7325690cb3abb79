"""A PubMed query's records, through NCBI's E-utilities."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from srsadapt import net, progress
from srsadapt.corpora.harvests.store import ReplyStore, address_of, contact_of
from srsadapt.errors import InputError, SourceError
from srsadapt.parallel import ask_each, batches
from srsadapt.progress import log

CAP = 9_999  # the most that one search gives, with or without the history server
CALLS_PER_SECOND = 2.8  # NCBI allows 3
CALLS_PER_SECOND_WITH_KEY = 9  # and 10
_HIGHEST_PMID = 1 << 27
_RECORDS_PER_CALL = 500


def harvest_pubmed(query: str, folder: Path, contact: str) -> list[Path]:
    """Fetch every record that a search finds into `folder`, and give their files."""
    service = _EUtilities(folder, contact_of(contact))
    total, pmids = service.search(query)
    if not total:
        raise InputError(f'PubMed has no record for "{query}". Try the query on its web page.')
    if total > CAP:
        pmids = list(progress.track(service.pmids_between(query, 1, _HIGHEST_PMID), "Listing records", total))
    pmids = sorted(set(pmids))
    if len(pmids) != total:
        log.warning("PubMed counted %d records and listed %d: it may have been updated meanwhile.", total, len(pmids))
    groups = list(batches(pmids, _RECORDS_PER_CALL))
    fetched = progress.track(ask_each(service.fetch, groups, workers=3), "Fetching records", len(groups))
    return [path for _, path in sorted(fetched)]


class _EUtilities:
    def __init__(self, folder: Path, contact: str) -> None:
        key = net.key_from_environment("NCBI_API_KEY", required=False)
        self._url = address_of("EUTILS", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
        self._replies = ReplyStore("PubMed", folder, CALLS_PER_SECOND_WITH_KEY if key else CALLS_PER_SECOND, contact)
        identity = {"tool": "srsadapt", "email": contact, "api_key": key}
        self._identity = {name: value for name, value in identity.items() if value}

    def search(self, query: str) -> tuple[int, list[int]]:
        """How many records match, and the PMIDs of up to `CAP` of them."""
        parameters = {"db": "pubmed", "term": query, "retmax": CAP, "retmode": "json"}
        hits, _ = self._replies.json(f"{self._url}/esearch.fcgi", parameters, _hits, self._identity)
        return hits

    def pmids_between(self, query: str, low: int, high: int) -> Iterator[int]:
        """Halve the range of PMIDs until it is under the cap. Dates would not do: one day can be over it."""
        count, pmids = self.search(f"({query}) AND {low}:{high}[UID]")
        if count <= CAP:
            yield from pmids
            return
        if high - low < CAP:
            raise SourceError("PubMed did not keep to the range of PMIDs. Check the query's brackets and quotes.")
        middle = (low + high) // 2
        yield from self.pmids_between(query, low, middle)
        yield from self.pmids_between(query, middle + 1, high)

    def fetch(self, pmids: list[int]) -> Path:
        """The file that holds these records."""
        parameters = {"db": "pubmed", "id": ",".join(map(str, pmids)), "retmode": "xml"}
        return self._replies.fetch(f"{self._url}/efetch.fcgi", parameters, _check_records, "xml", self._identity)


def _hits(reply: Any) -> tuple[int, list[int]]:
    if "error" in reply or "ERROR" in reply["esearchresult"]:
        raise SourceError("it refused the search; check the query, or wait if the rate is used up")
    count = int(reply["esearchresult"]["count"])
    pmids = [int(pmid) for pmid in reply["esearchresult"]["idlist"]]
    if len(pmids) < min(count, CAP):
        raise SourceError("it listed fewer records than it counted")
    return count, pmids


def _check_records(data: bytes) -> None:
    if not data.rstrip().endswith((b"</PubmedArticleSet>", b"<PubmedArticleSet/>")):
        raise SourceError("it sent an error, or a reply that is cut short, in place of records")

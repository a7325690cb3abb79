"""The articles of a tree of Wikipedia categories, through the MediaWiki API."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from srsadapt import progress
from srsadapt.corpora.harvests.store import Parameters, ReplyStore, address_of, contact_of
from srsadapt.errors import InputError, SourceError
from srsadapt.parallel import batches
from srsadapt.progress import log

CALLS_PER_SECOND = 3  # Wikimedia allows a client that gives a contact 200 a minute
HEALTH_CATEGORIES = ("Pharmacology", "Pharmacy", "Medicine", "Biology")
_PAGES_PER_CALL = 50
_ARTICLE_NAMESPACE, _CATEGORY_NAMESPACE = 0, 14
_IN_EVERY_CALL = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}


def harvest_wikipedia(wiki: str, categories: Sequence[str], depth: int, folder: Path, contact: str) -> list[Path]:
    """Fetch the articles under some categories into `folder`, and give their files.

    Args:
        wiki: The Wikipedia's subdomain, such as `es`.
        categories: Titles on that wiki. With none, the health ones are found from the English.
        depth: How many levels of subcategories to follow.
        folder: Where replies are kept.
        contact: Who runs the crawl.
    """
    contact = contact_of(contact)
    if not contact:
        raise InputError(
            "Wikimedia asks who runs a crawl. Give your e-mail address with --contact or SRSADAPT_CONTACT."
        )
    service = _MediaWiki(wiki, folder, contact)
    roots = [name if ":" in name else f"Category:{name}" for name in categories or HEALTH_CATEGORIES]
    if not categories and wiki != "en":
        roots = service.counterparts_of_english(roots)
        log.info("Categories: %s.", ", ".join(roots) or "none of the default ones exists in this language")
    page_ids = _articles_under(service, roots, depth)
    if not page_ids:
        raise InputError("The categories hold no article. Name others with --category, as that Wikipedia spells them.")
    groups = list(batches(sorted(page_ids), _PAGES_PER_CALL))
    paths = []
    for group in progress.track(groups, "Fetching articles", len(groups)):
        paths += service.articles(group)
    return paths


class _MediaWiki:
    def __init__(self, wiki: str, folder: Path, contact: str) -> None:
        self._wiki = wiki
        self._url = address_of("WIKIPEDIA", "https://{lang}.wikipedia.org/w/api.php")
        self._replies = ReplyStore("Wikipedia", folder, CALLS_PER_SECOND, contact)

    def counterparts_of_english(self, titles: list[str]) -> list[str]:
        """This wiki's titles for some pages of the English one."""
        asked = {
            "prop": "langlinks",
            "lllang": self._wiki,
            "lllimit": "max",
            "redirects": 1,
            "titles": "|".join(titles),
        }
        pages = [page for result, _ in self._query("en", asked) for page in result["pages"]]
        return [link["title"] for page in pages for link in page.get("langlinks", ())]

    def members(self, category: str) -> list[dict[str, Any]]:
        """A category's articles and subcategories."""
        asked = {"list": "categorymembers", "cmtitle": category, "cmtype": "page|subcat", "cmlimit": 500}
        return [member for result, _ in self._query(self._wiki, asked) for member in result["categorymembers"]]

    def articles(self, page_ids: list[int]) -> list[Path]:
        """The files that hold these pages' text."""
        ids = "|".join(map(str, page_ids))
        asked = {"prop": "revisions|info", "rvprop": "content", "rvslots": "main", "pageids": ids}
        return [path for _, path in self._query(self._wiki, asked)]

    def _query(self, wiki: str, asked: Parameters) -> Iterator[tuple[dict[str, Any], Path]]:
        """Each page of results, with its file. A page may be empty although more follow."""
        url = self._url.replace("{lang}", wiki)
        position: Parameters | None = {}
        while position is not None:
            (result, following), path = self._replies.json(url, asked | _IN_EVERY_CALL | position, _result)
            if following == position:
                raise SourceError("Wikipedia keeps giving the same page of results. Try again later.")
            position = following
            yield result, path


def _articles_under(service: _MediaWiki, roots: list[str], depth: int) -> set[int]:
    """Their page ids. Categories form cycles, so none is visited twice."""
    page_ids: set[int] = set()
    visited, level = set(roots), roots
    for steps in range(depth + 1):
        below = []
        for category in progress.track(level, f"Listing the categories at depth {steps}", len(level)):
            members = service.members(category)
            if not members and steps == 0:
                log.warning("%s is empty or does not exist on this Wikipedia.", category)
            page_ids.update(member["pageid"] for member in members if member["ns"] == _ARTICLE_NAMESPACE)
            below += [member["title"] for member in members if member["ns"] == _CATEGORY_NAMESPACE]
        level = [category for category in dict.fromkeys(below) if category not in visited]
        visited.update(level)
    return page_ids


def _result(reply: Any) -> tuple[dict[str, Any], Parameters | None]:
    """What was asked for, and where the next page starts if there is one."""
    if "error" in reply:
        raise SourceError(f"it answered with the error {str(reply['error'].get('code'))[:40]!r}")
    return reply["query"], reply.get("continue")

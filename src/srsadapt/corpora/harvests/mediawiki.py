"""The articles of a tree of Wikipedia categories, through the MediaWiki API."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from srsadapt import progress
from srsadapt.corpora.harvests.store import Harvest, address_of
from srsadapt.errors import InputError, SourceError
from srsadapt.parallel import batches
from srsadapt.progress import log

CALLS_PER_SECOND = 3  # Wikimedia allows a client that gives a contact 200 a minute
HEALTH_CATEGORIES = ("Pharmacology", "Pharmacy", "Medicine", "Biology")
_PAGES_PER_CALL = 50
_ARTICLE, _CATEGORY = 0, 14


def harvest_wikipedia(lang: str, categories: Sequence[str], depth: int, folder: Path, contact: str) -> list[Path]:
    """`categories` are titles on the language's own wiki. With none, the health ones are found from the English."""
    if not contact:
        raise InputError(
            "Wikimedia asks who runs a crawl. Give your e-mail address with --contact or SRSADAPT_CONTACT."
        )
    url, harvest = (
        address_of("WIKIPEDIA", "https://{lang}.wikipedia.org/w/api.php"),
        Harvest("Wikipedia", folder, CALLS_PER_SECOND, contact),
    )

    def ask(wiki: str, **parameters: Any) -> Iterator[tuple[dict[str, Any], Path]]:
        parameters |= {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        onward: dict[str, Any] | None = {}
        while onward is not None:  # a page of results may be empty although more follow
            (result, following), file = harvest.json(url.replace("{lang}", wiki), parameters | onward, _result)
            if following == onward:
                raise SourceError("Wikipedia keeps giving the same page of results. Try again later.")
            onward = following
            yield result, file

    level = [name if ":" in name else f"Category:{name}" for name in categories or HEALTH_CATEGORIES]
    if not categories and lang != "en":
        replies = ask("en", prop="langlinks", lllang=lang, lllimit="max", redirects=1, titles="|".join(level))
        level = [link["title"] for found, _ in replies for page in found["pages"] for link in page.get("langlinks", ())]
        log.info("Categories: %s.", ", ".join(level) or "none of the default ones exists in this language")
    visited = set(level)
    articles: set[int] = set()
    for steps in range(depth + 1):
        below = []
        for category in progress.track(level, f"Listing the categories at depth {steps}", len(level)):
            replies = ask(lang, list="categorymembers", cmtitle=category, cmtype="page|subcat", cmlimit=500)
            members = [member for found, _ in replies for member in found["categorymembers"]]
            if not (members or steps):
                log.warning("%s is empty or does not exist on this Wikipedia.", category)
            articles.update(member["pageid"] for member in members if member["ns"] == _ARTICLE)
            below += [member["title"] for member in members if member["ns"] == _CATEGORY]
        level = [category for category in dict.fromkeys(below) if category not in visited]
        visited.update(level)
    if not articles:
        raise InputError("The categories hold no article. Name others with --category, as that Wikipedia spells them.")
    groups = list(batches(sorted(articles), _PAGES_PER_CALL))
    return [
        file
        for group in progress.track(groups, "Fetching articles", len(groups))
        for _, file in ask(
            lang, prop="revisions|info", rvprop="content", rvslots="main", pageids="|".join(map(str, group))
        )
    ]


def _result(reply: Any) -> tuple[dict[str, Any], dict[str, Any] | None]:
    if "error" in reply:
        raise SourceError(f"it answered with the error {str(reply['error'].get('code'))[:40]!r}")
    return reply["query"], reply.get("continue")

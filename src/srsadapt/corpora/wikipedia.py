"""Wikipedia's XML dumps, and the pages of articles that its API gives."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from srsadapt import files, progress
from srsadapt.corpora import wikitext, xml
from srsadapt.corpora.source import BadPiece, Contact, CorpusSource, Document, SourceOptions
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.progress import log

_ARTICLE_NAMESPACE, _CATEGORY_NAMESPACE = "0", "14"
# A dump's header and its category pages add their language's prefix to these.
_CATEGORY_PREFIXES = frozenset(("category", "categoría", "categoria", "catégorie", "kategorie"))
_DECLARED_PREFIX = re.compile(rb'<namespace key="14"[^>]*>([^<]+)<')
_SUBDOMAINS = {"nb": "no", "fil": "tl"}  # where a Wikipedia is not named by its language's code


class WikipediaOptions(SourceOptions, frozen=True, kw_only=True):
    categories: Annotated[
        tuple[str, ...],
        Meta(
            description="Keep the articles under this category. By default, a whole dump; in a crawl, Pharmacology, "
            "Pharmacy, Medicine and Biology.",
            extra={"flag": "--category", "metavar": "TITLE"},
        ),
    ] = ()
    depth: Annotated[int, Meta(ge=0, le=100, description="How many levels of subcategories.")] = 2
    contact: Contact = ""


class _CategoryPage(NamedTuple):
    name: str  # as `wikitext.title_key` gives it
    links: list[tuple[str, str]]  # the prefix and the name of each


class Wikipedia(CorpusSource[WikipediaOptions]):
    """Articles under some categories, from a dump or from a crawl."""

    name = "wikipedia"
    examples = ("eswiki.xml.bz2 --category Medicina -o wiki.txt.gz", "--lang es --contact EMAIL -o wiki.txt.gz")
    options_model = WikipediaOptions
    file_names = r"\.xml[-\w]*(\.(gz|bz2|xz|zst))?$"
    harvest_lang = "en"

    def __init__(self, options: WikipediaOptions, lang: str | None = None) -> None:
        super().__init__(options, lang)
        self._prefixes = set(_CATEGORY_PREFIXES)
        self._tree: set[str] = set()  # the categories to keep; empty for all, as in a crawl, which fetches no others

    def harvest(self, folder: Path) -> list[Path]:
        from srsadapt.corpora.harvests.mediawiki import harvest_wikipedia

        code, options = language(self.lang or "en").code, self.options
        return harvest_wikipedia(
            _SUBDOMAINS.get(code, code), options.categories, options.depth, folder, options.contact
        )

    def prepare(self, paths: list[Path]) -> list[Path]:
        """A dump lists no members, so the tree takes a pass of its own over the category pages."""
        if self.options.categories:
            self._tree = self._category_tree([page for path in paths for page in self._category_pages(path)])
        return paths

    def _category_pages(self, path: Path) -> Iterator[_CategoryPage]:
        """It also learns how the dump's language says "Category"."""
        task = progress.task(f"Reading the categories of {path.name}", path.stat().st_size)
        # A broken file is reported by the main pass, which meets the same fault.
        with suppress(InputError), task as advance:
            for piece, size in self.split(path):
                for prefix in _DECLARED_PREFIX.findall(piece):
                    self._prefixes.add(prefix.decode(errors="replace").casefold())
                if f"<ns>{_CATEGORY_NAMESPACE}</ns>".encode() in piece:
                    for title, text in _dump_pages(piece, _CATEGORY_NAMESPACE):
                        prefix, _, name = title.partition(":")
                        self._prefixes.add(prefix.casefold())
                        yield _CategoryPage(wikitext.title_key(name), wikitext.prefixed_links(text))
                advance(size)

    def _category_tree(self, pages: list[_CategoryPage]) -> set[str]:
        children = defaultdict(set)
        for page in pages:
            for prefix, parent in page.links:
                if prefix in self._prefixes:
                    children[parent].add(page.name)
        known = children.keys() | {page.name for page in pages}
        for title in self.options.categories:
            if pages and self._name_of(title) not in known:
                log.warning('The dump has no page for the category "%s". Check its spelling.', title)
        level = {self._name_of(title) for title in self.options.categories}
        tree = set(level)
        for _ in range(self.options.depth):
            level = {child for parent in level for child in children.get(parent, ())} - tree
            tree |= level
        return tree

    def _name_of(self, category: str) -> str:
        prefix, _, rest = category.partition(":")
        return wikitext.title_key(rest if prefix.casefold() in self._prefixes else category)

    def split(self, path: Path) -> Iterator[tuple[bytes, int]]:
        if path.name.endswith(".json.gz"):
            with files.open_bytes(path) as file:
                return iter([(file.read(), path.stat().st_size)])
        return xml.split_records(path, "mediawiki", "page")

    def read(self, piece: bytes) -> Iterator[Document]:
        pages = _api_pages(piece) if piece.startswith(b"{") else _dump_pages(piece, _ARTICLE_NAMESPACE)
        for title, text in pages:
            if self._is_in_tree(text):
                yield Document(wikitext.prose(text, self._prefixes), title)
            else:
                yield Document("", title, out_of_scope=True)

    def _is_in_tree(self, text: str) -> bool:
        if not self._tree:
            return True
        return any(prefix in self._prefixes and name in self._tree for prefix, name in wikitext.prefixed_links(text))


def _dump_pages(piece: bytes, namespace: str) -> Iterator[tuple[str, str]]:
    """The title and the latest text of each page that is no redirect."""
    for page in xml.parse(piece, "mediawiki").iterchildren("{*}page"):
        if page.findtext("{*}ns") == namespace and page.find("{*}redirect") is None:
            revisions = page.findall("{*}revision/{*}text")
            text = revisions[-1].text if revisions else None
            yield page.findtext("{*}title") or "", text or ""


def _api_pages(piece: bytes) -> Iterator[tuple[str, str]]:
    try:
        for page in json.loads(piece)["query"]["pages"]:
            if page.get("redirect"):
                continue
            for revision in page.get("revisions", ()):
                yield page["title"], revision["slots"]["main"].get("content", "")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadPiece("it is not a reply of the MediaWiki API") from None

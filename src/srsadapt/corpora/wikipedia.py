"""Wikipedia's XML dumps, and the pages of articles that its API gives."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from srsadapt import files, progress
from srsadapt.corpora import wikitext, xml
from srsadapt.corpora.model import Document, Source
from srsadapt.errors import InputError
from srsadapt.progress import log

_ARTICLE, _CATEGORY = "0", "14"
# A dump's own category pages add their language's prefix to these.
_CATEGORY_PREFIXES = frozenset(("category", "categoría", "categoria", "catégorie", "kategorie"))


@dataclass
class Wikipedia(Source):
    categories: Sequence[str] = ()  # the roots of the tree to keep; none for the whole dump
    depth: int = 0
    file_names = r"\.xml[-\w]*(\.(gz|bz2|xz|zst))?$"
    _tree: frozenset[str] = frozenset()
    _prefixes: frozenset[str] = _CATEGORY_PREFIXES

    def prepare(self, paths: list[Path]) -> list[Path]:
        """A dump lists no members, so the tree takes a pass of its own over the category pages."""
        if not self.categories:
            return paths
        links = [found for path in paths for found in self._category_pages(path)]
        self._prefixes = _CATEGORY_PREFIXES.union(prefix for prefix, _, _ in links)
        children = defaultdict(set)
        for _, child, parents in links:
            for prefix, parent in parents:
                if prefix in self._prefixes:
                    children[parent].add(child)
        level = tree = {self._without_prefix(name) for name in self.categories}
        known = children.keys() | {name for _, name, _ in links}
        for name in self.categories:
            if links and self._without_prefix(name) not in known:
                log.warning('The dump has no page for the category "%s". Check its spelling.', name)
        for _ in range(self.depth):
            level = {child for parent in level for child in children.get(parent, ())} - tree
            tree = tree | level
        self._tree = frozenset(tree)
        return paths

    def _without_prefix(self, name: str) -> str:
        prefix, _, rest = name.partition(":")
        return wikitext.title_key(rest if prefix.casefold() in self._prefixes else name)

    def _category_pages(self, path: Path) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
        # A broken file is reported by the main pass, which meets the same fault.
        with (
            suppress(InputError),
            progress.task(f"Reading the categories of {path.name}", path.stat().st_size) as advance,
        ):
            for piece, size in self.split(path):
                for title, text in _pages(piece, _CATEGORY) if b"<ns>14</ns>" in piece else ():
                    prefix, _, name = title.partition(":")
                    yield prefix.casefold(), wikitext.title_key(name), wikitext.prefixed_links(text)
                advance(size)

    def split(self, path: Path) -> Iterator[tuple[bytes, int]]:
        if path.name.endswith(".json.gz"):
            with files.open_bytes(path) as file:
                return iter([(file.read(), path.stat().st_size)])
        return xml.split_records(path, "mediawiki", "page")

    def read(self, piece: bytes) -> Iterator[Document]:
        for title, text in _api_pages(piece) if piece.startswith(b"{") else _pages(piece, _ARTICLE):
            in_tree = self._is_in_tree(text)
            yield Document(wikitext.prose(text, self._prefixes) if in_tree else "", title, out_of_scope=not in_tree)

    def _is_in_tree(self, text: str) -> bool:
        links = wikitext.prefixed_links(text) if self._tree else ()
        return not self._tree or any(prefix in self._prefixes and name in self._tree for prefix, name in links)


def _pages(piece: bytes, namespace: str) -> Iterator[tuple[str, str]]:
    """Title and text of the pages that are no redirects."""
    for page in xml.parse(piece, "mediawiki").iterchildren("{*}page"):
        if page.findtext("{*}ns") == namespace and page.find("{*}redirect") is None:
            title, revisions = page.findtext("{*}title") or "", page.findall("{*}revision/{*}text")
            yield title, "".join(revision.text or "" for revision in revisions[-1:])


def _api_pages(piece: bytes) -> Iterator[tuple[str, str]]:
    try:
        for page in json.loads(piece)["query"]["pages"]:
            for revision in () if page.get("redirect") else page.get("revisions", ()):
                yield page["title"], revision["slots"]["main"].get("content", "")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise xml.BadPiece("it is not a reply of the MediaWiki API") from None

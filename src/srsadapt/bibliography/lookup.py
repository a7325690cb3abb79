"""The references of the catalog's entries, and of the services and methods that srsadapt uses."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import resources

import msgspec

from srsadapt import catalog
from srsadapt.bibliography.reference import Reference, as_bibtex
from srsadapt.settings import check_names


@cache
def _works() -> dict[Reference, list[str]]:
    """Each work, with the patterns of the names that it describes."""
    tables = tomllib.loads(resources.files(__package__).joinpath("references.toml").read_text("utf-8"))
    return {msgspec.convert({"key": key, **table}, Reference): table["describes"] for key, table in tables.items()}


def references_for(name: str) -> tuple[Reference, ...]:
    """What to cite for a catalog entry, a service or a method. A translation is cited with its original."""
    entry = catalog.entries().get(name)
    originals = references_for(entry.adapted_from) if entry and entry.adapted_from else ()
    own = [work for work, patterns in _works().items() if any(fnmatchcase(name, pattern) for pattern in patterns)]
    return tuple(dict.fromkeys([*own, *originals]))


def cite(names: str | Sequence[str]) -> str:
    """Give the BibTeX of pair sets, terminologies, dictionaries and annotated corpora.

    Args:
        names: Names in the catalog, or umls, wikidata or apertium.

    Returns:
        The text of a .bib file, with each work once.

    Example:
        >>> cite("minimayosrs").splitlines()[0]
        '@article{pedersen2007measures,'
    """
    wanted = [name.lower() for name in ([names] if isinstance(names, str) else names)]
    citable = [name for name in (*catalog.entries(), "umls", "wikidata", "apertium") if references_for(name)]
    check_names(wanted, citable, "The bibliography")
    return as_bibtex(reference for name in wanted for reference in references_for(name))

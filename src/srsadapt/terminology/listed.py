"""A concept with all that its terminology says of it, as `link` and `retrofit` need it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from srsadapt.languages import Language
from srsadapt.term_types import TermType

ENGLISH = "en"
UNTAGGED = "und"  # BCP 47's tag for a language that is not known


@dataclass(slots=True)
class ListedConcept:
    """One concept of a terminology.

    Attributes:
        id: Its id in the terminology, such as `HP:0001250`.
        names: Its names by language tag, the preferred one first. The tag `und` is for names of no stated language.
        source: The terminology and its release.
        other_ids: Its former ids, and its ids in other terminologies.
        parents: The ids of the concepts just above it.
        definition: Its definition, if it has one.
        brands: The trade names that it is sold under.
        kind: Whether it is a drug, a disease or a symptom, if that is known.

    Example:
        >>> ListedConcept("R51", {"en": ["Headache"], "es": ["Cefalea"]}).all_names()
        ['Headache', 'Cefalea']
    """

    id: str
    names: dict[str, list[str]]
    source: str = ""
    other_ids: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    definition: str = ""
    brands: list[str] = field(default_factory=list)
    kind: TermType = TermType.UNKNOWN

    def all_names(self) -> list[str]:
        """Its names in every language and its brands, each once."""
        names = [name for names in self.names.values() for name in names]
        return list(dict.fromkeys([*names, *self.brands]))


@runtime_checkable
class Listable(Protocol):
    """A terminology that can give all of its concepts."""

    def list_concepts(self, langs: Sequence[Language]) -> Iterable[ListedConcept]:
        """Every concept, with its names in English and in `langs`."""

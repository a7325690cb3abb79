"""What every terminology gives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from srsadapt.text import match_key


class Query(NamedTuple):
    cui: str  # may be empty
    text: str


class Name(NamedTuple):
    text: str
    doubt: str = ""  # why it can only be a suggestion: "not approved", "no language tag"


@dataclass
class Concept:
    source: str  # the terminology and its release
    cuis: list[str] = field(default_factory=list)
    english: list[str] = field(default_factory=list)  # the preferred name first
    names: list[Name] = field(default_factory=list)  # in the target language
    kind: str = ""  # drug, disease, symptom or other
    semantic_type: str = ""
    definition: str = ""


@dataclass
class Lexicon:
    """What a terminology knows of English apart from any one concept. Keys are `match_key` forms."""

    words: set[str] = field(default_factory=set)
    generics: set[str] = field(default_factory=set)
    brands: dict[str, tuple[str, str]] = field(default_factory=dict)  # trade name: ingredient, source

    def add_brand(self, name: str, ingredient: str, source: str) -> None:
        key = match_key(name)
        if not self.brands.get(key, ("", ""))[0]:
            self.brands[key] = (ingredient, source)

    def update(self, other: "Lexicon") -> None:
        self.words |= other.words
        self.generics |= other.generics
        for name, facts in other.brands.items():
            self.add_brand(name, *facts)


class Terminology(Protocol):
    label: str
    lexicon: Lexicon  # complete once `look_up` has run

    def look_up(self, queries: Sequence[Query]) -> Iterator[tuple[Query, list[Concept]]]:
        """Yield each query's concepts, an empty list if it has none. Raise SourceError if some go unanswered."""


def kind_of(concepts: Iterable[Concept]) -> str:
    """One type for a term. UMLS's is final; the symptom ontologies also list many diseases, so they come last."""
    concepts = [concept for concept in concepts if concept.kind]
    kinds = {concept.kind for concept in concepts if concept.semantic_type} or {c.kind for c in concepts}
    return next((kind for kind in ("drug", "disease", "symptom", "other") if kind in kinds), "")

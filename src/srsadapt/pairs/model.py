"""A set of scored pairs."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from srsadapt import files
from srsadapt.bibliography import Passage
from srsadapt.records import Record
from srsadapt.term_types import TermType

SEVERAL_LANGUAGES = "mul"  # ISO 639's tag, for a cross-lingual set: no one language's rules of case apply


class Edition(StrEnum):
    """Where a set's wording comes from."""

    ORIGINAL = "original"
    PUBLISHED = "published"  # someone's published translation
    RELEASE = "release"
    DRAFT = "draft"
    CROSS_LINGUAL = "cross-lingual"  # a side from each of two languages' sets
    FILE = "file"  # the user's own


def labelled(name: str, edition: Edition) -> str:
    """A set's name in a table, where a draft must not pass for the release."""
    return f"{name} (draft)" if edition == Edition.DRAFT else name


class Side(NamedTuple):
    text: str
    cui: str = ""
    type: TermType = TermType.UNKNOWN
    english: str = ""  # in a translated set, the term that this one stands for


class Pair(NamedTuple):
    row: int  # among the set's pairs, from 1
    first: Side
    second: Side
    score: float
    stdev: float | None = None

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second


@dataclass(frozen=True)
class PairSet(Record):
    """Scored pairs, with where they come from."""

    rows_field = "rows"
    name: str
    pairs: tuple[Pair, ...] = field(repr=False)
    edition: Edition = Edition.FILE
    lang: str = ""
    scores: str = ""  # original, inherited or native
    scale: tuple[float, ...] = ()
    measures: str = ""
    licence: str = ""
    citation: str = ""
    adapted_from: str = ""
    version: str = ""  # of the release that it is from
    side_langs: tuple[str, ...] = ()  # the two languages of a cross-lingual set
    cited_as: Passage = field(default_factory=Passage, repr=False)  # what a paper calls it, with the works to cite
    method: Passage = field(default_factory=Passage, repr=False)  # how it was made, if srsadapt made it

    @property
    def label(self) -> str:
        return labelled(self.name, self.edition)

    @property
    def sides(self) -> list[Side]:
        return [side for pair in self.pairs for side in pair.sides]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The pairs under the column names of a pair file, so `load_pairs` reads `to_frame()` back."""
        return [
            {
                "term1": pair.first.text,
                "term2": pair.second.text,
                "score": pair.score,
                "stdev": pair.stdev,
                "cui1": pair.first.cui,
                "cui2": pair.second.cui,
                "type1": pair.first.type,
                "type2": pair.second.type,
                "english1": pair.first.english,
                "english2": pair.second.english,
            }
            for pair in self.pairs
        ]

    @property
    def digest(self) -> str:
        """Changes with any term or score, and with nothing else."""
        return files.digest(*((pair.first.text, pair.second.text, pair.score) for pair in self.pairs), length=8)

"""A set of scored pairs."""

from dataclasses import dataclass
from typing import NamedTuple

from srsadapt import files


class Side(NamedTuple):
    text: str
    cui: str = ""
    type: str = ""  # drug, disease, symptom, other, or empty if unknown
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
class PairSet:
    name: str
    pairs: tuple[Pair, ...]
    edition: str = "file"  # original, published, release, draft or file
    lang: str = ""
    scores: str = ""  # original, inherited or native
    scale: tuple[float, ...] = ()
    measures: str = ""
    licence: str = ""
    citation: str = ""
    adapted_from: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} (draft)" if self.edition == "draft" else self.name

    @property
    def digest(self) -> str:
        """Changes with any term or score, and with nothing else."""
        return files.digest(*((pair.first.text, pair.second.text, pair.score) for pair in self.pairs), length=8)

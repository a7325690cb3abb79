"""A set's concepts on the first two principal components of each model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.errors import InputError
from srsadapt.evaluate.measurements import EmbeddedSets, Oov
from srsadapt.pairs import PairSet, Side
from srsadapt.records import Record
from srsadapt.term_types import TermType
from srsadapt.text import fold
from srsadapt.vectors import Embedded, unit

_FEWEST_TERMS = 3


@dataclass(frozen=True)
class Point:
    model: str
    term: str
    type: TermType
    pairs: int
    x: float
    y: float


@dataclass(frozen=True)
class Projection(Record):
    """The result of `plot`."""

    rows_field = "points"
    datasets: list[str]
    points: list[Point]  # each model's, most used term first
    explained: dict[str, list[float]]  # each model's share of variance on the two axes

    def points_of(self, model: str) -> list[Point]:
        return [point for point in self.points if point.model == model]


def project(sets: Sequence[PairSet], embedded: EmbeddedSets, oov: Oov = Oov.SKIP) -> Projection:
    """Each model is drawn on all the terms that it has, so that no model changes another's map."""
    sides = [side for pairs in sets for side in pairs.sides]
    uses = Counter(fold(side.text) for side in sides)
    typed_last = sorted(sides, key=lambda side: bool(side.type))  # so that, of a term's spellings, one with a type wins
    points, explained = [], {}
    for model, found in embedded.items():
        vectors = _vectors(found, oov)
        known = {fold(side.text): side for side in typed_last if side.text in vectors}
        terms = [known[key] for key, _ in uses.most_common() if key in known]
        if len(terms) < _FEWEST_TERMS:
            continue
        places, explained[model] = _principal_components(terms, vectors)
        for side, (x, y) in zip(terms, places.tolist(), strict=True):
            points.append(Point(model, side.text, side.type, uses[fold(side.text)], x, y))
    if not points:
        raise InputError(f"No model has {_FEWEST_TERMS} of the terms: too few to plot. Check --lang and --dataset.")
    return Projection([pairs.label for pairs in sets], points, explained)


def _vectors(found: Sequence[Embedded], oov: Oov) -> dict[str, np.ndarray]:
    vectors = {}
    for one in found:
        vectors.update(one.every_vector if oov is Oov.SUBWORD else one.known)
    return vectors


def _principal_components(terms: Sequence[Side], vectors: Mapping[str, np.ndarray]) -> tuple[np.ndarray, list[float]]:
    """Vectors are first set to length one, as cosines ignore length."""
    matrix = unit(np.array([vectors[side.text] for side in terms], float))
    centred = np.pad(matrix - matrix.mean(axis=0), ((0, 0), (0, 1)))  # a model of one dimension still gets two axes
    directions, strengths, _ = np.linalg.svd(centred, full_matrices=False)
    places = directions[:, :2] * strengths[:2]
    # An axis's direction is arbitrary. Drugs go left and symptoms up, so that panels compare.
    if _leaning(places[:, 0], terms, TermType.DRUG) > 0:
        places[:, 0] *= -1
    if _leaning(places[:, 1], terms, TermType.SYMPTOM) < 0:
        places[:, 1] *= -1
    variances = strengths**2
    return places, (variances[:2] / max(variances.sum(), 1e-30)).tolist()


def _leaning(places: np.ndarray, terms: Sequence[Side], kind: TermType) -> float:
    """Which way the terms of a type lie. With none of it, the most used term stands in."""
    return float(places[[side.type == kind for side in terms]].sum() or places[0])

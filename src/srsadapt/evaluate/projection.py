"""A set's concepts on the first two principal components of each model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.errors import InputError
from srsadapt.pairs import PairSet
from srsadapt.records import Record
from srsadapt.text import fold
from srsadapt.vectors import Embedded, unit


@dataclass(frozen=True)
class Point:
    model: str
    term: str
    type: str
    pairs: int
    x: float
    y: float


@dataclass(frozen=True)
class Projection(Record):
    rows_field = "points"
    datasets: list[str]
    points: list[Point]  # each model's, most used term first
    explained: dict[str, list[float]]  # each model's share of variance on the two axes


def project(sets: Sequence[PairSet], embedded: Mapping[str, Embedded]) -> Projection:
    """Of the terms that every model has. Vectors are first set to length one, as cosines ignore length."""
    sides = [side for pairs in sets for pair in pairs.pairs for side in pair.sides]
    uses = Counter(fold(side.text) for side in sides)
    shared = {
        fold(s.text): s
        for s in sorted(sides, key=lambda s: bool(s.type))
        if all(s.text in e.known for e in embedded.values())
    }
    terms = [shared[key] for key, _ in uses.most_common() if key in shared]
    if len(terms) < 3:
        raise InputError(
            f"Only {len(terms)} of the terms are in every model: too few to plot. Check --lang and --dataset."
        )
    points, explained = [], {}
    for model, found in embedded.items():
        matrix = unit(np.array([found.known[side.text] for side in terms], float))
        left, strengths, _ = np.linalg.svd(np.pad(matrix - matrix.mean(axis=0), ((0, 0), (0, 1))), full_matrices=False)
        places = left[:, :2] * strengths[:2]
        # An axis's direction is arbitrary. Drugs go left and symptoms up, so that panels compare.
        for axis, (kind, sign) in enumerate((("drug", -1), ("symptom", 1))):
            leaning = sum(place for place, side in zip(places[:, axis], terms, strict=True) if side.type == kind)
            places[:, axis] *= -1 if sign * (leaning or places[0, axis]) < 0 else 1
        explained[model] = (strengths[:2] ** 2 / max((strengths**2).sum(), 1e-30)).tolist()
        points += [
            Point(model, s.text, s.type, uses[fold(s.text)], *xy) for s, xy in zip(terms, places.tolist(), strict=True)
        ]
    return Projection([pairs.label for pairs in sets], points, explained)

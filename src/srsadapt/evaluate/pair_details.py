"""Each pair's cosine beside its score, the words that a model lacks, and where it disagrees most with people."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from srsadapt.evaluate.measurements import Oov, SetCosines
from srsadapt.pairs import PairSet

_WORST = 10


@dataclass(frozen=True)
class PairDetail:
    row: int
    term1: str
    term2: str
    score: float
    cosine: float | None
    rank_gap: float | None  # the model's percentile for the pair less the people's, from -100 to 100
    missing: list[str]


@dataclass(frozen=True)
class Details:
    pairs: list[PairDetail]
    missing_words: dict[str, int]  # with the number of pairs that each is in
    worst: list[PairDetail]


def pair_details(pairs: PairSet, measured: SetCosines, oov: Oov) -> Details:
    cosines = measured.chosen(oov)
    covered = [place for place, cosine in enumerate(cosines) if cosine is not None]
    by_model = _percentiles(np.array([cosines[place] for place in covered]))
    by_people = _percentiles(np.array([pairs.pairs[place].score for place in covered]))
    gaps = dict(zip(covered, (by_model - by_people).tolist(), strict=True))
    rows = []
    for place, pair in enumerate(pairs.pairs):
        missing = dict.fromkeys(word for side in pair.sides for word in measured.missing.get(side.text, ()))
        rows.append(
            PairDetail(
                row=pair.row,
                term1=pair.first.text,
                term2=pair.second.text,
                score=pair.score,
                cosine=cosines[place],
                rank_gap=gaps.get(place),
                missing=list(missing),
            )
        )
    disagreeing = sorted((place for place in covered if gaps[place]), key=lambda place: -abs(gaps[place]))
    missing_words = Counter(word for row in rows for word in row.missing)
    return Details(rows, dict(missing_words.most_common()), [rows[place] for place in disagreeing[:_WORST]])


def _percentiles(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    mid_ranks = (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
    return np.asarray(100 * mid_ranks / max(1, len(values)))

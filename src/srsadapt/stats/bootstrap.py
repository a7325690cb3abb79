"""How far a correlation could move with other pairs, given that terms recur across pairs.

Pairs that share a term err together: one badly learnt vector spoils them all. Resampling pairs ignores that, and
resampling terms counts each pair's own noise twice, once for each side. So both are done, and the double count is
taken out, as in two-way clustering. Weights are exponential (the Bayesian bootstrap), so no resample is degenerate.

A term or a pair has the same weights in whichever set it appears. The mean of several sets' resamples therefore
knows what the sets share.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from srsadapt.stats.correlation import Measure, WeightedCorrelations, fisher_z
from srsadapt.stats.student import critical_value, two_sided_p

RESAMPLES = 1_000
LEVEL = 0.95
POWER = 0.8
FEWEST_PAIRS = 10
_CELLS_AT_ONCE = 30_000  # they stay in the processor's cache
_FEWEST_RESAMPLES_AT_ONCE = 16  # a cache line of each weight's stream
_STREAM_BITS = 18
_SMALL_SET = 50


class Difference(NamedTuple):
    """One model's correlation less another's."""

    gap: float
    interval: tuple[float, float]
    p: float  # two-sided, of the paired test
    detectable: float  # the true difference that such a test would find with a chance of POWER


@dataclass(frozen=True)
class Resampled:
    """Several models' correlations with the same scores. The arrays' axes are model, measure and resample."""

    point: np.ndarray
    by_pair: np.ndarray
    by_term: np.ndarray
    terms: np.ndarray  # two numbers a pair

    def of_models(self, models: Sequence[int]) -> "Resampled":
        rows = list(models)
        return Resampled(self.point[rows], self.by_pair[rows], self.by_term[rows], self.terms)

    def estimate(self, model: int, measure: Measure) -> float:
        return float(self.point[model, measure.position, 0])

    def interval(self, model: int, measure: Measure) -> tuple[float, float]:
        at = model, measure.position
        error = self._error(fisher_z(self.by_pair[at]), fisher_z(self.by_term[at]))
        if self._pairs < _SMALL_SET:  # few pairs may agree by luck, and then their resamples agree too
            error = max(error, (self._pairs - 3) ** -0.5)
        reach = error * critical_value(LEVEL, self._freedom)
        centre = fisher_z(self.estimate(model, measure))
        return float(np.tanh(centre - reach)), float(np.tanh(centre + reach))

    def difference(self, one: int, other: int, measure: Measure) -> Difference:
        first, second = (one, measure.position), (other, measure.position)
        gap = self.estimate(one, measure) - self.estimate(other, measure)
        error = self._error(self.by_pair[first] - self.by_pair[second], self.by_term[first] - self.by_term[second])
        error = max(error, 1e-9)
        reach = error * critical_value(LEVEL, self._freedom)
        detectable = reach + error * critical_value(2 * POWER - 1, self._freedom)
        return Difference(gap, (gap - reach, gap + reach), two_sided_p(gap / error, self._freedom), detectable)

    def _error(self, by_pair: np.ndarray, by_term: np.ndarray) -> float:
        # Under these weights a resample shows half of the pairs' own variance, and a quarter of what they share.
        own = 2 * by_pair.var()
        shared = max(0.0, 4 * (by_term.var() - by_pair.var()))
        shared *= 1 + 16 / self._units  # makes up for centring on the sample itself; set by simulation
        return float(np.sqrt((own + shared) * self._pairs / (self._pairs - 3)))

    @cached_property
    def _distinct(self) -> np.ndarray:
        return distinct_pairs(self.terms)

    @property
    def _pairs(self) -> int:
        return len(self._distinct)

    @cached_property
    def _units(self) -> float:
        """The variance rests on few independent units when a few terms fill most pairs."""
        _, uses = np.unique(self._distinct, return_counts=True)
        return max(6.0, float(uses.sum() ** 2 / (uses**2).sum()))

    @property
    def _freedom(self) -> float:
        return min(self._pairs - 3, self._units / 2)


def distinct_pairs(terms: np.ndarray) -> np.ndarray:
    _, first_rows = np.unique(_pair_numbers(terms), return_index=True)
    return terms[first_rows]


def resample(cosines: np.ndarray, scores: np.ndarray, terms: np.ndarray, seed: int) -> Resampled:
    """`cosines` has a row for each model. `terms` has two whole numbers for each pair, which name its terms."""
    weights_from = _weights(seed, RESAMPLES)
    pair_numbers = _pair_numbers(terms)
    correlations = WeightedCorrelations(cosines, scores)

    def correlations_under(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        starts = [_scrambled(numbers) >> np.uint64(64 - _STREAM_BITS) for numbers in (first, second)]
        step = max(_FEWEST_RESAMPLES_AT_ONCE, _CELLS_AT_ONCE // len(scores))
        parts = []
        for done in range(0, RESAMPLES, step):
            some = weights_from[:, done : done + step]
            weights = some[starts[0]] + some[starts[1]]
            parts.append(correlations.under(np.ascontiguousarray(weights.T)))
        return np.concatenate(parts, axis=2, dtype=float)

    return Resampled(
        point=correlations.unweighted(),
        # A pair's weight is a sum of two exponentials too, so that the two variances are on one scale.
        by_pair=correlations_under(pair_numbers, ~pair_numbers),
        by_term=correlations_under(terms[:, 0], terms[:, 1]),
        terms=terms,
    )


def pool(sets: Sequence[Resampled]) -> Resampled:
    """The mean over several sets, each weighing as many pairs as it has. They have the same models and seed."""
    sizes = [len(resampled.terms) for resampled in sets]
    return Resampled(
        point=np.average([resampled.point for resampled in sets], axis=0, weights=sizes),
        by_pair=np.average([resampled.by_pair for resampled in sets], axis=0, weights=sizes),
        by_term=np.average([resampled.by_term for resampled in sets], axis=0, weights=sizes),
        terms=np.concatenate([resampled.terms for resampled in sets]),
    )


@lru_cache(maxsize=1)
def _weights(seed: int, resamples: int) -> np.ndarray:
    """Rows of weights, of which a term's or a pair's number picks one. They are windows on one random stream."""
    stream = np.random.default_rng(seed).standard_exponential(2**_STREAM_BITS + resamples, np.float32)
    return sliding_window_view(stream, resamples)


def _pair_numbers(terms: np.ndarray) -> np.ndarray:
    """A number for each pair, whichever of its terms comes first."""
    return np.asarray(_scrambled(terms).sum(axis=1))


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64's output function."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))

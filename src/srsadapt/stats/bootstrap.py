"""How far a correlation could move with other pairs, given that terms recur across pairs.

Pairs that share a term err together: one badly learnt vector spoils them all. Resampling pairs ignores that, and
resampling terms counts each pair's own noise twice, once for each side. So both are done, and the double count is
taken out, as in two-way clustering. Weights are exponential (the Bayesian bootstrap), so no resample is degenerate.
"""

import numpy as np

from srsadapt.stats.correlation import fisher_z, weighted_correlations
from srsadapt.stats.student import critical_value, two_sided_p

RESAMPLES = 1_000
LEVEL = 0.95
FEWEST_PAIRS = 10
_CELLS_AT_ONCE = 100_000


class Resampled:
    """Several models' correlations with the same scores under the same resamples. `terms` is two indexes a pair."""

    def __init__(self, cosines: np.ndarray, scores: np.ndarray, terms: np.ndarray, seed: int) -> None:
        count = len(scores)
        self._point = weighted_correlations(cosines, scores, np.ones((count, 1)))
        _, sides, uses = np.unique(terms.ravel(), return_inverse=True, return_counts=True)
        first, second = sides.reshape(-1, 2).T
        chance = np.random.default_rng(seed)
        by_pair, by_term = [], []
        step = max(1, _CELLS_AT_ONCE // count)
        for done in range(0, RESAMPLES, step):
            width = min(step, RESAMPLES - done)
            of_terms = chance.standard_exponential((len(uses), width))
            # A sum of two exponentials, as the terms' is, so that the two variances are on one scale.
            by_pair.append(
                weighted_correlations(cosines, scores, chance.standard_exponential((2, count, width)).sum(0))
            )
            by_term.append(weighted_correlations(cosines, scores, of_terms[first] + of_terms[second]))
        self._by_pair, self._by_term = np.concatenate(by_pair, axis=2), np.concatenate(by_term, axis=2)
        self._count = count
        # The variance rests on few independent units when a few terms fill most pairs.
        units = max(6.0, float(uses.sum() ** 2 / (uses**2).sum()))
        self._freedom = min(count - 3, units / 2)
        self._critical = critical_value(LEVEL, self._freedom)
        self._few_terms = 1 + 16 / units  # makes up for centring on the sample itself; set by simulation

    def _error(self, by_pair: np.ndarray, by_term: np.ndarray) -> float:
        # Under these weights a resample shows half of the pairs' own variance, and a quarter of what they share.
        own, shared = 2 * by_pair.var(), 4 * (by_term.var() - by_pair.var())
        return float(np.sqrt((own + max(0.0, shared) * self._few_terms) * self._count / (self._count - 3)))

    def interval(self, model: int, measure: int) -> tuple[float, float]:
        error = self._error(fisher_z(self._by_pair[model, measure]), fisher_z(self._by_term[model, measure]))
        reach = max(error, (self._count - 3) ** -0.5 * (self._count < 50)) * self._critical
        low, high = np.tanh(fisher_z(self._point[model, measure, 0]) + np.array([-reach, reach]))
        return float(low), float(high)

    def difference(self, one: int, other: int, measure: int) -> tuple[float, tuple[float, float], float]:
        """One model's correlation less the other's, its interval, and the two-sided p-value of the paired test."""
        point, by_pair, by_term = (
            r[one, measure] - r[other, measure] for r in (self._point, self._by_pair, self._by_term)
        )
        gap, error = float(point[0]), max(self._error(by_pair, by_term), 1e-9)
        reach = error * self._critical
        return gap, (gap - reach, gap + reach), two_sided_p(gap / error, self._freedom)

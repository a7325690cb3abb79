"""Pearson's and Spearman's correlations, plain and under resampling weights."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from srsadapt.stats.student import two_sided_p

FEWEST_PAIRS = 3


class Measure(StrEnum):
    PEARSON = "pearson"
    SPEARMAN = "spearman"

    @property
    def position(self) -> int:
        """Its place on the axis of measures in `WeightedCorrelations`."""
        return list(Measure).index(self)


def why_undefined(x: np.ndarray, y: np.ndarray) -> str:
    if len(x) < FEWEST_PAIRS:
        return "too few pairs"
    if not np.ptp(x):
        return "undefined: every cosine is equal"
    if not np.ptp(y):
        return "undefined: every score is equal"
    return ""


def correlations(x: Sequence[float] | np.ndarray, y: Sequence[float] | np.ndarray) -> tuple[float | None, float | None]:
    """Pearson's and Spearman's, or None for both where they are undefined."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if why_undefined(x, y):
        return None, None
    pearson, spearman = WeightedCorrelations(x[None], y).unweighted()[0, :, 0]
    return float(pearson), float(spearman)


def p_value(r: float, n: int) -> float:
    """Two-sided, against no correlation, as the papers and SciPy give it: it takes the pairs to be independent."""
    return two_sided_p(r * math.sqrt((n - 2) / (1 - r * r)), n - 2) if abs(r) < 1 else 0.0


def rank_p_value(rho: float, n: int) -> float:
    """`p_value`, but no less than the chance of a perfect order, which three pairs have one time in three."""
    return max(p_value(rho, n), 2 * math.exp(-math.lgamma(n + 1)))


class WeightedCorrelations:
    """Each row of `xs` against `y`. What does not depend on the weights is worked out once."""

    def __init__(self, xs: np.ndarray, y: np.ndarray) -> None:
        self._y_ranks = _Ranks(y)
        self._x_ranks = [_Ranks(x) for x in xs]
        y = _standardised(y)
        self._products = [np.column_stack([x, y, x * x, y * y, x * y]) for x in map(_standardised, xs)]

    def unweighted(self) -> np.ndarray:
        return self.under(np.ones((1, len(self._products[0]))))

    def under(self, weights: np.ndarray) -> np.ndarray:
        """`weights` has a row for each resample. The result's axes are the row of `xs`, measure and resample."""
        weights = weights / weights.sum(axis=1, keepdims=True)
        y_ranks = self._y_ranks.under(weights)
        weighted_y_ranks = y_ranks * weights
        y_spread = np.vecdot(weighted_y_ranks, y_ranks)
        results = []
        for ranks, products in zip(self._x_ranks, self._products, strict=True):
            x_ranks = ranks.under(weights)
            x_spread = np.vecdot(x_ranks * weights, x_ranks)
            spearman = np.vecdot(x_ranks, weighted_y_ranks) / np.sqrt(x_spread * y_spread)
            x_mean, y_mean, xx_mean, yy_mean, xy_mean = (weights @ products.astype(weights.dtype)).T
            pearson = (xy_mean - x_mean * y_mean) / np.sqrt((xx_mean - x_mean**2) * (yy_mean - y_mean**2))
            results.append((pearson, spearman))
        return np.asarray(np.clip(results, -1, 1))


class _Ranks:
    def __init__(self, values: np.ndarray) -> None:
        self._order = np.argsort(values, kind="stable")
        self._smaller = np.searchsorted(values[self._order], values, side="left")
        self._no_larger = np.searchsorted(values[self._order], values, side="right")

    def under(self, weights: np.ndarray) -> np.ndarray:
        """Mid-ranks from -1 to 1, as if each value were repeated in proportion to its weight."""
        weight_of_lowest = np.zeros((len(weights), len(self._order) + 1), weights.dtype)
        np.cumsum(weights.take(self._order, axis=1), axis=1, out=weight_of_lowest[:, 1:])
        ranks = weight_of_lowest.take(self._smaller, axis=1)
        ranks += weight_of_lowest.take(self._no_larger, axis=1)
        ranks -= 1
        return ranks


def _standardised(values: np.ndarray) -> np.ndarray:
    values = values / np.abs(values).max()
    return np.asarray((values - values.mean()) / values.std())


def fisher_z(r: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)))

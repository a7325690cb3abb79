"""Pearson's and Spearman's correlations, plain and under resampling weights."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from srsadapt.stats.student import two_sided_p

FEWEST_PAIRS = 3
_WORTH_A_LOOP = 200  # columns: `cumsum` goes down one at a time, and a loop over the rows adds them all at once


class Measure(StrEnum):
    PEARSON = "pearson"
    SPEARMAN = "spearman"

    @property
    def position(self) -> int:
        """Its place on the axis of measures in `weighted_correlations`."""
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
    pearson, spearman = weighted_correlations(x[None], y, np.ones((len(y), 1)))[0, :, 0]
    return float(pearson), float(spearman)


def p_value(r: float, n: int) -> float:
    """Two-sided, against no correlation, as the papers and SciPy give it: it takes the pairs to be independent."""
    return two_sided_p(r * math.sqrt((n - 2) / (1 - r * r)), n - 2) if abs(r) < 1 else 0.0


def rank_p_value(rho: float, n: int) -> float:
    """`p_value`, but no less than the chance of a perfect order, which three pairs have one time in three."""
    return max(p_value(rho, n), 2 * math.exp(-math.lgamma(n + 1)))


def weighted_correlations(xs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row of `xs` against `y`, under each column of `weights`. The result's axes are row, measure and column."""
    weights = weights / weights.sum(axis=0)
    y_ranks = _centred_ranks(y, weights)
    weighted_ranks = y_ranks * weights
    y_spread = np.einsum("ij,ij->j", weighted_ranks, y_ranks)
    y = _standardised(y)
    results = []
    for x in xs:
        x_ranks = _centred_ranks(x, weights)
        x_spread = np.einsum("ij,ij,ij->j", x_ranks, x_ranks, weights)
        spearman = np.einsum("ij,ij->j", x_ranks, weighted_ranks) / np.sqrt(x_spread * y_spread)
        x = _standardised(x)
        x_mean, y_mean, xx_mean, yy_mean, xy_mean = np.array([x, y, x * x, y * y, x * y], weights.dtype) @ weights
        pearson = (xy_mean - x_mean * y_mean) / np.sqrt((xx_mean - x_mean**2) * (yy_mean - y_mean**2))
        results.append((pearson, spearman))
    return np.asarray(np.clip(results, -1, 1))


def _standardised(values: np.ndarray) -> np.ndarray:
    values = values / np.abs(values).max()
    return np.asarray((values - values.mean()) / values.std())


def _centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Mid-ranks from -1 to 1, as if each value were repeated in proportion to its weight."""
    order = np.argsort(values, kind="stable")
    below = np.zeros((len(values) + 1, weights.shape[1]), weights.dtype)
    if weights.shape[1] < _WORTH_A_LOOP:
        np.cumsum(weights[order], axis=0, out=below[1:])
    else:
        for row, before, after in zip(order.tolist(), below, below[1:], strict=False):
            np.add(before, weights[row], out=after)
    first = np.searchsorted(values[order], values, side="left")
    last = np.searchsorted(values[order], values, side="right")
    ranks: np.ndarray = below[first]
    ranks += below[last]
    ranks -= 1
    return ranks


def fisher_z(r: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)))

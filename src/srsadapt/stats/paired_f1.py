"""Whether two systems' F1 would differ on other documents, and with other seeds.

A test over documents alone takes a lucky run for a better system. One over seeds alone takes this test set for all
text. So both variances are added. Each holds a run's chance errors on a document, which errs on the side of caution.
"""

import numpy as np

from srsadapt.stats.bootstrap import LEVEL
from srsadapt.stats.student import critical_value, two_sided_p


def f1_difference(one: np.ndarray, other: np.ndarray) -> tuple[float, tuple[float, float], float]:
    """The difference in mean F1, its interval, and its two-sided p-value.

    Each array is seed by document by the counts of correct, gold and predicted entities.
    """
    first, first_shares = _linearised(one)
    second, second_shares = _linearised(other)
    seeds, documents = first_shares.shape
    of_documents = float(((first_shares - second_shares).mean(axis=0) ** 2).sum()) * documents / (documents - 1)
    of_seeds = float(first.var(ddof=1) + second.var(ddof=1)) / seeds if seeds > 1 else 0.0
    variance = max(of_documents + of_seeds, 1e-18)
    # Satterthwaite's degrees of freedom: a variance from three seeds is itself unsure.
    freedom = variance**2 / max(of_documents**2 / (documents - 1) + of_seeds**2 / max(1, 2 * seeds - 2), 1e-36)
    gap, error = float(first.mean() - second.mean()), variance**0.5
    reach = error * critical_value(LEVEL, freedom)
    return gap, (gap - reach, gap + reach), two_sided_p(gap / error, freedom)


def _linearised(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each seed's F1, and how far each document moves it. These give the bootstrap's variance with no resampling."""
    hits, entities = 2 * counts[..., 0], counts[..., 1] + counts[..., 2]
    totals = np.maximum(entities.sum(axis=1, keepdims=True), 1)
    f1 = hits.sum(axis=1, keepdims=True) / totals
    return f1[:, 0], (hits - f1 * entities) / totals

"""Student's t distribution, which a test holds equal to SciPy's.

Importing SciPy's would take a fifth of a `benchmark` run: `scipy.special` loads as a whole, with most of NumPy.
"""

import math
from functools import lru_cache

_MOST_TERMS = 100_000
_PRECISION = 1e-12


def two_sided_p(t: float, freedom: float) -> float:
    return _incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t))


@lru_cache(maxsize=256)
def critical_value(level: float, freedom: float) -> float:
    """The t whose two tails hold 1 - `level`, by bisection."""
    low, high = 0.0, 1.0
    while two_sided_p(high, freedom) > 1 - level:
        low, high = high, 2 * high
    while high - low > _PRECISION * high:
        middle = (low + high) / 2
        if two_sided_p(middle, freedom) > 1 - level:
            low = middle
        else:
            high = middle
    return high


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """The regularised function, by its continued fraction (DLMF 8.17.22), which Lentz's method evaluates forwards."""
    if x <= 0:
        return 0.0
    if x > (a + 1) / (a + b + 2):  # the fraction converges quickly on the other side
        return 1 - _incomplete_beta(b, a, 1 - x)
    fraction, numerators, denominators = 1.0, 1.0, 0.0
    for step in range(1, _MOST_TERMS):
        m = step // 2
        factor = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = x * factor / ((a + step - 1) * (a + step))
        numerators = 1 + term / numerators
        denominators = 1 / (1 + term * denominators)
        fraction *= numerators * denominators
        if abs(numerators * denominators - 1) < 1e-15:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)

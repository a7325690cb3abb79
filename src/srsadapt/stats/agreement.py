"""Krippendorff's alpha, which allows any number of raters and gaps. A unit is the values that one item was given."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean
from typing import TypeVar

T = TypeVar("T")


def nominal_alpha(units: Sequence[Sequence[Hashable]]) -> float | None:
    def disagreements(values: Sequence[Hashable]) -> float:
        return len(values) ** 2 - sum(count**2 for count in Counter(values).values())

    return _alpha(units, disagreements)


def interval_alpha(units: Sequence[Sequence[float]]) -> float | None:
    def squared_differences(values: Sequence[float]) -> float:
        mean = fmean(values)
        return 2 * len(values) * sum((value - mean) ** 2 for value in values)

    return _alpha(units, squared_differences)


def _alpha(units: Sequence[Sequence[T]], distances: Callable[[Sequence[T]], float]) -> float | None:
    """`distances` sums over all ordered pairs of values. None if no item has two values, or all values are one."""
    units = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in units for value in unit]
    if len(set(pooled)) < 2:
        return None
    observed = sum(distances(unit) / (len(unit) - 1) for unit in units)
    return 1 - observed * (len(pooled) - 1) / distances(pooled)

"""From tests of each two models to a verdict on all."""

from collections import Counter
from collections.abc import Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among all the tests stays at the level chosen."""
    adjusted = list(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(1.0, highest)
    return adjusted


def winner(clear_wins: Sequence[str], models: int) -> str:
    """`clear_wins` names the higher model of each clear difference. The best must beat every other."""
    best = [model for model, count in Counter(clear_wins).items() if count == models - 1]
    return f"{best[0]} is best" if best else "no clear winner"

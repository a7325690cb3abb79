"""SemEval-2013 task 9.1's four scores, on character offsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.ner.documents import Entity

SCHEMES = ("strict", "exact", "partial", "type")
# What a pair of a gold and a predicted entity earns under each scheme, by whether it has the same span and type.
# Pairs are made in this order, so that an overlap never uses up a gold entity that another prediction matches exactly.
_CREDIT = {
    (True, True): (1, 1, 1, 1),
    (True, False): (0, 1, 1, 0),
    (False, True): (0, 0, 0.5, 1),
    (False, False): (0, 0, 0.5, 0),
}


@dataclass(frozen=True)
class EntityScore:
    precision: float
    recall: float
    f1: float


def tally(gold: Iterable[Entity], predicted: Iterable[Entity]) -> np.ndarray:
    """For one document: the credit under each scheme, then the numbers of gold and of predicted entities."""
    truths, guesses = set(gold), set(predicted)
    exact = truths & guesses
    counts = np.array([*[len(exact)] * len(SCHEMES), len(truths), len(guesses)], float)
    pairs = _overlapping(sorted(truths - exact), sorted(guesses - exact))
    for kind, credit in _CREDIT.items():
        for truth, guess in pairs:
            if (
                truth in truths
                and guess in guesses
                and (truth.pieces == guess.pieces, truth.type == guess.type) == kind
            ):
                truths.remove(truth)
                guesses.remove(guess)
                counts[: len(SCHEMES)] += credit
    return counts


def _overlapping(truths: list[Entity], guesses: list[Entity]) -> list[tuple[Entity, Entity]]:
    """One sweep over both, which are sorted, so that a long document takes no more than its length."""
    pairs: list[tuple[Entity, Entity]] = []
    near: list[Entity] = []
    waiting = truths[::-1]
    for guess in guesses:
        while waiting and waiting[-1].start < guess.end:
            near.append(waiting.pop())
        near = [truth for truth in near if truth.end > guess.start]
        pairs += [(t, guess) for t in near if any(a < d and c < b for a, b in t.pieces for c, d in guess.pieces)]
    return pairs


def tallies(gold: Sequence[Iterable[Entity]], predicted: Sequence[Iterable[Entity]]) -> np.ndarray:
    """A row a document."""
    return np.array([tally(*pair) for pair in zip(gold, predicted, strict=True)]).reshape(-1, len(SCHEMES) + 2)


def f1(counts: np.ndarray, scheme: str) -> np.ndarray:
    """Of tallies along the last axis. With nothing to find and nothing found it is 0, as in PharmaCoNER's script."""
    return np.asarray(2 * counts[..., SCHEMES.index(scheme)] / np.maximum(counts[..., -2] + counts[..., -1], 1e-12))


def scores(counts: np.ndarray) -> dict[str, EntityScore]:
    *credits, gold, predicted = map(float, counts)
    return {
        scheme: EntityScore(credit / (predicted or 1), credit / (gold or 1), float(f1(counts, scheme)))
        for scheme, credit in zip(SCHEMES, credits, strict=True)
    }

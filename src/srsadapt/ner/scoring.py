"""SemEval-2013 task 9.1's four scores, on character offsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from srsadapt.annotated.documents import Entity


class MatchScheme(StrEnum):
    STRICT = "strict"  # the span and the type
    EXACT = "exact"  # the span
    PARTIAL = "partial"  # the span, with half a point for an overlap
    TYPE = "type"  # the type, and any overlap


# A tally has the credit under each scheme, and then the numbers of gold and of predicted entities.
SCHEMES = tuple(MatchScheme)
GOLD, PREDICTED = len(SCHEMES), len(SCHEMES) + 1
_TALLY_LENGTH = len(SCHEMES) + 2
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


@dataclass(frozen=True, kw_only=True)
class SchemeScores:
    """The score under each `MatchScheme`, and the numbers of gold and of predicted entities."""

    strict: EntityScore
    exact: EntityScore
    partial: EntityScore
    type: EntityScore
    gold: int
    predicted: int

    def under(self, scheme: MatchScheme) -> EntityScore:
        score: EntityScore = getattr(self, scheme)
        return score


def tally(gold: Iterable[Entity], predicted: Iterable[Entity]) -> np.ndarray:
    """For one document."""
    truths, guesses = set(gold), set(predicted)
    matches = truths & guesses
    counts = np.full(_TALLY_LENGTH, len(matches), float)
    counts[GOLD], counts[PREDICTED] = len(truths), len(guesses)
    pairs = _overlapping(sorted(truths - matches), sorted(guesses - matches))
    for likeness, credit in _CREDIT.items():
        for truth, guess in pairs:
            are_unpaired = truth in truths and guess in guesses
            if are_unpaired and (truth.pieces == guess.pieces, truth.type == guess.type) == likeness:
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
        pairs += [(truth, guess) for truth in near if truth.overlaps(guess)]
    return pairs


def tallies(gold: Sequence[Iterable[Entity]], predicted: Sequence[Iterable[Entity]]) -> np.ndarray:
    """A row a document."""
    rows = [tally(truths, guesses) for truths, guesses in zip(gold, predicted, strict=True)]
    return np.array(rows).reshape(-1, _TALLY_LENGTH)


def scores(counts: np.ndarray) -> SchemeScores:
    """Of one tally. With nothing to find and nothing found they are 0, as in PharmaCoNER's script."""
    gold, predicted = int(counts[GOLD]), int(counts[PREDICTED])
    strict, exact, partial, of_type = (
        EntityScore(credit / max(1, predicted), credit / max(1, gold), 2 * credit / max(1, gold + predicted))
        for credit in counts[: len(SCHEMES)].tolist()
    )
    return SchemeScores(strict=strict, exact=exact, partial=partial, type=of_type, gold=gold, predicted=predicted)

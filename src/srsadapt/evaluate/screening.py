"""Which models would spoil a comparison, which is made on what all the models cover."""

import math
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

LEAST_SHARE = 0.5
_CLEAR = 2.58  # standard errors: the usual bound for 99%
_SLIGHT = 0.2  # over chance. A larger effect may be a good model's, on too few pairs to prove it


class Weakness(StrEnum):
    """Why a model is set apart."""

    LOW_COVERAGE = "covers too little"
    CHANCE = "no better than chance"  # and clearly behind the yardstick
    UNPROVEN = "not clearly above chance"


class Showing(NamedTuple):
    """How a model does on its own."""

    covered: int
    effect: float = 0.0  # its score less that of chance
    error: float = math.inf

    @property
    def evidence(self) -> float:
        return self.effect / self.error

    @property
    def is_proven(self) -> bool:
        return self.evidence > _CLEAR


def weaknesses(showings: Mapping[str, Showing]) -> dict[str, Weakness]:
    """The yardstick is the model that is most surely above chance, so that a useless model cannot set others apart."""
    proven = [showing for showing in showings.values() if showing.is_proven]
    if proven:
        yardstick = max(proven, key=lambda showing: showing.evidence)
    else:
        yardstick = max(showings.values(), key=lambda showing: showing.covered)
    found = {}
    for name, showing in showings.items():
        is_far_behind = yardstick.effect - showing.effect > _CLEAR * math.hypot(yardstick.error, showing.error)
        if showing.covered < LEAST_SHARE * yardstick.covered:
            found[name] = Weakness.LOW_COVERAGE
        elif proven and not showing.is_proven and is_far_behind:
            found[name] = Weakness.CHANCE
        elif proven and not showing.is_proven and showing.effect < min(_SLIGHT, yardstick.effect):
            found[name] = Weakness.UNPROVEN
    return found

"""What `tune` returns."""

from dataclasses import dataclass
from pathlib import Path

from srsadapt.records import Record


@dataclass(frozen=True)
class Trial:
    """One point of the grid. It has no score if it gave no model, or a model that could not be scored."""

    dim: int
    window: int
    min_count: int
    score: float | None
    model: Path


@dataclass(frozen=True)
class Tuning(Record):
    """The result of `tune`."""

    rows_field = "trials"
    criterion: str
    trials: list[Trial]  # the best first
    plot: Path

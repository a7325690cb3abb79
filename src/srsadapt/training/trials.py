"""What `tune` returns."""

from dataclasses import dataclass
from pathlib import Path

from srsadapt.records import Record


@dataclass(frozen=True)
class Trial:
    dim: int
    window: int
    min_count: int
    score: float | None
    model: Path


@dataclass(frozen=True)
class Tuning(Record):
    rows_field = "trials"
    criterion: str
    trials: list[Trial]  # the best first
    plot: Path

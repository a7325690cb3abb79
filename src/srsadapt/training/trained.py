"""What every engine takes, and gives."""

from dataclasses import dataclass
from typing import IO, NamedTuple

import numpy as np
import psutil

from srsadapt.errors import InputError
from srsadapt.training.settings import Settings


@dataclass
class Prepared:
    words: list[str]  # the vocabulary, most frequent first
    counts: np.ndarray
    word_of: np.ndarray  # by a token's id: its place in `words`, or -1
    ids: IO[bytes]
    length: int  # of the file of ids, line ends included

    def read(self, start: int, count: int) -> np.ndarray:
        self.ids.seek(4 * start)
        return np.frombuffer(self.ids.read(4 * count), np.int32)


class Ngrams(NamedTuple):
    rows: np.ndarray
    row_of_bucket: np.ndarray  # -1 for a bucket that was never trained, and is zero


@dataclass
class Trained:
    words: list[str]
    counts: np.ndarray
    vectors: np.ndarray  # finished: with n-grams, already the mean of a word's rows
    contexts: np.ndarray  # the output matrix
    ngrams: Ngrams | None = None


class Diverged(InputError):
    LIMIT = 1e3  # sound vectors have no number over about 10

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            "Training diverged, so no model was written. Use a --rate well under "
            f"{settings.rate:g}{', or a smaller --window' * settings.cbow}."
        )


def require_memory(rows: int, settings: Settings) -> None:
    """Refuse at once, where the system would kill the run hours in."""
    needed, free = 4 * rows * settings.dim, psutil.virtual_memory().available
    if needed > free:
        fewer = " or --buckets" * settings.has_ngrams
        raise InputError(
            f"The model needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. "
            f"Raise --min-count, or lower --dim{fewer}."
        )

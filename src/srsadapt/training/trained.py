"""What every engine takes, and gives."""

from dataclasses import dataclass
from typing import IO, NamedTuple

import numpy as np
import psutil

from srsadapt.errors import InputError
from srsadapt.training.settings import VectorSettings


@dataclass
class EncodedCorpus:
    """A corpus as token ids in a file, with the words that are to get vectors."""

    words: list[str]  # the vocabulary, most frequent first
    counts: np.ndarray
    word_of: np.ndarray  # by a token's id: its place in `words`, or -1
    ids: IO[bytes]
    length: int  # of the file of ids, line ends included

    def read(self, start: int, count: int) -> np.ndarray:
        self.ids.seek(4 * start)
        return np.frombuffer(self.ids.read(4 * count), np.int32)


class NgramRows(NamedTuple):
    rows: np.ndarray
    row_of_bucket: np.ndarray  # -1 for a bucket that was never trained, and is zero


@dataclass
class TrainedVectors:
    words: list[str]
    counts: np.ndarray
    vectors: np.ndarray  # finished: with n-grams, already the mean of a word's rows
    contexts: np.ndarray  # the output matrix
    ngrams: NgramRows | None = None


class Diverged(InputError):
    LIMIT = 1e3  # sound vectors have no number over about 10

    def __init__(self, settings: VectorSettings) -> None:
        advice = f"Use a --rate well under {settings.rate:g}"
        if settings.cbow:
            advice += ", or a smaller --window"
        super().__init__(f"Training diverged, so no model was written. {advice}.")


def require_memory(rows: int, settings: VectorSettings, advice: str = "") -> None:
    """Refuse at once, where the system would kill the run hours in."""
    needed, free = 4 * rows * settings.dim, psutil.virtual_memory().available
    if needed > free:
        sizes = "--dim or --buckets" if settings.has_ngrams else "--dim"
        advice = advice or f"Raise --min-count, or lower {sizes}."
        raise InputError(
            f"The model needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. {advice}"
        )

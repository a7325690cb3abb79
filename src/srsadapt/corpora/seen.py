"""Which of very many things have been met before, at eight bytes each."""

from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_intdigest


def hashes_of(texts: Iterable[bytes]) -> np.ndarray:
    """A 64-bit hash of each text."""
    return np.fromiter(map(xxh3_64_intdigest, texts), np.uint64)


class Seen:
    """Sorted runs of hashes, merged as they reach one size, so that there are only a few to search."""

    def __init__(self) -> None:
        self._runs: list[np.ndarray] = []

    def has(self, hashes: np.ndarray) -> np.ndarray:
        """Which of these have been met."""
        found = np.zeros(len(hashes), bool)
        for run in self._runs:
            places = np.minimum(np.searchsorted(run, hashes), len(run) - 1)
            found |= run[places] == hashes
        return found

    def add(self, hashes: np.ndarray) -> np.ndarray:
        """Remember these. The result marks those that are met for the first time."""
        new, places = np.unique(hashes, return_index=True)
        unseen = ~self.has(new)
        new, places = new[unseen], places[unseen]
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = np.concatenate([self._runs.pop(), new])
            new.sort(kind="stable")
        if len(new):
            self._runs.append(new)
        first = np.zeros(len(hashes), bool)
        first[places] = True
        return first

"""Passes over the pairings, in batches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from srsadapt import progress
from srsadapt.training.retrofit.contrastive import Loss, contrastive_gradients
from srsadapt.training.retrofit.knowledge import Pairing
from srsadapt.training.retrofit.word_space import WordSpace

_BATCH = 512
_FEWEST_STEPS = 12  # a short glossary is passed through more often, or its words would hardly move


class Batch(NamedTuple):
    left: np.ndarray  # texts, by their numbers
    right: np.ndarray
    concepts: np.ndarray
    bystanders: np.ndarray  # the vectors of random words, with which a small batch is filled up

    def gradients(self, left: np.ndarray, right: np.ndarray, loss: Loss) -> tuple[np.ndarray, np.ndarray]:
        """Without bystanders, a few concepts would have only each other to move away from, however related."""
        groups = np.concatenate([self.concepts, self.concepts.max() + 1 + np.arange(len(self.bystanders))])
        left, right = np.concatenate([left, self.bystanders]), np.concatenate([right, self.bystanders])
        by_left, by_right = contrastive_gradients(left, right, groups, loss)
        return by_left[: len(self.left)], by_right[: len(self.left)]


def batches(
    pairings: Sequence[Pairing], epochs: int, space: WordSpace, rng: np.random.Generator, label: str
) -> Iterator[Batch]:
    starts = np.array([(left.start, right.start) for left, right, _ in pairings])
    sizes = np.array([(len(left), len(right)) for left, right, _ in pairings])
    concepts = np.array([pairing.concept for pairing in pairings])
    among_one_run = starts[:, 0] == starts[:, 1]
    steps_an_epoch = -(-len(pairings) // _BATCH)
    epochs = max(epochs, _FEWEST_STEPS // steps_an_epoch)
    with progress.task(label, epochs * steps_an_epoch) as advance:
        for _ in range(epochs):
            left = rng.integers(sizes[:, 0])
            right = rng.integers(sizes[:, 1] - among_one_run)
            right += among_one_run & (right >= left)  # a name is never its own partner
            for rows in np.array_split(rng.permutation(len(pairings)), steps_an_epoch):
                bystanders = space.directions[rng.integers(len(space.words), size=_BATCH - len(rows))]
                yield Batch(starts[rows, 0] + left[rows], starts[rows, 1] + right[rows], concepts[rows], bystanders)
                advance(1)


def word_counts(texts: Sequence[Sequence[str]], space: WordSpace) -> csr_array:
    """A row for each text, and a column for each word of the space."""
    columns = space.rows(word for words in texts for word in words)
    ends = np.cumsum([0, *map(len, texts)])
    return csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(texts), len(space.words)))

"""Two models as one: the second is turned into the first's space, and the words that both have are averaged."""

from collections.abc import Collection

import numpy as np

from srsadapt.errors import InputError
from srsadapt.training.retrofit.word_space import WordSpace
from srsadapt.vectors import unit

_MOST_ANCHORS = 30_000
_FEWEST_ANCHORS = 10


def turned_into(space: WordSpace, other: WordSpace, anchors: Collection[str], name: str) -> WordSpace:
    """The other space, under the rotation that best lays its anchor words on this one's (orthogonal Procrustes)."""
    shared = [word for word in other.words if word in anchors and word in space.row_of][:_MOST_ANCHORS]
    if len(shared) < _FEWEST_ANCHORS:
        raise InputError(
            f"{name} cannot be joined: only {len(shared)} of its words have a counterpart in the first model, and it "
            f"takes {_FEWEST_ANCHORS}. Check --lang, or give a terminology with more translations."
        )
    covariance = other.directions[other.rows(shared)].T @ unit(space.directions[space.rows(shared)])
    left, _, right = np.linalg.svd(covariance, full_matrices=False)
    return WordSpace(other.words, unit(other.directions @ (left @ right)), other.weights, other.ranks)


def joined(space: WordSpace, other: WordSpace, share: float) -> WordSpace:
    """All the words of two spaces that lie alike. In a word that both have, the other has this share."""
    shared = [word for word in other.words if word in space.row_of]
    ours, theirs = space.part(space.rows(shared)), other.part(other.rows(shared))
    lengths = np.maximum(np.linalg.norm(ours.directions, axis=1, keepdims=True), 1)
    ours.directions = (1 - share) * ours.directions + share * lengths * theirs.directions
    return space.replaced_by(ours).followed_by(other)

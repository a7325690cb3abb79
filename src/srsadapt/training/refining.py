"""Changes to trained vectors that make their cosines better measures of relatedness."""

from collections.abc import Iterator

import numpy as np

from srsadapt.training.settings import Settings
from srsadapt.training.trained import Trained

_ROWS_AT_ONCE = 10_000


def _blocks(matrix: np.ndarray) -> Iterator[np.ndarray]:
    return (matrix[start : start + _ROWS_AT_ONCE] for start in range(0, len(matrix), _ROWS_AT_ONCE))


def refine(model: Trained, settings: Settings) -> None:
    """In place. The n-gram rows move with the words, so that unseen words land in the same space."""
    if settings.add_context:
        # Without their own mean, which would shift the known words away from the unseen ones.
        mean = model.contexts.mean(axis=0, dtype=np.float64).astype(np.float32)
        for vectors, contexts in zip(_blocks(model.vectors), _blocks(model.contexts), strict=True):
            vectors += np.float32(settings.add_context) * (contexts - mean)
    if settings.centre or settings.remove_components:
        # All words share a common direction and a few that mostly tell frequency (Mu and Viswanath, 2018).
        mean = model.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        scatter = np.sum(
            [(block - mean).T @ (block - mean) for block in _blocks(model.vectors)], axis=0, dtype=np.float64
        )
        top = np.linalg.eigh(scatter)[1][:, ::-1][:, : settings.remove_components].astype(np.float32)
        for matrix in (model.vectors, *([model.ngrams.rows] if model.ngrams else [])):
            for block in _blocks(matrix):
                block -= mean
                block -= block @ top @ top.T

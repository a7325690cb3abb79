"""Changes to trained vectors that make their cosines better measures of relatedness."""

from collections.abc import Iterator

import numpy as np

from srsadapt.training.settings import VectorSettings
from srsadapt.training.trained import TrainedVectors

_ROWS_AT_ONCE = 10_000


def _blocks(matrix: np.ndarray) -> Iterator[np.ndarray]:
    return (matrix[start : start + _ROWS_AT_ONCE] for start in range(0, len(matrix), _ROWS_AT_ONCE))


def refine(model: TrainedVectors, settings: VectorSettings) -> None:
    """Apply the refinements that the settings ask for, in place."""
    if settings.add_context:
        _add_context(model, settings.add_context)
    if settings.centre or settings.remove_components:
        _remove_common_directions(model, settings.remove_components)


def _add_context(model: TrainedVectors, weight: float) -> None:
    """The output vectors are centred first: their mean would shift the known words away from the unseen ones."""
    mean = model.contexts.mean(axis=0, dtype=np.float64).astype(np.float32)
    for vectors, contexts in zip(_blocks(model.vectors), _blocks(model.contexts), strict=True):
        vectors += np.float32(weight) * (contexts - mean)


def _remove_common_directions(model: TrainedVectors, components: int) -> None:
    """All words share a mean, and a few directions that mostly tell frequency (Mu and Viswanath, 2018)."""
    mean = model.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    scatter = np.sum([(block - mean).T @ (block - mean) for block in _blocks(model.vectors)], axis=0, dtype=np.float64)
    largest_first = np.linalg.eigh(scatter).eigenvectors[:, ::-1]
    directions = largest_first[:, :components].astype(np.float32)
    matrices = [model.vectors]
    if model.ngrams:  # they move with the words, so that unseen words land in the same space
        matrices.append(model.ngrams.rows)
    for matrix in matrices:
        for block in _blocks(matrix):
            block -= mean
            block -= block @ directions @ directions.T

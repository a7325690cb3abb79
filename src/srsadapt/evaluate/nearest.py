"""Exact nearest neighbours by cosine, in one pass over a model and in flat memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.vectors import Casing, Model, WordModel, unit

_ROWS_AT_ONCE = 2_000


class Nearest(NamedTuple):
    keys: np.ndarray  # a row a query, nearest first; None where the model has too few words
    cosines: np.ndarray


def with_vocabulary(model: Model) -> WordModel:
    if model.vocabulary is None:
        raise InputError(
            f"{model.name} has no vocabulary to find neighbours in. Use a word2vec, GloVe or fastText model."
        )
    return model.vocabulary


def nearest(model: WordModel, queries: np.ndarray, own_keys: Sequence[str], casing: Casing, k: int) -> Nearest:
    """A query's own key, in any spelling that folds to it, is no neighbour. Ties go to the earlier row."""
    queries_of = defaultdict(list)
    for number, key in enumerate(own_keys):
        queries_of[casing.form(key)].append(number)
    queries = unit(queries).astype(np.float32)
    best = np.full((len(queries), k), -np.inf, np.float32)
    keys = np.full((len(queries), k), None, object)
    batches = progress.track(_batches(model.in_language(casing.lang)), f"Finding neighbours in {model.name}")
    for batch, (words, matrix) in enumerate(batches):
        cosines = queries @ unit(matrix).T
        for column, key in enumerate(casing.form("\0".join(words)).split("\0")):
            if key in queries_of:
                cosines[queries_of[key], column] = -np.inf
        cosines[:, ~matrix.any(axis=1)] = -np.inf
        # After the first batches, few rows beat a query's k-th best, so only those few are sorted.
        floor = best[:, -1]
        if not batch and len(words) > k:
            floor = np.nextafter(np.partition(cosines, -k, axis=1)[:, -k], -np.inf)
        query, row = np.divmod(np.flatnonzero(cosines > floor[:, None]), len(words))
        changed = np.unique(query)
        # Each changed query's k best so far and its new rows go into one list, sorted by query and then by cosine.
        owners = np.concatenate([np.repeat(changed, k), query])
        values = np.concatenate([best[changed].ravel(), cosines[query, row]])
        order = np.lexsort((-values, owners))
        top = order[np.searchsorted(owners[order], changed)[:, None] + np.arange(k)]
        best[changed] = values[top]
        keys[changed] = np.concatenate([keys[changed].ravel(), words[row]])[top]
    return Nearest(keys, best)


def _batches(model: WordModel) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    words: list[str] = []
    matrices = []
    for block in model.blocks():
        for first in range(0, block.size, _ROWS_AT_ONCE):
            keys, matrix = block.read(range(first, min(block.size, first + _ROWS_AT_ONCE)))
            if not np.isfinite(matrix).all():
                raise model.damaged("a vector holds NaN or infinity")
            words += keys
            matrices.append(matrix)
            if len(words) >= _ROWS_AT_ONCE // 2:
                yield np.array(words, object), np.concatenate(matrices)
                words, matrices = [], []
    if words:
        yield np.array(words, object), np.concatenate(matrices)

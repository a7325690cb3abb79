"""A retrofitted space as the writers of model files take it."""

from collections.abc import Mapping

import numpy as np

from srsadapt.training.retrofit.ngram_table import NgramScheme, NgramTable
from srsadapt.training.retrofit.word_space import WordSpace
from srsadapt.training.settings import ModelFormat, VectorSettings
from srsadapt.training.trained import NgramRows, TrainedVectors


def as_stored(
    space: WordSpace, settings: VectorSettings, format: ModelFormat, counts: Mapping[str, int]
) -> TrainedVectors:
    """fastText's format wants counts and output vectors. A word that `counts` lacks has 1, and the output is zero."""
    ngrams = None
    if format is ModelFormat.FASTTEXT and settings.has_ngrams:
        scheme = NgramScheme(settings.min_n, settings.max_n, settings.buckets)
        table = NgramTable.fit(scheme, space, np.random.default_rng(settings.seed))
        ngrams = NgramRows(table.rows, table.row_of_bucket)
    vectors = space.vectors()
    return TrainedVectors(
        space.words,
        counts=np.array([counts.get(word, 1) for word in space.words]),
        vectors=vectors,
        contexts=np.broadcast_to(np.float32(0), vectors.shape),
        ngrams=ngrams,
    )

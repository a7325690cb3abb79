"""How much a model's geometry tells of word frequency, which has nothing to do with meaning (Schnabel et al., 2015)."""

from collections.abc import Sequence

import numpy as np

from srsadapt.evaluate.nearest import nearest, with_vocabulary
from srsadapt.stats.correlation import correlations
from srsadapt.vectors import Casing, Model, WordModel

_PROBES = 1_000
_NEIGHBOURS = 10
_EXACT = Casing(fold=False)


def frequency_correlations(models: Sequence[Model]) -> list[float | None]:
    """Spearman's, between a word's frequency rank and the mean log rank of its ten nearest neighbours.

    The models are of one corpus, and the same thousand words are used for all: evenly spread over the smallest
    vocabulary.
    """
    vocabularies = [with_vocabulary(model) for model in models]
    smallest = min((list(vocabulary.labels()) for vocabulary in vocabularies), key=len)
    probes = smallest[:: max(1, len(smallest) // _PROBES)]
    return [_frequency_correlation(vocabulary, probes) for vocabulary in vocabularies]


def _frequency_correlation(model: WordModel, probes: list[str]) -> float | None:
    rank = {word: place for place, word in enumerate(model.labels(), 1)}
    hits = model.fetch(probes, _EXACT).known.values()
    words = [hit.key for hit in hits]
    neighbours = nearest(model, np.array([hit.vector for hit in hits]), words, _EXACT, _NEIGHBOURS).keys
    mean_log_ranks = [np.log([rank[key] for key in row if key is not None]).mean() for row in neighbours]
    _, spearman = correlations([rank[word] for word in words], mean_log_ranks)
    return spearman

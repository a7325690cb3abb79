"""How much a model's geometry tells of word frequency, which has nothing to do with meaning (Schnabel et al., 2015)."""

from collections.abc import Sequence

import numpy as np

from srsadapt.evaluate.nearest import nearest, with_vocabulary
from srsadapt.stats.correlation import correlations
from srsadapt.vectors import Model, WordModel, key_form

_PROBES = 1_000
_NEIGHBOURS = 10


def frequency_correlations(models: Sequence[Model]) -> list[float | None]:
    """Spearman's, between a word's frequency rank and the mean log rank of its ten nearest neighbours.

    The models are of one corpus, and the same thousand words are used for all: evenly spread over the smallest
    vocabulary.
    """
    readable = list(map(with_vocabulary, models))
    smallest = min(map(_words, readable), key=len)
    probes = smallest[:: max(1, len(smallest) // _PROBES)]
    results = []
    for model in readable:
        rank = {word: place for place, word in enumerate(_words(model), 1)}
        hits = list(model.fetch({key_form(word, False) for word in probes}, False).known.values())
        own = [hit.key for hit in hits]
        keys, _ = nearest(model, np.array([hit.vector for hit in hits]), own, False, _NEIGHBOURS)
        around = [np.log([rank[key] for key in row if key is not None]).mean() for row in keys]
        results.append(correlations([rank[key] for key in own], around)[1])
    return results


def _words(model: WordModel) -> list[str]:
    return [word for block in model.blocks() for word in block.labels.split("\0")]

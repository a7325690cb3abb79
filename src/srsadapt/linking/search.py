"""Exact search for each mention's nearest concepts. Names go by in blocks, so memory does not grow with the model."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from srsadapt import progress
from srsadapt.linking.kernel import keep_best
from srsadapt.linking.names import NameTable
from srsadapt.linking.ngrams import NgramIndex, words_of
from srsadapt.linking.text_vectors import MOST_AT_ONCE, text_vectors
from srsadapt.terminology.listed import ENGLISH
from srsadapt.vectors import Model

NGRAM_SHARE = 0.4  # of the sum; chosen on development sets
_NAMES_AT_ONCE = 4_096  # one mention's scores for them stay in the processor's nearest cache
_MENTIONS_AT_ONCE = 512
_LEAST_DEPTH = 3  # leaves room for a tie
SAME_WORDS = 0.9999  # a score above it is that of a name with just the mention's words


class Ranking(NamedTuple):
    """A row for each mention, the nearest concept first. Where there are too few, the concept is -1."""

    scores: np.ndarray
    concepts: np.ndarray
    names: np.ndarray  # the number of the name that gave the concept its score
    overall: np.ndarray  # what all of the concept's names score together


class NameSearch:
    """A concept's score is that of its best name: a weighted sum of the model's cosine and the n-grams'."""

    def __init__(self, names: NameTable) -> None:
        names.group_by_concept()
        self.names = names
        self.lang = names.lang.tag if names.lang else None
        self._concepts, self._bonuses = np.array(names.concepts), np.array(names.bonuses)
        # A block starts with a concept's first name.
        starts = np.unique(np.searchsorted(self._concepts, self._concepts[::_NAMES_AT_ONCE])).tolist()
        self._blocks = [slice(start, stop) for start, stop in pairwise([*starts, len(names.texts)])]
        self._last_model: Model | None = None
        self._last_blocks: list[np.ndarray] = []  # its vectors of the names, if they are few enough to keep

    @cached_property
    def ngrams(self) -> NgramIndex:
        lang = self.names.lang
        return NgramIndex(self.names.texts, self._blocks, cognates=lang is not None and lang.code != ENGLISH)

    def rank(
        self, mentions: Sequence[str], model: Model | None, ngram_shares: Sequence[float], depth: int
    ) -> list[Ranking]:
        """The `depth` nearest concepts, once for each share of the n-grams. With no model, the share must be 1."""
        rankings = [_empty_ranking(len(mentions), max(depth, _LEAST_DEPTH)) for _ in ngram_shares]
        mention_ngrams = self.ngrams.vectors(mentions)
        mention_vectors, name_blocks = self._vectors(mentions, model)
        groups = [slice(start, start + _MENTIONS_AT_ONCE) for start in range(0, len(mentions), _MENTIONS_AT_ONCE)]
        ngrams_of_groups = [_arrays(mention_ngrams[group]) for group in groups]
        blocks = zip(self._blocks, self.ngrams.postings, name_blocks, strict=False)
        for names, postings, name_vectors in progress.track(blocks, "Linking", len(self._blocks)):
            bonuses, concepts = self._bonuses[names], self._concepts[names]
            for group, ngrams in zip(groups, ngrams_of_groups, strict=True):
                cosines = mention_vectors[group] @ name_vectors.T
                for share, ranking in zip(ngram_shares, rankings, strict=True):
                    best = tuple(array[group] for array in ranking)
                    keep_best(cosines, float(share), ngrams, _arrays(postings), bonuses, concepts, names.start, best)
        for share, ranking in zip(ngram_shares, rankings, strict=True):
            if share > 0:
                self._settle_word_order(mentions, ranking)
        return [Ranking(*(array[:, :depth] for array in ranking)) for ranking in rankings]

    def _settle_word_order(self, mentions: Sequence[str], ranking: Ranking) -> None:
        """Names of the same words tie. Put first the one in the mention's order: right to left, not left to right."""
        for row in np.flatnonzero(ranking.scores[:, 1] > SAME_WORDS).tolist():
            tied = ranking.names[row, ranking.scores[row] > SAME_WORDS]
            words = words_of(mentions[row])
            order = np.argsort([words_of(self.names.texts[name]) != words for name in tied], kind="stable")
            for array in ranking:
                array[row, : len(tied)] = array[row, order]

    def _vectors(self, mentions: Sequence[str], model: Model | None) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        """The mentions' vectors, and the names' in blocks."""
        if model is None:
            nothing = np.empty((0, 0), np.float32)
            return nothing, repeat(nothing)
        texts = self.names.texts
        if model is not self._last_model and len(texts) + len(mentions) <= MOST_AT_ONCE:
            vectors = self._embedded([*texts, *mentions], model)  # together, as a model's file is then read once
            self._last_model, self._last_blocks = model, [vectors[block] for block in self._blocks]
            return vectors[len(texts) :], self._last_blocks
        if model is self._last_model:
            return self._embedded(mentions, model), self._last_blocks
        return self._embedded(mentions, model), text_vectors(model, texts, self.lang, self._blocks)

    def _embedded(self, texts: Sequence[str], model: Model) -> np.ndarray:
        blocks = [slice(start, start + MOST_AT_ONCE) for start in range(0, len(texts), MOST_AT_ONCE)]
        return np.concatenate(list(text_vectors(model, texts, self.lang, blocks)))


def _empty_ranking(mentions: int, depth: int) -> Ranking:
    shape = mentions, depth
    nothing = np.full(shape, -1, np.int32)
    return Ranking(np.full(shape, -np.inf, np.float32), nothing, nothing.copy(), np.zeros(shape, np.float32))


def _arrays(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In one set of types, so that the kernel is compiled once."""
    starts, columns = matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False)
    return starts, columns, matrix.data.astype(np.float32, copy=False)

"""All that a tagger is told of a text before it has learnt anything: vectors, a transformer, a terminology's names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.errors import InputError
from srsadapt.ner.encoders import load_for_words
from srsadapt.ner.gazetteer import Gazetteer
from srsadapt.ner.text_rules import TextRules
from srsadapt.ner.word_vectors import TaggerVectors, other_vectors
from srsadapt.vectors import ModelSpec, Transformer


@dataclass(frozen=True)
class Stack:
    rules: TextRules
    vectors: list[TaggerVectors]
    transformer: Transformer | None = None
    gazetteer: Gazetteer | None = None

    def word_vectors(self, words: Sequence[str], with_commonness: bool) -> np.ndarray:
        """A row a word: each model's vector in turn."""
        parts = [vectors.vectors(words, with_commonness) for vectors in self.vectors]
        return np.hstack([np.empty((len(words), 0), np.float32), *parts])

    def knows(self, word: str) -> bool:
        return any(vectors.knows(word) for vectors in self.vectors)

    def use_encoder(self, spec: ModelSpec) -> None:
        """Take new words' vectors from this model, which must be one of those that gave the others theirs."""
        waiting = [vectors for vectors in self.vectors if vectors.is_from_encoder]
        if not waiting:
            raise InputError("This tagger holds all the vectors that it needs. Leave out --vectors.")
        model = load_for_words(spec)
        if not any(vectors.accept_encoder(model) for vectors in waiting):
            raise other_vectors(model)

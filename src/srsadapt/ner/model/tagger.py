"""A network, with all that it needs to find entities in text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from srsadapt.ner.documents import Entity
from srsadapt.ner.model.devices import has_gpu, seeded
from srsadapt.ner.model.inputs import FIRST_CHARACTER, Words, batches
from srsadapt.ner.model.network import Network
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.tags import TagSet, runs
from srsadapt.ner.tokens import Tokens
from srsadapt.ner.word_vectors import TaggerVectors
from srsadapt.text import fold

_TOKENS_AT_ONCE = 4_000


@dataclass(frozen=True)
class Inventory:
    """What the training split holds."""

    types: list[str]
    alphabet: str
    words: list[str]  # those with a learnt vector

    @classmethod
    def of(cls, documents: Sequence[Tokens], types: set[str], settings: TaggerSettings) -> "Inventory":
        words = Counter(word for tokens in documents for word in tokens.words)
        # Rare characters stay unknown, so that the network learns what to make of an unknown one.
        characters = Counter("".join(words) if settings.characters != "none" else "")
        alphabet = "".join(sorted(c for c, count in characters.items() if count > 1 or c.isascii()))
        return cls(sorted(types), alphabet, sorted(set(map(fold, words))) if settings.embeddings != "fixed" else [])


class Tagger:
    def __init__(self, settings: TaggerSettings, inventory: Inventory, lexicon: TaggerVectors) -> None:
        self.settings, self.inventory, self.lexicon = settings, inventory, lexicon
        self.tags = TagSet(inventory.types, settings.scheme)
        self._learnt = {word: row for row, word in enumerate(inventory.words, 1)}
        self._vectors_of = partial(lexicon.vectors, with_commonness=settings.commonness)
        dim, characters = self._vectors_of([]).shape[1], FIRST_CHARACTER + len(inventory.alphabet)
        with seeded(settings.seed):
            self.network = Network(settings, dim, characters, len(inventory.words), self.tags.allowed())
        self.network.to("cuda" if has_gpu() else "cpu").eval()

    def words_of(self, documents: Sequence[Tokens]) -> Words:
        return Words(documents, self._vectors_of, self.inventory.alphabet, self._learnt)

    def predict(self, documents: Sequence[Tokens], words: Words | None = None) -> list[list[Entity]]:
        words = words or self.words_of(documents)
        sentences = [sentence for tokens in documents for sentence in words.sentences(tokens)]
        homes = [(number, first) for number, tokens in enumerate(documents) for first, _ in tokens.sentences]
        found: list[list[Entity]] = [[] for _ in documents]
        for places, batch in batches(sentences, _TOKENS_AT_ONCE, _TOKENS_AT_ONCE):
            tags = self.network.best_tags(words, batch)
            for column in np.flatnonzero(tags.any(axis=0)).tolist():
                number, offset = homes[places[column]]
                for first, after, kind in runs(map(self.tags.names.__getitem__, tags[:, column].tolist())):
                    found[number].append(documents[number].entity((offset + first, offset + after, kind)))
        return [sorted(entities) for entities in found]

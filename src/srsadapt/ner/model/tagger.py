"""A network, with all that it needs to find entities in text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.annotated.documents import Entity
from srsadapt.annotated.tag_runs import runs
from srsadapt.ner.model.devices import has_gpu, seeded
from srsadapt.ner.model.inputs import FIRST_CHARACTER, WordFeatures, batches, spell
from srsadapt.ner.model.network import Network
from srsadapt.ner.settings import CharacterLayer, Embeddings, TaggerSettings
from srsadapt.ner.tags import TagSet
from srsadapt.ner.text_rules import TextRules
from srsadapt.ner.tokens import Tokens
from srsadapt.ner.word_vectors import TaggerVectors

_TOKENS_AT_ONCE = 4_000


@dataclass(frozen=True)
class Inventory:
    """What the training split holds."""

    types: list[str]
    alphabet: str
    words: list[str]  # those with a learnt vector

    @classmethod
    def of(cls, words: set[str], types: set[str], settings: TaggerSettings, rules: TextRules) -> "Inventory":
        alphabet, learnt = [], set()
        if settings.characters != CharacterLayer.NONE:
            # Rare characters stay unknown, so that the network learns what to make of an unknown one.
            counts = Counter("".join(words))
            alphabet = [character for character, count in counts.items() if count > 1 or character.isascii()]
        if settings.embeddings != Embeddings.FIXED:
            learnt = set(map(rules.lower, words))
        return cls(sorted(types), "".join(sorted(alphabet)), sorted(learnt))


class TaggerModel:
    def __init__(self, settings: TaggerSettings, inventory: Inventory, vectors: TaggerVectors) -> None:
        self.settings = settings
        self.inventory = inventory
        self.vectors = vectors
        self.rules = vectors.rules
        self.tags = TagSet(inventory.types, settings.scheme)
        self._learnt_row_of = {word: row for row, word in enumerate(inventory.words, 1)}
        dim = vectors.vectors([], settings.commonness).shape[1]
        characters = FIRST_CHARACTER + len(inventory.alphabet)
        with seeded(settings.seed):
            self.network = Network(settings, dim, characters, len(inventory.words), self.tags.allowed())
        self.network.to("cuda" if has_gpu() else "cpu").eval()

    def features_of(self, documents: Sequence[Tokens]) -> WordFeatures:
        words = list(dict.fromkeys(word for tokens in documents for word in tokens.words))
        return WordFeatures(
            number_of={word: number for number, word in enumerate(words)},
            vectors=self.vectors.vectors(words, self.settings.commonness),
            learnt_rows=np.array([self._learnt_row_of.get(self.rules.lower(word), 0) for word in words], np.int64),
            spellings=spell(words, self.inventory.alphabet),
        )

    def predict(self, documents: Sequence[Tokens], features: WordFeatures | None = None) -> list[list[Entity]]:
        """Each document's entities. `features` spares working out those of the documents' words again."""
        features = features or self.features_of(documents)
        sentences = [sentence for tokens in documents for sentence in features.sentences(tokens)]
        origins = [(number, first) for number, tokens in enumerate(documents) for first, _ in tokens.sentences]
        found: list[list[Entity]] = [[] for _ in documents]
        for places, batch in batches(sentences, _TOKENS_AT_ONCE, _TOKENS_AT_ONCE):
            tags = self.network.best_tags(features, batch)
            for column in np.flatnonzero(tags.any(axis=0)).tolist():
                number, offset = origins[places[column]]
                names = [self.tags.names[tag] for tag in tags[:, column].tolist()]
                for first, after, kind in runs(names):
                    found[number].append(documents[number].entity((offset + first, offset + after, kind)))
        return [sorted(entities) for entities in found]

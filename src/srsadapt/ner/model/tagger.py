"""One network or several, with all that they need to find entities in text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from srsadapt.annotated.documents import Entity
from srsadapt.annotated.tag_runs import runs
from srsadapt.ner.model import crf
from srsadapt.ner.model.context import ContextEncoder
from srsadapt.ner.model.devices import device, seeded
from srsadapt.ner.model.inputs import FIRST_CHARACTER, EncodedDocument, Features, SentenceBatch, batches, encode, spell
from srsadapt.ner.model.network import Network
from srsadapt.ner.settings import CharacterLayer, Embeddings, TaggerSettings
from srsadapt.ner.stack import Stack
from srsadapt.ner.tags import TagSet
from srsadapt.ner.tokens import Tokens

_TOKENS_AT_ONCE = 4_000


@dataclass(frozen=True)
class Inventory:
    """What the training split holds."""

    types: list[str]
    alphabet: str
    words: list[str]  # those with a learnt vector

    @classmethod
    def of(cls, words: set[str], types: set[str], settings: TaggerSettings, stack: Stack) -> "Inventory":
        alphabet, learnt = [], set()
        if settings.characters != CharacterLayer.NONE:
            # Rare characters stay unknown, so that the network learns what to make of an unknown one.
            counts = Counter("".join(words))
            alphabet = [character for character, count in counts.items() if count > 1 or character.isascii()]
        if settings.embeddings != Embeddings.FIXED and stack.vectors:
            learnt = set(map(stack.rules.lower, words))
        return cls(sorted(types), "".join(sorted(alphabet)), sorted(learnt))


class TaggerModel:
    def __init__(self, settings: TaggerSettings, inventory: Inventory, stack: Stack) -> None:
        self.settings = settings
        self.inventory = inventory
        self.stack = stack
        self.rules = stack.rules
        self.tags = TagSet(inventory.types, settings.scheme)
        self._learnt_row_of = {word: row for row, word in enumerate(inventory.words, 1)}
        characters = FIRST_CHARACTER + len(inventory.alphabet)
        self.networks: list[Network] = []
        for member in settings.members():
            with seeded(member.seed):
                network = Network(member, stack, characters, len(inventory.words), self.tags.allowed())
            self.networks.append(network.to(device()).eval())

    def encode(
        self, documents: Sequence[Tokens], context: np.ndarray | None = None
    ) -> tuple[Features, list[EncodedDocument]]:
        """`context` is the tokens' vectors from a fixed transformer, if they have been computed already."""
        gazetteer = self.stack.gazetteer
        words, marks, encoded = encode(documents, gazetteer)
        if context is None and self._fixed_encoder:
            context = np.empty((sum(len(tokens.words) for tokens in documents), self._fixed_encoder.width), np.float16)
            self._fixed_encoder.fill(context, documents)
        features = Features(
            words=words,
            vectors=self.stack.word_vectors(words, self.settings.commonness),
            matches=gazetteer.features(words, marks) if gazetteer else None,
            learnt_rows=np.array([self._learnt_row_of.get(self.rules.lower(word), 0) for word in words], np.int64),
            spellings=spell(words, self.inventory.alphabet),
            context=context,
        )
        return features, encoded

    def predict(self, documents: Sequence[Tokens], context: np.ndarray | None = None) -> list[list[Entity]]:
        """Each document's entities."""
        return self.predict_encoded(*self.encode(documents, context))

    def predict_encoded(self, features: Features, documents: Sequence[EncodedDocument]) -> list[list[Entity]]:
        sentences = [rows[first:after] for tokens, rows in documents for first, after in tokens.sentences]
        origins = [(number, first) for number, (tokens, _) in enumerate(documents) for first, _ in tokens.sentences]
        found: list[list[Entity]] = [[] for _ in documents]
        for places, batch in batches(sentences, _TOKENS_AT_ONCE, _TOKENS_AT_ONCE):
            tags = self._best_tags(features, batch)
            for column in np.flatnonzero(tags.any(axis=0)).tolist():
                number, offset = origins[places[column]]
                names = [self.tags.names[tag] for tag in tags[:, column].tolist()]
                for first, after, kind in runs(names):
                    found[number].append(documents[number].tokens.entity((offset + first, offset + after, kind)))
        return [sorted(entities) for entities in found]

    def _best_tags(self, features: Features, batch: SentenceBatch) -> np.ndarray:
        """With the networks' scores summed, this is the sequence that has the highest product of probabilities."""
        with torch.inference_mode():
            scores = torch.stack([network(features, batch) for network in self.networks]).sum(dim=0)
            steps = torch.stack([network.steps() for network in self.networks]).sum(dim=0)
        return crf.viterbi(scores.cpu().numpy(), steps.cpu().numpy(), batch.lengths)

    @cached_property
    def _fixed_encoder(self) -> ContextEncoder | None:
        if self.stack.transformer is None or self.settings.embeddings == Embeddings.TUNED:
            return None
        with seeded(0):
            encoder: ContextEncoder = ContextEncoder(self.stack.transformer).to(device())
        return encoder

"""What all the networks that learn from one corpus with one stack have in common. It is worked out once."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from srsadapt import files
from srsadapt.annotated.documents import AnnotatedDocument, types_in
from srsadapt.ner.model.context import ContextEncoder
from srsadapt.ner.model.devices import device, seeded
from srsadapt.ner.model.tagger import Inventory, TaggerModel
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.stack import Stack
from srsadapt.ner.tokens import Tokens
from srsadapt.vectors import Transformer


@dataclass(frozen=True)
class TrainingSet:
    train: list[AnnotatedDocument]
    dev: list[AnnotatedDocument]
    tokens: list[Tokens]  # of both in turn
    test_tokens: list[Tokens]
    stack: Stack
    context_path: Path | None  # the tokens' vectors from a fixed transformer. Processes share the file's memory

    def untrained(self, settings: TaggerSettings) -> TaggerModel:
        words = {word for tokens in self.tokens[: len(self.train)] for word in tokens.words}
        return TaggerModel(settings, Inventory.of(words, types_in(self.train), settings, self.stack), self.stack)

    def context(self) -> np.ndarray | None:
        return np.load(self.context_path, mmap_mode="r") if self.context_path else None

    def test_context(self) -> np.ndarray | None:
        context = self.context()
        return None if context is None else context[sum(len(tokens.words) for tokens in self.tokens) :]


def store_context(path: Path, transformer: Transformer, documents: list[Tokens]) -> None:
    with seeded(0):
        encoder = ContextEncoder(transformer).to(device())
    shape = sum(len(tokens.words) for tokens in documents), encoder.width
    with files.atomic_path(path) as partial:
        rows = np.lib.format.open_memmap(partial, "w+", np.float16, shape)
        encoder.fill(rows, documents)
        rows.flush()
        del rows  # Windows renames no file that is mapped

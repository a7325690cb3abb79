"""Training, an epoch at a time, until the development split shows no more gain."""

import copy
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.ner.documents import AnnotatedDocument
from srsadapt.ner.model.checkpoint import TaggerCheckpoint
from srsadapt.ner.model.sampler import Sampler
from srsadapt.ner.model.tagger import Inventory, Tagger
from srsadapt.ner.scoring import f1, tallies
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.tokens import tokenize
from srsadapt.ner.word_vectors import lexicon_of, no_lexicon
from srsadapt.progress import log
from srsadapt.vectors import Model

_LARGEST_GRADIENT = 5.0  # of one sentence


class Fitting:
    """The tagger's network is the one that is scored and kept. It follows the learner's, at once or as a mean."""

    def __init__(
        self,
        train: Sequence[AnnotatedDocument],
        dev: Sequence[AnnotatedDocument],
        vectors: Model | None,
        settings: TaggerSettings,
        more_words: Collection[str] = (),
    ) -> None:
        self._settings, self._dev = settings, dev
        tokens, self._dev_tokens = list(map(tokenize, train)), list(map(tokenize, dev))
        needed = {word for each in (*tokens, *self._dev_tokens) for word in each.words}.union(more_words)
        lexicon = lexicon_of(vectors, needed) if vectors else no_lexicon(settings.random_dim)
        types = {entity.type for document in train for entity in document.entities}
        self.tagger = Tagger(settings, Inventory.of(tokens, types, settings), lexicon)
        self._words = self.tagger.words_of([*tokens, *self._dev_tokens])
        self._lessons = Sampler(train, tokens, self._words, self.tagger.tags)
        both = [*train, *(d.without({e.type for e in d.entities} - types) for d in dev)]
        self._all_lessons = partial(Sampler, both, tokens + self._dev_tokens, self._words, self.tagger.tags)
        self._learner = copy.deepcopy(self.tagger.network).train()
        self._weights = [weight for weight in self._learner.parameters() if weight.requires_grad]
        kind = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.SGD
        self._optimizer = kind(self._weights, lr=settings.rate, fused=True)

    def run(self, checkpoint_path: Path, key: str, label: str = "Epoch") -> list[float]:
        """The result is each epoch's strict F1 on the development split. A kill during the refit repeats it."""
        network, settings = self.tagger.network, self._settings
        best = copy.deepcopy(network)
        checkpoint = TaggerCheckpoint(checkpoint_path, key, [self._learner, network, best], self._optimizer)
        if history := checkpoint.restore():
            log.info("Going on after epoch %d.", len(history))
        while len(history) < settings.epochs and not _has_stalled(history, settings.patience):
            self.train_epoch(len(history), f"{label} {len(history) + 1}")
            history.append(self.dev_score())
            if history[-1] >= max(history):
                best.load_state_dict(network.state_dict())
            checkpoint.save(history)
            log.info("%s %d: development F1 %.3f, best %.3f.", label, len(history), history[-1], max(history))
        network.load_state_dict(best.state_dict())
        if count := settings.refit_after(len(history)):
            self._learner.load_state_dict(best.state_dict())
            self._lessons = self._all_lessons()
            for number in range(count):
                self.train_epoch(len(history) + number, f"With the development split, {number + 1} of {count}")
        return history

    def train_epoch(self, number: int, label: str) -> None:
        settings = self._settings
        rng = np.random.default_rng([settings.seed, number])  # so that a resumed run draws the same
        lessons = self._lessons.epoch(settings, rng)
        kept = [weight for weight in self.tagger.network.parameters() if weight.requires_grad]
        with progress.task(label, sum(int(batch.lengths.sum()) for batch in lessons), "tokens") as advance:
            for step, batch in enumerate(lessons, number * len(lessons)):
                self._optimizer.zero_grad()
                loss = self._learner.loss(self._words, batch, rng)
                if not loss.isfinite():
                    raise InputError("Training diverged, and no tagger was saved. Use a lower --rate.")
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self._weights, _LARGEST_GRADIENT * settings.batch**0.5, foreach=True)
                self._optimizer.step()
                if settings.average:
                    self._follow(kept, 1 / max(1, min(step / 4, settings.average * len(lessons))))
                advance(int(batch.lengths.sum()))
        if not settings.average:
            self._follow(kept, 1)

    def _follow(self, kept: list[torch.Tensor], share: float) -> None:
        for weight, learnt in zip(kept, self._weights, strict=True):
            weight.data.lerp_(learnt.data, share)

    def dev_score(self) -> float:
        found = self.tagger.predict(self._dev_tokens, self._words)
        return float(f1(tallies([document.entities for document in self._dev], found).sum(axis=0), "strict"))


def _has_stalled(history: list[float], patience: int) -> bool:
    """On a small corpus a tagger may find nothing for its first epochs, which is no reason to stop."""
    return any(history) and len(history) - 1 - history.index(max(history)) >= patience

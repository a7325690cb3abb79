"""Training, an epoch at a time, until the development split shows no more gain."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from srsadapt import progress
from srsadapt.annotated.documents import AnnotatedDocument, types_in
from srsadapt.errors import InputError
from srsadapt.ner.model.checkpoint import TaggerCheckpoint
from srsadapt.ner.model.sampler import Sampler
from srsadapt.ner.model.tagger import Inventory, TaggerModel
from srsadapt.ner.scoring import scores, tallies
from srsadapt.ner.settings import Optimizer, TaggerSettings
from srsadapt.ner.tokens import Tokens
from srsadapt.ner.word_vectors import TaggerVectors
from srsadapt.progress import log

_LARGEST_GRADIENT = 5.0  # of one sentence
_OPTIMIZERS = {Optimizer.ADAM: torch.optim.Adam, Optimizer.SGD: torch.optim.SGD}


class Fitting:
    """The tagger's network is the one that is scored and kept. It follows the learner's, at once or as a mean."""

    def __init__(
        self,
        train: Sequence[AnnotatedDocument],
        train_tokens: Sequence[Tokens],
        dev: Sequence[AnnotatedDocument],
        dev_tokens: Sequence[Tokens],
        vectors: TaggerVectors,
        settings: TaggerSettings,
    ) -> None:
        self._settings = settings
        self._train, self._train_tokens = train, train_tokens
        self._dev, self._dev_tokens = dev, dev_tokens
        words = {word for tokens in train_tokens for word in tokens.words}
        self.tagger = TaggerModel(settings, Inventory.of(words, types_in(train), settings, vectors.rules), vectors)
        self._features = self.tagger.features_of([*train_tokens, *dev_tokens])
        self._sampler = Sampler(train, train_tokens, self._features, self.tagger.tags)
        self._learner = copy.deepcopy(self.tagger.network).train()
        self._weights = _trainable(self._learner)
        self._optimizer = _OPTIMIZERS[settings.optimizer](self._weights, lr=settings.rate, fused=True)

    def run(self, checkpoint_path: Path, key: str, label: str = "Epoch") -> list[float]:
        """The result is each epoch's strict F1 on the development split. A kill during the refit repeats it."""
        network, settings = self.tagger.network, self._settings
        best = copy.deepcopy(network)
        checkpoint = TaggerCheckpoint(checkpoint_path, key, [self._learner, network, best], self._optimizer)
        history = checkpoint.restore()
        if history:
            log.info("Going on after epoch %d.", len(history))
        while len(history) < settings.epochs and not _has_stalled(history, settings.patience):
            self.train_epoch(len(history), f"{label} {len(history) + 1}")
            history.append(self._dev_score())
            if history[-1] >= max(history):
                best.load_state_dict(network.state_dict())
            checkpoint.save(history)
            log.info("%s %d: development F1 %.3f, best %.3f.", label, len(history), history[-1], max(history))
        network.load_state_dict(best.state_dict())
        if settings.refit_after(len(history)):
            self._refit(len(history))
        return history

    def train_epoch(self, number: int, label: str) -> None:
        settings = self._settings
        rng = np.random.default_rng([settings.seed, number])  # so that a resumed run draws the same
        batches = self._sampler.epoch(settings, rng)
        kept = _trainable(self.tagger.network)
        with progress.task(label, sum(int(batch.lengths.sum()) for batch in batches), "tokens") as advance:
            for step, batch in enumerate(batches, number * len(batches)):
                self._optimizer.zero_grad()
                loss = self._learner.loss(self._features, batch, rng)
                if not loss.isfinite():
                    raise InputError("Training diverged, and no tagger was saved. Use a lower --rate.")
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self._weights, _LARGEST_GRADIENT * settings.batch**0.5, foreach=True)
                self._optimizer.step()
                if settings.average:
                    # Early on the mean is over the last quarter of the steps, so that it forgets the random start.
                    steps_in_mean = max(1, min(step / 4, settings.average * len(batches)))
                    self._follow(kept, 1 / steps_in_mean)
                advance(int(batch.lengths.sum()))
        if not settings.average:
            self._follow(kept, 1)

    def _refit(self, epochs_done: int) -> None:
        """Go on from the best epoch, on the training and development splits together."""
        self._learner.load_state_dict(self.tagger.network.state_dict())
        unknown_types = types_in(self._dev) - types_in(self._train)
        documents = [*self._train, *(document.without(unknown_types) for document in self._dev)]
        self._sampler = Sampler(documents, [*self._train_tokens, *self._dev_tokens], self._features, self.tagger.tags)
        count = self._settings.refit_after(epochs_done)
        for number in range(count):
            self.train_epoch(epochs_done + number, f"With the development split, {number + 1} of {count}")

    def _follow(self, kept: list[torch.Tensor], share: float) -> None:
        for weight, learnt in zip(kept, self._weights, strict=True):
            weight.data.lerp_(learnt.data, share)

    def _dev_score(self) -> float:
        gold = [document.entities for document in self._dev]
        predicted = self.tagger.predict(self._dev_tokens, self._features)
        return scores(tallies(gold, predicted).sum(axis=0)).strict.f1


def _trainable(network: torch.nn.Module) -> list[torch.Tensor]:
    return [weight for weight in network.parameters() if weight.requires_grad]


def _has_stalled(history: list[float], patience: int) -> bool:
    """On a small corpus a tagger may find nothing for its first epochs, which is no reason to stop."""
    if not any(history):
        return False
    epochs_since_best = len(history) - 1 - history.index(max(history))
    return epochs_since_best >= patience

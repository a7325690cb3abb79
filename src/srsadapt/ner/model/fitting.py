"""Training, an epoch at a time, until the development split shows no more gain."""

import copy
from pathlib import Path

import numpy as np
import torch

from srsadapt import progress
from srsadapt.annotated.documents import types_in
from srsadapt.errors import InputError
from srsadapt.ner.model.checkpoint import TaggerCheckpoint
from srsadapt.ner.model.devices import training_precision
from srsadapt.ner.model.network import Network
from srsadapt.ner.model.sampler import Sampler
from srsadapt.ner.model.training_set import TrainingSet
from srsadapt.ner.scoring import scores, tallies
from srsadapt.ner.settings import Optimizer, TaggerSettings
from srsadapt.progress import log

_LARGEST_GRADIENT = 5.0  # of one sentence
_OPTIMIZERS = {Optimizer.ADAM: torch.optim.Adam, Optimizer.SGD: torch.optim.SGD}


class Fitting:
    """Trains one network. That is the one which is scored and kept: it follows the learner, at once or as a mean."""

    def __init__(self, data: TrainingSet, settings: TaggerSettings) -> None:
        self._settings = settings
        self._train, self._dev = data.train, data.dev
        self.tagger = data.untrained(settings)
        (self.network,) = self.tagger.networks
        self._features, self._encoded = self.tagger.encode(data.tokens, data.context())
        self._sampler = Sampler(data.train, self._encoded[: len(data.train)], self.tagger.tags)
        self._learner = copy.deepcopy(self.network).train()
        self._weights = _trainable(self._learner)
        self._optimizer = _optimizer(self._learner, settings)

    def run(self, checkpoint_path: Path, key: str, label: str = "Epoch") -> list[float]:
        """The result is each epoch's strict F1 on the development split. A kill during the refit repeats it."""
        network, settings = self.network, self._settings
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
        kept = _trainable(self.network)
        with progress.task(label, sum(int(batch.lengths.sum()) for batch in batches), "tokens") as advance:
            for step, batch in enumerate(batches, number * len(batches)):
                self._optimizer.zero_grad()
                with training_precision():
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
        self._learner.load_state_dict(self.network.state_dict())
        unknown_types = types_in(self._dev) - types_in(self._train)
        documents = [*self._train, *(document.without(unknown_types) for document in self._dev)]
        self._sampler = Sampler(documents, self._encoded, self.tagger.tags)
        count = self._settings.refit_after(epochs_done)
        for number in range(count):
            self.train_epoch(epochs_done + number, f"With the development split, {number + 1} of {count}")

    def _follow(self, kept: list[torch.Tensor], share: float) -> None:
        for weight, learnt in zip(kept, self._weights, strict=True):
            weight.data.lerp_(learnt.data, share)

    def _dev_score(self) -> float:
        gold = [document.entities for document in self._dev]
        with training_precision():
            predicted = self.tagger.predict_encoded(self._features, self._encoded[len(self._train) :])
        return scores(tallies(gold, predicted).sum(axis=0)).strict.f1


def _trainable(network: torch.nn.Module) -> list[torch.Tensor]:
    return [weight for weight in network.parameters() if weight.requires_grad]


def _optimizer(network: Network, settings: TaggerSettings) -> torch.optim.Optimizer:
    """A transformer would forget all that it knows at the rate that suits the rest."""
    slow = _trainable(network.transformer) if network.transformer else []
    slow_ids = set(map(id, slow))
    groups = [{"params": [weight for weight in _trainable(network) if id(weight) not in slow_ids], "lr": settings.rate}]
    if slow:
        groups.append({"params": slow, "lr": settings.transformer_rate})
    return _OPTIMIZERS[settings.optimizer](groups, fused=True)


def _has_stalled(history: list[float], patience: int) -> bool:
    """On a small corpus a tagger may find nothing for its first epochs, which is no reason to stop."""
    if not any(history):
        return False
    epochs_since_best = len(history) - 1 - history.index(max(history))
    return epochs_since_best >= patience

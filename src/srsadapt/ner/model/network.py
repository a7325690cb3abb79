"""A token's vectors, spelling and matches in a terminology, then a BiLSTM, then a score for each tag."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from srsadapt.ner.model import crf
from srsadapt.ner.model.context import ContextEncoder, WrittenSentence, width_of
from srsadapt.ner.model.inputs import PADDING, Features, SentenceBatch
from srsadapt.ner.settings import CharacterLayer, Embeddings, TaggerSettings
from srsadapt.ner.stack import Stack

_WINDOW = 4  # characters that the convolution sees at once
_MATCH_WIDTH = 48  # of what the network makes of a token's matches in a terminology
_FORBIDDEN = -1e4


class BiLSTM(nn.Module):  # type: ignore[misc]
    """PyTorch's own keeps padding out only if the input is packed, and packed input misses its fast CPU kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.backward = nn.LSTM(inputs, hidden), nn.LSTM(inputs, hidden)

    def forward(self, inputs: Tensor, lengths: np.ndarray) -> Tensor:
        steps, count = inputs.shape[:2]
        time = np.arange(steps)[:, None]
        # Each sentence is reversed within its own length, so that its padding stays at the end.
        mirror = np.where(time < lengths, lengths - 1 - time, time) * count + np.arange(count)
        order = torch.as_tensor(mirror.ravel(), device=inputs.device)

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(steps, count, -1)

        return torch.cat([self.onward(inputs)[0], mirrored(self.backward(mirrored(inputs))[0])], dim=2)


class CharacterEncoder(nn.Module):  # type: ignore[misc]
    def __init__(self, settings: TaggerSettings, characters: int) -> None:
        super().__init__()
        dim, hidden = settings.character_dim, settings.character_hidden
        self.characters = nn.Embedding(characters, dim, padding_idx=PADDING)
        if settings.characters == CharacterLayer.LSTM:
            self.reader, self.width = BiLSTM(dim, hidden), 2 * hidden
        else:
            self.reader, self.width = nn.Linear(_WINDOW * dim, hidden), hidden

    def forward(self, spellings: np.ndarray) -> Tensor:
        lengths = (spellings != PADDING).sum(axis=1)
        if isinstance(self.reader, BiLSTM):
            return self._last_states(spellings, lengths)
        return self._convolved(spellings, lengths)

    def _last_states(self, spellings: np.ndarray, lengths: np.ndarray) -> Tensor:
        codes = torch.as_tensor(spellings.T[: lengths.max()], device=self.characters.weight.device)
        onward, backward = self.reader(self.characters(codes), lengths).chunk(2, dim=2)
        return torch.cat([onward[lengths - 1, np.arange(len(lengths))], backward[0]], dim=1)

    def _convolved(self, spellings: np.ndarray, lengths: np.ndarray) -> Tensor:
        """A convolution over only the windows that exist, and the largest value in each word."""
        device = self.characters.weight.device
        counts = np.maximum(lengths - _WINDOW + 1, 1)
        windows = np.lib.stride_tricks.sliding_window_view(spellings, _WINDOW, axis=1)
        windows = windows[np.arange(windows.shape[1]) < counts[:, None]]
        features = self.reader(self.characters(torch.as_tensor(windows, device=device)).flatten(1))
        firsts = torch.as_tensor(np.cumsum(counts) - counts, device=device)
        return functional.embedding_bag(torch.arange(len(windows), device=device), features, firsts, mode="max")


class Network(nn.Module):  # type: ignore[misc]
    def __init__(
        self, settings: TaggerSettings, stack: Stack, characters: int, learnt: int, allowed: np.ndarray
    ) -> None:
        super().__init__()
        self._settings = settings
        width = stack.word_vectors([], settings.commonness).shape[1]
        self.spelling = CharacterEncoder(settings, characters) if settings.characters != CharacterLayer.NONE else None
        # What is learnt of a word is added to its given vector. Row 0 is for the words that training did not see.
        self.learnt = nn.Embedding(learnt + 1, width) if learnt else None
        if self.learnt:
            nn.init.normal_(self.learnt.weight, std=0.1 if settings.embeddings == Embeddings.RANDOM else 0.0)
        if self.spelling:
            width += self.spelling.width
        self.matches = nn.Linear(stack.gazetteer.width, _MATCH_WIDTH) if stack.gazetteer else None
        if self.matches:
            width += _MATCH_WIDTH
        is_tuned = settings.embeddings == Embeddings.TUNED
        self.transformer = ContextEncoder(stack.transformer) if stack.transformer and is_tuned else None
        token_width = width + (width_of(stack.transformer) if stack.transformer else 0)
        self.context = BiLSTM(token_width + 1 if settings.spacing else token_width, settings.hidden)
        self.output = nn.Linear(2 * settings.hidden, len(allowed))
        # It runs once for each distinct word of a batch, so it costs little.
        self.shortcut = _two_layers(width, settings.shortcut, len(allowed)) if settings.shortcut and width else None
        self.links = nn.Parameter(torch.zeros(allowed.shape), requires_grad=settings.crf)
        self.register_buffer("barriers", torch.tensor(np.where(allowed, 0, _FORBIDDEN)).float(), persistent=False)

    def forward(self, features: Features, batch: SentenceBatch, rng: np.random.Generator | None = None) -> Tensor:
        """With `rng`, dropout is on. PyTorch's own generator would be shared with runs in other threads."""
        distinct, inverse = np.unique(batch.words, return_inverse=True)
        described = self._describe(features, distinct, rng)
        places = self._tensor(inverse.reshape(batch.words.shape))
        inputs = [described.index_select(0, places.ravel()).unflatten(0, places.shape)]
        if self.transformer:
            inputs.append(self._dropped(self._read_in_context(self.transformer, features, batch), rng))
        elif features.context is not None:
            inputs.append(self._dropped(self._tensor(features.context[batch.positions]).float(), rng))
        if self._settings.spacing:
            inputs.append(self._tensor(batch.touching[..., None]).float())
        states = self._dropped(self.context(torch.cat(inputs, dim=2), batch.lengths), rng)
        return self._scores(states, described, places)

    def steps(self) -> Tensor:
        """The score of the column's tag after the row's."""
        return self.links + self.barriers

    def loss(self, features: Features, batch: SentenceBatch, rng: np.random.Generator) -> Tensor:
        scores = self(features, batch, rng)
        if self._settings.crf:
            return crf.negative_log_likelihood(scores, self.steps(), batch.tags, batch.lengths)
        is_token = np.arange(len(scores))[:, None] < batch.lengths
        tags = self._tensor(np.where(is_token, batch.tags, -1).ravel())
        return functional.cross_entropy(scores.flatten(0, 1), tags, ignore_index=-1, reduction="sum")

    def weights(self) -> dict[str, np.ndarray]:
        return {name: weight.cpu().numpy() for name, weight in self.state_dict().items()}

    def set_weights(self, weights: Mapping[str, np.ndarray]) -> None:
        self.load_state_dict({name: torch.from_numpy(weight) for name, weight in weights.items()})

    def _read_in_context(self, transformer: ContextEncoder, features: Features, batch: SentenceBatch) -> Tensor:
        sentences = [
            WrittenSentence([features.words[word] for word in words[:length]], touching[:length].tolist())
            for words, touching, length in zip(batch.words.T, batch.touching.T, batch.lengths, strict=True)
        ]
        return nn.utils.rnn.pad_sequence(transformer(sentences).split(batch.lengths.tolist()))

    @torch.autocast("cpu", enabled=False)  # type: ignore[untyped-decorator]
    def _scores(self, states: Tensor, described: Tensor, places: Tensor) -> Tensor:
        scores = self.output(states.float())
        if self.shortcut:
            scores = scores + functional.embedding(places, self.shortcut(described))
        return scores

    # bfloat16 compiles a kernel for each new shape, which layers over a batch's distinct words would never repay.
    @torch.autocast("cpu", enabled=False)  # type: ignore[untyped-decorator]
    def _describe(self, features: Features, numbers: np.ndarray, rng: np.random.Generator | None) -> Tensor:
        given, rows = features.vectors[numbers], features.learnt_rows[numbers]
        if rng:
            forgotten = rng.random(len(numbers)) < self._settings.word_dropout
            given[forgotten], rows[forgotten] = 0, 0
        vectors = self._tensor(given)
        if self.learnt:
            vectors = vectors + self.learnt(self._tensor(rows))
        if self.spelling:
            vectors = torch.cat([vectors, self.spelling(features.spellings[numbers])], dim=1)
        if self.matches and features.matches is not None:
            matches = features.matches[numbers]
            if rng:  # apart from the vectors, since a new drug is often in a list and has no vector, or the reverse
                matches[rng.random(len(numbers)) < self._settings.word_dropout] = 0
            vectors = torch.cat([vectors, self.matches(self._tensor(matches)).relu()], dim=1)
        return self._dropped(vectors, rng)

    def _dropped(self, values: Tensor, rng: np.random.Generator | None) -> Tensor:
        """One mask for each word, or for each sentence: drawing one for each token would take a fifth of a step."""
        if not rng:
            return values
        kept = 1 - self._settings.dropout
        return values * self._tensor((rng.random(values.shape[-2:], np.float32) < kept) / np.float32(kept))

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.links.device)


def _two_layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))

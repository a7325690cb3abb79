"""A token's vector in its sentence: the mean of its pieces' vectors, over all the layers of a transformer."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from srsadapt import progress
from srsadapt.errors import import_extra
from srsadapt.ner.tokens import Tokens
from srsadapt.vectors import Transformer

_PIECES_AT_ONCE = 2_048
_SENTENCES_AT_ONCE = 1_000  # are sorted by length, so that little is padding


class WrittenSentence(NamedTuple):
    words: Sequence[str]
    touching: Sequence[bool]  # whether each has no space before it

    def text_and_spans(self) -> tuple[str, np.ndarray]:
        """As it was written, but for the kind and amount of white space. The spans are each word's start and end."""
        parts = [word if touches else f" {word}" for word, touches in zip(self.words, self.touching, strict=True)]
        parts[0] = self.words[0]
        ends = np.fromiter(accumulate(map(len, parts)), np.int64)
        return "".join(parts), np.stack([ends - [len(word) for word in self.words], ends], axis=1)


class _Window(NamedTuple):
    """As much of a sentence as the transformer reads at once."""

    ids: list[int]
    pieces: np.ndarray  # with `tokens`: each piece, and a token that it has a character of
    tokens: np.ndarray


class ContextEncoder(nn.Module):  # type: ignore[misc]
    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.layers = _built(transformer)
        # Most of a multilingual model's weights are its pieces' vectors, and a corpus would move only a few of them.
        self.layers.get_input_embeddings().requires_grad_(False)
        self.width = width_of(transformer)
        self._tokenizer = import_extra("tokenizers", "hf").Tokenizer.from_str(transformer.tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(transformer.most_pieces, stride=transformer.most_pieces // 4)
        self.eval()

    def train(self, mode: bool = True) -> "ContextEncoder":
        """Its own dropout stays off, since that draws from a generator which a resumed run could not restore."""
        super().train(False)
        return self

    def forward(self, sentences: Sequence[WrittenSentence]) -> Tensor:
        """A row for each token of each sentence in turn. A token in which the transformer sees nothing gets zeros."""
        device = self.layers.device
        sums = torch.zeros(sum(len(sentence.words) for sentence in sentences), self.width, device=device)
        windows = sorted(self._windows(sentences), key=lambda window: -len(window.ids))
        while windows:
            longest = len(windows[0].ids)
            count = max(1, _PIECES_AT_ONCE // longest)
            batch, windows = windows[:count], windows[count:]
            pieces = np.concatenate([row * longest + window.pieces for row, window in enumerate(batch)])
            tokens = np.concatenate([window.tokens for window in batch])
            states = self._states(batch).flatten(0, 1)[torch.as_tensor(pieces, device=device)]
            sums = sums.index_add_(0, torch.as_tensor(tokens, device=device), states)
        # This makes a sum a mean, and gives it the length that word vectors have.
        return functional.layer_norm(sums, [self.width]) / 2

    def fill(self, rows: np.ndarray, documents: Sequence[Tokens]) -> None:
        """Write a row for each token of each document in turn."""
        sentences = []
        for tokens in documents:
            touching = tokens.touching().tolist()
            sentences += [WrittenSentence(tokens.words[a:b], touching[a:b]) for a, b in tokens.sentences]
        done = 0
        with torch.inference_mode(), progress.task("Reading in context", len(rows), "tokens") as advance:
            for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
                vectors = self(sentences[start : start + _SENTENCES_AT_ONCE]).cpu().numpy()
                rows[done : done + len(vectors)] = vectors
                done += len(vectors)
                advance(len(vectors))

    def _windows(self, sentences: Sequence[WrittenSentence]) -> Iterator[_Window]:
        """A sentence that is too long is read in windows that overlap."""
        first_token = 0
        for sentence in sentences:
            text, spans = sentence.text_and_spans()
            encoded = self._tokenizer.encode(text)
            for window in (encoded, *encoded.overflowing):
                offsets = np.array(window.offsets, np.int64).reshape(-1, 2)
                pieces, tokens = np.nonzero((offsets[:, :1] < spans[:, 1]) & (spans[:, 0] < offsets[:, 1:]))
                if len(pieces):
                    yield _Window(window.ids, pieces, first_token + tokens)
            first_token += len(spans)

    def _states(self, windows: Sequence[_Window]) -> Tensor:
        """The last layer alone says more of the model's own task than of the word."""
        ids = torch.zeros(len(windows), len(windows[0].ids), dtype=torch.int64)
        is_piece = torch.zeros_like(ids)
        for row, window in enumerate(windows):
            ids[row, : len(window.ids)] = torch.tensor(window.ids)
            is_piece[row, : len(window.ids)] = 1
        device = self.layers.device
        read = self.layers(input_ids=ids.to(device), attention_mask=is_piece.to(device), output_hidden_states=True)
        return sum(functional.layer_norm(states.float(), [self.width]) for states in read.hidden_states)


def width_of(transformer: Transformer) -> int:
    return int(_config(transformer).hidden_size)


def _architecture(transformer: Transformer) -> Any:
    """A tagger may come from anyone, so only the library's own models are built."""
    library = import_extra("transformers", "hf")
    found = getattr(library, transformer.architecture, None)
    if not (isinstance(found, type) and issubclass(found, library.PreTrainedModel)):
        raise ValueError(f"transformers {library.__version__} has no model {transformer.architecture}")
    return found


def _config(transformer: Transformer) -> Any:
    return _architecture(transformer).config_class.from_dict(json.loads(transformer.config), attn_implementation=None)


def _built(transformer: Transformer) -> Any:
    layers = _architecture(transformer)(_config(transformer)).float()
    if transformer.weights:  # a tuned one's are among its network's
        layers.load_state_dict({name: torch.from_numpy(array) for name, array in transformer.weights.items()})
    return layers

"""Running a sentence-transformer on many short texts, with the same arithmetic as its own `encode` and less waste."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

_TOKENS_IN_A_BATCH = 2_048  # enough to use the processor fully, and few enough for its cache
_PADDING_WORTH_A_BATCH = 24  # tokens: a batch has to stream all the weights through the cache, whatever its size


def encode_by_length(model: Any, texts: list[str], prompt: str) -> np.ndarray:
    """The library groups texts by their characters, and for terms a third of what it then computes is padding."""
    if model.device.type != "cpu" or not hasattr(model[0], "auto_model"):
        return np.asarray(model.encode(texts, prompt=prompt, show_progress_bar=False))
    pieces = model.tokenizer([prompt + text for text in texts], truncation=True, max_length=model.max_seq_length)
    batches = list(_batches([len(ids) for ids in pieces["input_ids"]]))
    with _LinearLayersInOneDnn() if torch.backends.mkldnn.is_available() else nullcontext():
        parts = [
            model.encode(
                [texts[place] for place in batch], prompt=prompt, batch_size=len(batch), show_progress_bar=False
            )
            for batch in batches
        ]
    return np.concatenate(parts)[np.argsort(np.concatenate(batches))]


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The places of texts of nearly one length."""
    batch: list[int] = []
    padding = 0
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch:
            padding += len(batch) * (lengths[place] - lengths[batch[-1]])
            if padding > _PADDING_WORTH_A_BATCH or len(batch) * lengths[place] >= _TOKENS_IN_A_BATCH:
                yield batch
                batch, padding = [], 0
        batch.append(place)
    yield batch


class _LinearLayersInOneDnn(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """PyTorch's default, MKL, leaves the widest instructions of AMD's processors unused. The model is not changed."""

    def __torch_function__(self, function: Any, _types: Any, arguments: Any = (), keywords: Any = None) -> Any:
        if function is torch.nn.functional.linear and not keywords and len(arguments) == 3:
            inputs, weight, bias = arguments
            if type(weight) is torch.nn.Parameter and inputs.dtype == weight.dtype == torch.float32:
                return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
        return function(*arguments, **(keywords or {}))

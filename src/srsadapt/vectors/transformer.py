"""A transformer as plain data, which can be stored in a tagger or sent to another process."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Transformer:
    architecture: str  # the name of its class in `transformers`
    config: str  # JSON
    tokenizer: str  # JSON, for `tokenizers`
    most_pieces: int  # that it reads at once
    weights: dict[str, np.ndarray] = field(default_factory=dict, repr=False)

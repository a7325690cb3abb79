"""What makes one tagger differ from another."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from srsadapt.errors import InputError
from srsadapt.records import check_fields, check_names

MAX_SEEDS = 100
_ALLOWED = {
    "embeddings": ["fixed", "tuned", "random"],
    "characters": ["none", "cnn", "lstm"],
    "scheme": ["BIO", "BIOES"],
    "optimizer": ["adam", "sgd"],
    "random_dim": (1, 10_000),
    "character_dim": (1, 1_000),
    "character_hidden": (1, 1_000),
    "shortcut": (0, 4_096),
    "hidden": (1, 4_096),
    "dropout": (0, 0.95),
    "word_dropout": (0, 0.95),
    "swap": (0, 1),
    "empty_ratio": (0, math.inf),
    "rate": (1e-9, 10),
    "average": (0, 100),
    "batch": (1, 10_000),
    "epochs": (1, 100_000),
    "patience": (1, math.inf),
    "refit": (0, 1_000),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True, kw_only=True)
class TaggerSettings:
    embeddings: str = "fixed"  # or tuned with the rest, or random at first
    random_dim: int = 300
    characters: str = "none"  # what reads a word's spelling
    character_dim: int = 25
    character_hidden: int = 25
    spacing: bool = False  # tell it which tokens have no space before them
    commonness: bool = False  # and how far down the embedding's vocabulary each word is
    hidden: int = 100  # in each direction
    shortcut: int = 0  # the size of a layer that goes from a word straight to its tags, past the LSTM
    scheme: str = "BIO"
    crf: bool = False
    dropout: float = 0.5
    word_dropout: float = 0.0  # the chance that a word is read as unknown
    swap: float = 0.0  # the chance that an entity gives way to another name of its type
    empty_ratio: float = 1e6  # an epoch sees at most so many sentences with no entity for each that has one
    optimizer: str = "adam"
    rate: float = 0.001
    average: float = 0.0  # score and keep a running mean of the weights over about this many epochs
    batch: int = 32  # sentences
    epochs: int = 100  # at most
    patience: int = 10  # epochs with no gain on the development split
    refit: int = 0  # then so many epochs more, from the best one, on the training and development splits together
    left_out: tuple[str, ...] = ()  # entity types that are neither learnt nor scored
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.left_out, list | str):
            object.__setattr__(
                self, "left_out", (self.left_out,) if isinstance(self.left_out, str) else (*self.left_out,)
            )
        check_fields(self, _ALLOWED)

    def refit_after(self, epochs: int) -> int:
        """A short run gets a short refit."""
        return min(self.refit, epochs // 2)


def check_seeds(count: int) -> None:
    if not 1 <= count <= MAX_SEEDS:
        raise InputError(f"The number of seeds is from 1 to {MAX_SEEDS}, not {count}.")


def tagger_settings(preset: str, options: dict[str, Any]) -> TaggerSettings:
    """Options that are None are left to the preset."""
    presets = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
    if preset not in presets:
        raise InputError(f'The preset is one of {", ".join(presets)}, not "{preset}".')
    check_names(options, [field.name for field in fields(TaggerSettings)], "A tagger")
    return TaggerSettings(**presets[preset] | {name: value for name, value in options.items() if value is not None})

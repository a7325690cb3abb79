"""One set of options for every engine."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from srsadapt.errors import InputError
from srsadapt.records import check_fields, check_names

ALGORITHMS = ("word2vec", "fasttext")
_ALLOWED = {
    "engine": ["native", "gensim", "fasttext"],
    "dim": (1, 10_000),
    "window": (1, 1_000),
    "min_count": (1, math.inf),
    "epochs": (1, 100_000),
    "negatives": (1, 1_000),
    "rate": (1e-9, 1e9),
    "sample": (0, 1),
    "hold": (0, 0.99),
    "negative_power": (-1, 1),
    "min_n": (1, 30),
    "max_n": (1, 30),
    "buckets": (1, 100_000_000),
    "remove_components": (0, 100),
    "add_context": (0, 10),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    algorithm: str = "word2vec"  # fasttext adds character n-grams
    engine: str = "native"
    cbow: bool = False
    dim: int = 100
    window: int = 5
    min_count: int = 5
    epochs: int = 5
    negatives: int = 5
    rate: float  # the first learning rate
    hold: float = 0.0  # the share of a native run that keeps that rate, before it falls linearly to nothing
    sample: float  # words more frequent than this share of the corpus are thinned out
    negative_power: float  # negatives are drawn in proportion to their count to this power
    min_n: int = 3
    max_n: int = 6
    buckets: int = 2_000_000
    add_context: float = 0.0  # how much of a word's output vector to add to it
    centre: bool = False  # subtract the mean vector
    remove_components: int = 0  # and then so many principal components
    seed: int = 0

    def __post_init__(self) -> None:
        check_fields(self, _ALLOWED)
        if self.min_n > self.max_n or self.remove_components >= self.dim:
            raise InputError("min_n may not be over max_n, and remove_components must be under dim.")

    @property
    def has_ngrams(self) -> bool:
        return self.algorithm == "fasttext"


def settings_from(preset: str | None, options: dict[str, Any]) -> Settings:
    """Options that are None are left to the preset, and then to the algorithm."""
    data = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
    if preset is not None and preset not in data["presets"]:
        raise InputError(f'The preset is one of {", ".join(data["presets"])}, not "{preset}".')
    check_names(options, [field.name for field in fields(Settings)], "Training")
    chosen = data["presets"].get(preset, {}) | {name: value for name, value in options.items() if value is not None}
    algorithm = chosen.setdefault("algorithm", "fasttext" if chosen.get("engine") == "fasttext" else "word2vec")
    if algorithm not in ALGORITHMS:
        raise InputError(f'The algorithm is word2vec or fasttext, not "{algorithm}".')
    return Settings(**data["algorithms"][algorithm] | chosen)

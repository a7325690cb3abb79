"""A tagger's use of a model that has no vocabulary, and so is needed again for words that the tagger has not seen."""

from collections.abc import Sequence

import numpy as np

from srsadapt.text import clean
from srsadapt.vectors import Model, ModelSpec, load_model, unit
from srsadapt.vectors.specs import ParsedSpec


def load_for_words(spec: ModelSpec) -> Model:
    """A transformer's prompt for queries suits no single word, so it is used only if the spec asks for it."""
    model = load_model(spec)
    parsed = ParsedSpec.parse(model.spec)
    if parsed.scheme == "hf" and not parsed.options.keys() & {"prompt", "prefix"}:
        return load_model(model.spec, prompt="default")
    return model


def may_reopen(spec: str) -> bool:
    """A tagger that someone shared must not send the user's words and key to a service, or trust a pickle for them."""
    parsed = ParsedSpec.parse(spec)
    return bool(spec) and parsed.scheme != "api" and "trust" not in parsed.options


def encode_words(model: Model, words: Sequence[str]) -> np.ndarray:
    """Unit vectors. An invisible token's is zero, since a service would refuse it as an empty text."""
    visible = [place for place, word in enumerate(words) if clean(word)]
    vectors = model.embed([words[place] for place in visible], case="exact")
    rows = np.zeros((len(words), vectors.shape[1]), np.float32)
    rows[visible] = unit(vectors)
    return rows

"""Embedding models in any format, read only as far as a job needs."""

from srsadapt.vectors.lookup import Embedded, embed, folds, phrase_keys, unit
from srsadapt.vectors.model import Model, ModelSpec, WordModel, key_form
from srsadapt.vectors.opening import open_model, open_models

__all__ = [
    "Embedded",
    "Model",
    "ModelSpec",
    "WordModel",
    "embed",
    "folds",
    "key_form",
    "open_model",
    "open_models",
    "phrase_keys",
    "unit",
]

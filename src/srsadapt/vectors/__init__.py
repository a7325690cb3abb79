"""Embedding models of any kind, read only as far as a job needs."""

from srsadapt.vectors.formats import register_format
from srsadapt.vectors.keys import Case, Casing, case_named, key_form
from srsadapt.vectors.lookup import casing_of
from srsadapt.vectors.model import Context, Embedded, Model, Subwords, unit
from srsadapt.vectors.opening import Models, ModelSpec, load_model, load_models
from srsadapt.vectors.word_model import Block, WordModel

__all__ = [
    "Block",
    "Case",
    "Casing",
    "Context",
    "Embedded",
    "Model",
    "ModelSpec",
    "Models",
    "Subwords",
    "WordModel",
    "case_named",
    "casing_of",
    "embed",
    "folds",
    "key_form",
    "load_model",
    "load_models",
    "open_model",
    "open_models",
    "register_format",
    "unit",
]


# The names below go once ner/, studies/ and the tests have moved to `load_model`, `case_named` and `Model.look_up`.
open_model = load_model
open_models = load_models
folds = case_named


def embed(model: Model, terms: "list[str]", case: str = "fold") -> Embedded:
    return model.look_up(terms, case=case)

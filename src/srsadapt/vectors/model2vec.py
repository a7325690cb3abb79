"""A model2vec folder: a vector for each of a tokeniser's pieces, and their mean for a text."""

from functools import cached_property
from pathlib import Path
from typing import Any

from srsadapt.errors import import_extra
from srsadapt.vectors.digests import file_digest
from srsadapt.vectors.encoder import Encoder

_WEIGHTS = "model.safetensors"
_FILES = (_WEIGHTS, "tokenizer.json", "config.json")


def open_model2vec(path: Path) -> "Model2VecEncoder | None":
    if not all((path / name).is_file() for name in _FILES):
        return None
    with (path / _WEIGHTS).open("rb") as file:
        tensor_names = file.read(1 << 10)
    return Model2VecEncoder(path) if b'"embeddings"' in tensor_names else None


class Model2VecEncoder(Encoder):
    batch_size = 4_096

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def encode_batch(self, texts: list[str]) -> Any:
        return self._model.encode(texts)

    @cached_property
    def digest(self) -> str:
        return file_digest(self._folder / name for name in _FILES)

    @cached_property
    def _model(self) -> Any:
        library = import_extra("model2vec", "model2vec")
        try:
            return library.StaticModel.from_pretrained(self._folder)
        except Exception as error:  # safetensors and tokenizers raise no narrower kind
            raise self.damaged(f"model2vec cannot load it ({error})") from None

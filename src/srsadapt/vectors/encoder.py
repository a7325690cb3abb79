"""A sentence-transformers model. It has a vector for any text, and no vocabulary."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from srsadapt import progress
from srsadapt.errors import SourceError, import_extra
from srsadapt.vectors.model import Model


class Encoder(Model):
    def __init__(self, name_or_folder: str) -> None:
        self.source = name_or_folder

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        with progress.task(f"Encoding with {self.name}"):
            return np.asarray(self._model.encode(list(texts), show_progress_bar=False), np.float32)

    @cached_property
    def _model(self) -> Any:
        from srsadapt import net

        library = import_extra("sentence_transformers", "hf")
        try:
            return library.SentenceTransformer(self.source, local_files_only=net.offline())
        except (OSError, ValueError) as error:
            raise SourceError(
                f"{self.source} could not be loaded ({str(error).splitlines()[0]}). Check the name, or give hf:FOLDER."
            ) from None

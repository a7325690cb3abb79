"""A model that has a vector for any text, and no vocabulary."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.text import lower
from srsadapt.vectors.keys import Case, case_named
from srsadapt.vectors.model import Embedded, Model


class Encoder(Model):
    """A kind of encoder need only give `encode_batch`."""

    batch_size = 256
    _dim = 0

    @abstractmethod
    def encode_batch(self, texts: list[str]) -> Any:
        """A row for each text, in any form that NumPy reads."""

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """The vectors of the texts just as they are written."""
        batches = []
        with progress.task(f"Encoding with {self.name}", len(texts)) as advance:
            for start in range(0, len(texts), self.batch_size):
                batch = list(texts[start : start + self.batch_size])
                batches.append(self._checked(self.encode_batch(batch), len(batch)))
                advance(len(batch))
        return np.concatenate(batches) if batches else np.empty((0, self._dim), np.float32)

    def look_up(self, terms: Iterable[str], *, case: Case | str = "fold", lang: str | None = None) -> Embedded:
        fold = case_named(case) is Case.FOLD
        text_of = {term: lower(term, lang) if fold else term for term in terms}
        texts = list(dict.fromkeys(text_of.values()))
        vector_of = dict(zip(texts, self.encode(texts), strict=True))
        result = Embedded()
        for term, text in text_of.items():
            if vector_of[text].any():
                result.known[term] = vector_of[text]
                result.whole[term] = text
            else:
                result.missing[term] = [term]
        return result

    @property
    def dim(self) -> int:
        return self._dim or int(self.encode(["a"]).shape[1])

    def _checked(self, reply: Any, count: int) -> np.ndarray:
        if hasattr(reply, "detach"):  # a PyTorch tensor, perhaps on a GPU
            reply = reply.detach().float().cpu().numpy()
        elif hasattr(reply, "toarray"):  # a sparse matrix, as scikit-learn's vectorisers give
            reply = reply.toarray()
        try:
            vectors = np.array(reply, np.float32)
        except (TypeError, ValueError):
            raise InputError(f"{self.name} must give a row of numbers for each text, all of one length.") from None
        if vectors.ndim != 2 or len(vectors) != count or not vectors.size:
            raise InputError(
                f"{self.name} was given a list of {count} texts, and gave an array of shape {vectors.shape}. "
                "It must give a row of numbers for each text."
            )
        if self._dim not in (0, vectors.shape[1]):
            raise InputError(f"{self.name} gave vectors of {self._dim} numbers, and then of {vectors.shape[1]}.")
        self._dim = vectors.shape[1]
        vectors[np.isnan(vectors).all(axis=1)] = 0  # the mean of no known words
        if not np.isfinite(vectors).all():
            raise InputError(f"{self.name} gave a vector that holds NaN or infinity. For an unknown text, give zeros.")
        return vectors


class FunctionEncoder(Encoder):
    """The user's function from texts to an array."""

    batch_size = 100_000  # it does its own batching, and may fit itself to the texts that it is given

    def __init__(self, function: Callable[[list[str]], Any]) -> None:
        self._function = function

    def encode_batch(self, texts: list[str]) -> Any:
        return self._function(texts)

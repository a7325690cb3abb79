"""What every model format gives."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from srsadapt.errors import InputError
from srsadapt.text import Tokenizer

MAX_DIMENSIONS = 100_000
# A path, "hf:NAME", a gensim model or KeyedVectors, or a model that is already open.
ModelSpec = Any


class Hit(NamedTuple):
    key: str  # as the model spells it
    vector: np.ndarray


class Found(NamedTuple):
    known: dict[str, Hit]  # by `key_form`
    composed: dict[str, np.ndarray] | None = None  # unseen words, from a model that has n-grams


class Subwords(NamedTuple):
    shortest: int
    longest: int
    rows: np.ndarray  # one a bucket


class Block(NamedTuple):
    """Consecutive rows. Their numbers are parsed only on request."""

    labels: str  # each row's key, at least up to its first space, with a NUL between them
    read: Callable[[Sequence[int]], tuple[list[str], np.ndarray]]  # the whole keys and vectors of these rows

    @property
    def size(self) -> int:
        return self.labels.count("\0") + 1


def key_form(text: str, fold: bool) -> str:
    """The form in which a model's key and a term's word are compared."""
    return unicodedata.normalize("NFC", text.casefold() if fold else text).replace("\xa0", " ").replace("’", "'")


def decode_keys(data: bytes) -> str:
    """Published models hold words that are cut inside a character. Those stay distinct, and match no term."""
    return data.decode("utf-8", "surrogateescape")


class Model:
    name = ""
    identity = ""  # changes when the vectors do
    tokenizer: Tokenizer | None = None  # the one that it was trained with, if a manifest says


class WordModel(Model, ABC):
    """A model with a vocabulary, most frequent word first."""

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """Every row in order. Raises at the end if the file turns out not to be whole."""

    def fetch(self, keys: Collection[str], fold: bool, unseen: Collection[str] = ()) -> Found:
        """The first row for each of `keys`, which are in `key_form`. `unseen` are the words to build from n-grams."""
        known: dict[str, Hit] = {}
        for _, block, rows in self.candidates(keys, fold):
            for key, vector in zip(*block.read(rows), strict=True):
                known.setdefault(key_form(key, fold), Hit(key, vector))
        return Found({key: hit for key, hit in known.items() if key in keys})

    def subwords(self) -> Subwords | None:
        """Its n-gram vectors, if it has any."""
        return None

    def candidates(self, keys: Collection[str], fold: bool) -> Iterator[tuple[int, Block, list[int]]]:
        wanted = {*keys, *(key.partition(" ")[0] for key in keys)}
        start = 0
        for block in self.blocks():
            labels = key_form(block.labels, fold).split("\0")
            if not wanted.isdisjoint(labels):
                yield start, block, [row for row, label in enumerate(labels) if label in wanted]
            start += len(labels)

    def damaged(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}. Nothing was scored. Download, copy or save the model again.")

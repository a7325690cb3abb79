"""Word vectors as retrofitting holds them: a direction for each word, and its weight in a term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.text import lower
from srsadapt.vectors import Model, unit

# A word's weight is SIF's (Arora et al., 2017), for frequencies that follow Zipf's law. Few formats store the counts.
_HALF_WEIGHT_RANK = 500
_LEAST_WEIGHT = 0.02  # a shorter vector would lose its direction in a text file's six decimals
_RARE_RANK = 100_000
_KEYS_TO_LOOK_AT = 1_000
UNRANKED = np.inf


@dataclass
class WordSpace:
    words: list[str]
    directions: np.ndarray  # about one long; shorter where little is known of the word
    weights: np.ndarray
    ranks: np.ndarray  # by frequency in the text of a model that had the word, else UNRANKED

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.row_of[word] for word in words], np.int64)

    def lacking(self, words: Iterable[str]) -> list[str]:
        return [word for word in dict.fromkeys(words) if word not in self.row_of]

    def vectors(self) -> np.ndarray:
        """As they are stored. Other tools take the plain mean of a term's words, so a weight is a length."""
        return np.asarray(self.directions * self.weights[:, None])

    def rarity(self) -> np.ndarray:
        """From 0 for the commonest word to 1 for an unranked one. It is a half at a rare rank, or at the last."""
        rare_rank = min(_RARE_RANK, np.isfinite(self.ranks).sum())
        return np.asarray(1 / (1 + rare_rank / self.ranks))

    def part(self, rows: np.ndarray) -> "WordSpace":
        return WordSpace([self.words[row] for row in rows], self.directions[rows], self.weights[rows], self.ranks[rows])

    def followed_by(self, other: "WordSpace") -> "WordSpace":
        """These words, and then those of the other space that are not among them."""
        new = other.part(other.rows(self.lacking(other.words)))
        return WordSpace(
            self.words + new.words,
            np.concatenate([self.directions, new.directions]),
            np.concatenate([self.weights, new.weights]),
            np.concatenate([self.ranks, new.ranks]),
        )

    def replaced_by(self, other: "WordSpace") -> "WordSpace":
        """The same words, with the other space's vectors for its words, which are all among these."""
        rows = self.rows(other.words)
        directions, weights = self.directions.copy(), self.weights.copy()
        directions[rows], weights[rows] = other.directions, other.weights
        return WordSpace(self.words, directions, weights, self.ranks)

    @classmethod
    def of_ranked(cls, words: Sequence[str], vectors: np.ndarray) -> "WordSpace":
        """Of a model's words, the commonest first."""
        directions = unit(vectors)
        directions -= directions.mean(axis=0, dtype=np.float64).astype(np.float32)  # what all share tells nothing
        ranks = np.arange(1.0, len(words) + 1)
        weights = np.maximum(ranks / (ranks + _HALF_WEIGHT_RANK), _LEAST_WEIGHT)
        return cls(list(words), unit(directions), weights.astype(np.float32), ranks)

    @classmethod
    def of_unranked(cls, words: Sequence[str], vectors: np.ndarray) -> "WordSpace":
        return cls(list(words), vectors, np.ones(len(words), np.float32), np.full(len(words), UNRANKED))


def read_space(model: Model, target: Language) -> WordSpace:
    """A model's words in lower case. Of those that differ only in case, the commonest stands for all."""
    if model.vocabulary is None:
        raise InputError(f"{model.name} has no list of words. Retrofit a word model, such as a .vec or a .bin.")
    # Without a manifest, a dotless ı shows that a model's I is the Turkish one, and not the English.
    writes_dotless_i = "ı" in "".join(model.vocabulary.first_keys(_KEYS_TO_LOOK_AT))
    lang = model.lang or (target.tag if writes_dotless_i else None)
    words: dict[str, None] = {}
    blocks = []
    for block in progress.track(model.vocabulary.blocks(), f"Reading {model.name}"):
        keys, vectors = block.read(range(block.size))
        if not np.isfinite(vectors).all():
            raise model.damaged("a vector holds NaN or infinity")
        kept = []
        for row in np.flatnonzero(vectors.any(axis=1)):
            word = "_".join(lower(keys[row], lang).split())
            if word and word.isprintable() and word not in words:
                words[word] = None
                kept.append(row)
        blocks.append(vectors[kept])
    if len(words) < 2:
        raise InputError(f"{model.name} has fewer than two words with a vector, so there is nothing to build on.")

    return WordSpace.of_ranked(list(words), np.concatenate(blocks))

"""Unit vectors for any number of names and mentions, made a block at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from srsadapt import progress
from srsadapt.linking.bags import count_parts
from srsadapt.text import Tokenizer, fold, has_unspaced_script
from srsadapt.vectors import Model, WordModel, unit

MOST_AT_ONCE = 100_000
# A name with an unknown word is its other words. Shortened so, it loses the tie with the name that is only those.
_PARTLY_KNOWN = 0.999


def text_vectors(model: Model, texts: Sequence[str], lang: str | None, blocks: Sequence[slice]) -> Iterator[np.ndarray]:
    """The texts' vectors, in consecutive blocks. A text that the model knows nothing of has zeros."""
    if model.vocabulary:
        return _from_words(model.vocabulary, texts, lang, blocks)
    return _from_encoder(model, texts, lang, blocks)


def word_vectors(model: Model, words: Sequence[str], lang: str | None) -> np.ndarray:
    """As the model gives them, at any length."""
    parts = []
    with progress.task(f"Reading {model.name}", len(words)) as advance:
        for start in range(0, len(words), MOST_AT_ONCE):
            parts.append(model.embed(words[start : start + MOST_AT_ONCE], lang=lang))
            advance(len(parts[-1]))
    return np.concatenate(parts) if parts else np.empty((0, model.dim), np.float32)


def _from_encoder(
    model: Model, texts: Sequence[str], lang: str | None, blocks: Sequence[slice]
) -> Iterator[np.ndarray]:
    # Many at once, since a user's function may fit itself to the texts that it is given.
    for _, group in groupby(blocks, key=lambda block: (block.stop - 1) // MOST_AT_ONCE):
        together = list(group)
        first = together[0].start
        vectors = model.embed(texts[first : together[-1].stop], lang=lang)
        for block in together:
            yield unit(vectors[block.start - first : block.stop - first])


def _from_words(
    model: WordModel, texts: Sequence[str], lang: str | None, blocks: Sequence[slice]
) -> Iterator[np.ndarray]:
    """As in `embed`, a text is one key if the model has it, and else the mean of its words."""
    tokenizer = model.tokenizer or Tokenizer(lang=lang)
    phrases = _phrases_of(model.in_language(lang))

    def keys_of(text: str) -> list[str]:
        tokens = tokenizer(text)
        phrase = phrases.get(fold("".join(tokens))) if phrases and len(tokens) > 1 else None
        return [phrase] if phrase else tokens

    words, counts = count_parts(map(keys_of, texts))
    of_words = word_vectors(model, words, lang)
    is_unknown = ~of_words.any(axis=1)
    for block in blocks:
        bags = counts[block]
        vectors = unit(bags @ of_words)
        vectors[bags @ is_unknown > 0] *= _PARTLY_KNOWN
        yield vectors


def _phrases_of(model: WordModel) -> dict[str, str]:
    """The keys that may hold several words, by their letters alone."""
    keys = (key for key in model.labels() if "_" in key or " " in key or has_unspaced_script(key))
    return {fold(key).replace("_", "").replace(" ", ""): key for key in keys}

"""Unit vectors for any number of names and mentions, made a block at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from srsadapt import progress
from srsadapt.linking.bags import count_parts
from srsadapt.text import Tokenizer, fold, has_unspaced_script
from srsadapt.vectors import Model, WordModel, unit

MOST_AT_ONCE = 100_000
# A name with an unknown word is its other words. Shortened so, it loses the tie with the name that is only those.
_PARTLY_KNOWN = 0.999


def text_vectors(model: Model, texts: Sequence[str], lang: str | None, block_size: int) -> Iterator[np.ndarray]:
    """The texts' vectors, in blocks. A text that the model knows nothing of has zeros."""
    if model.vocabulary:
        return _from_words(model.vocabulary, texts, lang, block_size)
    return _from_encoder(model, texts, lang, block_size)


def _from_encoder(model: Model, texts: Sequence[str], lang: str | None, block_size: int) -> Iterator[np.ndarray]:
    # Many at once, since a user's function may fit itself to the texts that it is given.
    step = MOST_AT_ONCE // block_size * block_size
    for start in range(0, len(texts), step):
        vectors = model.embed(texts[start : start + step], lang=lang)
        for first in range(0, len(vectors), block_size):
            yield unit(vectors[first : first + block_size])


def _from_words(model: WordModel, texts: Sequence[str], lang: str | None, block_size: int) -> Iterator[np.ndarray]:
    """As in `embed`, a text is one key if the model has it, and else the mean of its words."""
    tokenizer = model.tokenizer or Tokenizer(lang=lang)
    phrases = _phrases_of(model.in_language(lang))

    def keys_of(text: str) -> list[str]:
        tokens = tokenizer(text)
        phrase = phrases.get(fold("".join(tokens))) if phrases and len(tokens) > 1 else None
        return [phrase] if phrase else tokens

    words, counts = count_parts(map(keys_of, texts))
    word_vectors = np.empty((len(words), model.dim), np.float32)
    with progress.task(f"Reading {model.name}", len(words)) as advance:
        for start in range(0, len(words), MOST_AT_ONCE):
            some = words[start : start + MOST_AT_ONCE]
            word_vectors[start : start + MOST_AT_ONCE] = model.embed(some, lang=lang)
            advance(len(some))
    is_unknown = ~word_vectors.any(axis=1)
    for start in range(0, len(texts), block_size):
        block = counts[start : start + block_size]
        vectors = unit(block @ word_vectors)
        vectors[block @ is_unknown > 0] *= _PARTLY_KNOWN
        yield vectors


def _phrases_of(model: WordModel) -> dict[str, str]:
    """The keys that may hold several words, by their letters alone."""
    keys = (key for key in model.labels() if "_" in key or " " in key or has_unspaced_script(key))
    return {fold(key).replace("_", "").replace(" ", ""): key for key in keys}

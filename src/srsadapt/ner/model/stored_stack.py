"""A tagger's vectors, transformer and terminology as a short description and named arrays."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from srsadapt.ner.gazetteer import Entries, Gazetteer
from srsadapt.ner.stack import Stack
from srsadapt.ner.text_rules import TextRules
from srsadapt.ner.word_vectors import TaggerVectors
from srsadapt.vectors import Transformer

Arrays = dict[str, np.ndarray]
_VECTOR_ARRAYS = ("rows", "centre", "buckets", "bucket_rows")


class _StoredVectors(Struct, frozen=True):
    text: TextRules
    ngrams: tuple[int, int, int]
    encoder: str
    needs_encoder: bool = False


class _StoredTransformer(Struct, frozen=True):
    architecture: str
    most_pieces: int


class StoredStack(Struct, frozen=True):
    text: TextRules
    vectors: list[_StoredVectors]
    transformer: _StoredTransformer | None = None
    name_lists: list[str] = []


def store_stack(stack: Stack) -> tuple[StoredStack, Arrays]:
    arrays: Arrays = {}
    described = []
    for number, vectors in enumerate(stack.vectors):
        described.append(_StoredVectors(vectors.rules, vectors.ngrams, vectors.encoder, vectors.needs_encoder))
        own = {name: getattr(vectors, name) for name in _VECTOR_ARRAYS}
        arrays |= prefixed(f"vectors-{number}", own | {"words": _packed(vectors.words)})
    transformer, gazetteer = stack.transformer, stack.gazetteer
    stored_transformer = None
    if transformer:
        stored_transformer = _StoredTransformer(transformer.architecture, transformer.most_pieces)
        arrays |= prefixed("transformer", transformer.weights)
        arrays |= {"config": _packed([transformer.config]), "tokenizer": _packed([transformer.tokenizer])}
    if gazetteer:
        arrays["ngram_counts"] = gazetteer.ngram_counts
        for part, entries in (("names", gazetteer.names), ("name_words", gazetteer.words)):
            arrays |= prefixed(part, {"texts": _packed(entries.texts), "lists": entries.lists})
    return StoredStack(stack.rules, described, stored_transformer, gazetteer.titles if gazetteer else []), arrays


def restore_stack(stored: StoredStack, arrays: Arrays) -> Stack:
    vectors = [_vectors(each, under(f"vectors-{number}", arrays)) for number, each in enumerate(stored.vectors)]
    transformer = gazetteer = None
    if stored.transformer:
        transformer = Transformer(
            architecture=stored.transformer.architecture,
            config=_text(arrays["config"]),
            tokenizer=_text(arrays["tokenizer"]),
            most_pieces=stored.transformer.most_pieces,
            weights=under("transformer", arrays),
        )
    if stored.name_lists:
        names, words = _entries(under("names", arrays)), _entries(under("name_words", arrays))
        gazetteer = Gazetteer(stored.name_lists, names, words, arrays["ngram_counts"])
    return Stack(stored.text, vectors, transformer, gazetteer)


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The reverse of `prefixed`."""
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def _vectors(stored: _StoredVectors, arrays: Arrays) -> TaggerVectors:
    return TaggerVectors(
        rules=stored.text,
        words=_text(arrays["words"]).split(),
        rows=arrays["rows"],
        centre=arrays["centre"],
        buckets=arrays["buckets"],
        bucket_rows=arrays["bucket_rows"],
        ngrams=stored.ngrams,
        encoder=stored.encoder,
        needs_encoder=stored.needs_encoder,
    )


def _entries(arrays: Arrays) -> Entries:
    return Entries(_text(arrays["texts"]).split("\n"), arrays["lists"])


def _packed(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _text(packed: np.ndarray) -> str:
    return packed.tobytes().decode()

"""A terminology that is small enough to read whole."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from srsadapt import files
from srsadapt.terminology.model import Concept, Lexicon, Name, Query
from srsadapt.text import match_key

_CACHE_LAYOUT = 4

# Gives the concepts, and notes any brands and generic names in the lexicon that it is handed.
Reader = Callable[[Lexicon], Iterable[Concept]]


class Vocabulary:
    """Finds concepts by CUI and by exact English name. With a `key` that pins its content, its index is cached."""

    def __init__(self, label: str, read: Reader, key: object = None) -> None:
        self.label = label
        self.lexicon = Lexicon()
        self.key = key
        self._read = read

    @cached_property
    def concepts(self) -> list[Concept]:
        return list(self._read(self.lexicon))

    def _indexed(self) -> dict[str, list[int]]:
        index = defaultdict(list)  # CUIs start with a capital and name keys have none, so one table holds both
        for number, concept in enumerate(self.concepts):
            names = set(map(match_key, concept.english))
            for key in names.union(concept.cuis):
                index[key].append(number)
            self.lexicon.words.update(" ".join(names).split())
        return index

    def _to_cache(self) -> list[Any]:
        """Each concept is a JSON text of its own, as a run needs few of them."""
        index, lexicon = self._indexed(), self.lexicon
        concepts = [json.dumps(list(vars(concept).values())) for concept in self.concepts]
        return [index, concepts, list(lexicon.words), list(lexicon.generics), lexicon.brands]

    @cached_property
    def _contents(self) -> "_Contents":
        if self.key is None:
            return _Contents(self._indexed(), self.concepts.__getitem__, len(self.concepts))
        stored = files.cached("vocabularies", (_CACHE_LAYOUT, self.key), self._to_cache)
        index, concepts, words, generics, brands = stored
        self.lexicon.update(Lexicon(set(words), set(generics), brands))
        return _Contents(index, cache(lambda number: _restored(concepts[number])), len(concepts))

    def listed(self) -> list[Concept]:
        """The same as `concepts`, from the cache if they are there."""
        return [self._contents.concept_at(number) for number in range(self._contents.size)]

    def look_up(self, queries: Sequence[Query]) -> Iterator[tuple[Query, list[Concept]]]:
        index, concept_at, _ = self._contents
        for query in queries:
            is_plain = query.text.isascii() and query.text.isalpha()
            name = query.text.lower() if is_plain else match_key(query.text)
            if query.cui not in index and name not in index:
                yield query, []
                continue
            by_cui = map(concept_at, index.get(query.cui, ()))
            by_name = map(concept_at, index.get(name, ()))
            yield query, [*by_cui, *(concept for concept in by_name if query.cui not in concept.cuis)]


class _Contents(NamedTuple):
    numbers: dict[str, list[int]]  # of the concepts that have each CUI and English name
    concept_at: Callable[[int], Concept]
    size: int


def _restored(text: str) -> Concept:
    concept = Concept(*json.loads(text))
    concept.names = list(map(Name._make, concept.names))
    return concept

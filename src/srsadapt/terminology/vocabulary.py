"""A terminology that is small enough to read whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from srsadapt.terminology.model import Concept, Lexicon, Query
from srsadapt.text import match_key

# Gives the concepts, and notes any brands and generic names in the lexicon that it is handed.
Reader = Callable[[Lexicon], Iterable[Concept]]


class Vocabulary:
    """Finds concepts by CUI and by exact English name."""

    def __init__(self, label: str, read: Reader) -> None:
        self.label = label
        self.lexicon = Lexicon()
        self._read = read

    @cached_property
    def concepts(self) -> list[Concept]:
        return list(self._read(self.lexicon))

    @cached_property
    def _index(self) -> dict[str, list[Concept]]:
        index = defaultdict(list)  # CUIs start with a capital and name keys have none, so one table holds both
        for concept in self.concepts:
            names = set(map(match_key, concept.english))
            for key in names.union(concept.cuis):
                index[key].append(concept)
            self.lexicon.words.update(" ".join(names).split())
        return index

    def look_up(self, queries: Sequence[Query]) -> Iterator[tuple[Query, list[Concept]]]:
        index = self._index
        for query in queries:
            by_name = index.get(match_key(query.text), [])
            yield query, index.get(query.cui, []) + [concept for concept in by_name if query.cui not in concept.cuis]

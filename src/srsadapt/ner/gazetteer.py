"""A terminology's names, as features of the tokens that match them. They tell of drugs that training never saw."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.ner.tokens import Tokens
from srsadapt.terminology.listed import UNTAGGED, ListedConcept
from srsadapt.text import unaccent, words
from srsadapt.vectors.digests import array_digest
from srsadapt.vectors.ngrams import ngram_buckets

MOST_NAMES = 5_000_000
_MOST_LISTS = 16  # each has a bit; the smallest ones share the last
_LONGEST_NAME = 100  # characters
_LONGEST_PHRASE = 12  # tokens
_SHORTEST_PHRASE = 3  # characters
_NGRAMS = (4, 5, 2**19)  # the shortest, the longest, and the number of buckets
_WORDS_AT_ONCE = 20_000
_BEGINS, _CONTINUES, _ENDS = 0, _MOST_LISTS, 2 * _MOST_LISTS  # where a token's bits start for each part of a phrase
_FEATURES_A_LIST = 7


@dataclass(frozen=True)
class Entries:
    """Texts in order, each with a bit for every list that has it."""

    texts: list[str]
    lists: np.ndarray

    @classmethod
    def of(cls, lists: Sequence[Iterable[str]]) -> "Entries":
        bits: dict[str, int] = defaultdict(int)
        for number, texts in enumerate(lists):
            for text in texts:
                bits[text] |= 1 << number
        ordered = sorted(bits)
        return cls(ordered, np.array([bits[text] for text in ordered], np.int64))

    def find(self, text: str) -> int | None:
        """The bits of the lists that have this text. None if no entry even starts with it."""
        place = bisect_left(self.texts, text)
        if place == len(self.texts) or not self.texts[place].startswith(text):
            return None
        return int(self.lists[place]) if self.texts[place] == text else 0


@dataclass(frozen=True)
class Gazetteer:
    """Names in lists, such as one source's brands. The network learns what each list says of an entity's type.

    Names are matched by their letters and digits alone, so "IL-2" is "IL2", and it does not matter how Chinese is cut.
    """

    titles: list[str]  # of the lists
    names: Entries
    words: Entries  # of those names
    ngram_counts: np.ndarray  # bucket by list: how often the list's words have that n-gram, up to 255

    @classmethod
    def of(cls, concepts: Iterable[ListedConcept]) -> "Gazetteer":
        lists = _name_lists(concepts)
        names = [[name.replace(" ", "") for name in listed] for listed in lists.values()]
        parts = [sorted({word for name in listed for word in name.split()}) for listed in lists.values()]
        ngram_counts = np.stack([_ngram_counts(listed) for listed in parts], axis=1)
        return cls(list(lists), Entries.of(names), Entries.of(parts), ngram_counts)

    @property
    def width(self) -> int:
        return _FEATURES_A_LIST * len(self.titles)

    @cached_property
    def digest(self) -> str:
        return array_digest([self.names.lists, self.words.lists, self.ngram_counts], self.names.texts)

    def phrase_marks(self, documents: Iterable[Tokens]) -> Iterator[list[int]]:
        """For each token, the bits of the lists in which it begins, continues or ends a name of several tokens."""
        key_of, find = cache(_key), cache(self.names.find)
        for tokens in documents:
            keys = list(map(key_of, tokens.words))
            marks = [0] * len(keys)
            for first, phrase in enumerate(keys):
                if not phrase or find(phrase) is None:
                    continue
                for last in range(first + 1, min(len(keys), first + _LONGEST_PHRASE)):
                    phrase += keys[last]
                    lists = find(phrase)
                    if lists is None:
                        break
                    if lists and keys[last] and len(phrase) >= _SHORTEST_PHRASE:
                        _mark(marks, first, last, lists)
            yield marks

    def features(self, tokens: Sequence[str], marks: Sequence[int]) -> np.ndarray:
        """By list: whether a token is a name, a word of one or in a phrase, and how like the list it is spelt."""
        keys = list(map(_key, tokens))
        is_name = np.array([self.names.find(key) or 0 for key in keys], np.int64)
        is_word = np.array([self.words.find(key) or 0 for key in keys], np.int64)
        in_phrase = [np.array(marks, np.int64) >> part for part in (_BEGINS, _CONTINUES, _ENDS)]
        flags = [bits[:, None] >> np.arange(len(self.titles)) & 1 for bits in (is_name, is_word, *in_phrase)]
        return np.hstack([*flags, self._likeness(keys)], dtype=np.float32, casting="unsafe")

    def _likeness(self, keys: list[str]) -> np.ndarray:
        """The share of a word's n-grams that a list has, and how common they are there. It finds cognates."""
        likeness = np.zeros((len(keys), 2 * len(self.titles)), np.float32)
        for start, owners, buckets in _ngrams(keys):
            counts = self.ngram_counts[buckets].astype(np.float32)
            found, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
            sums = np.add.reduceat(np.hstack([counts > 0, np.log1p(counts) / 2]), firsts)
            likeness[start + found] = sums / sizes[:, None]
        return likeness


def _key(token: str) -> str:
    return "".join(words(unaccent(token[:_LONGEST_NAME])))


def _mark(marks: list[int], first: int, last: int, lists: int) -> None:
    marks[first] |= lists << _BEGINS
    marks[last] |= lists << _ENDS
    for place in range(first + 1, last):
        marks[place] |= lists << _CONTINUES


def _name_lists(concepts: Iterable[ListedConcept]) -> dict[str, set[str]]:
    """Names as their plain words, by source, kind of concept and kind of name."""
    lists: dict[str, set[str]] = defaultdict(set)
    for count, (title, name) in enumerate(progress.track(_titled_names(concepts), "Reading names")):
        if count == MOST_NAMES:
            raise InputError(f"A tagger takes up to {MOST_NAMES:,} names. Give a part of the terminology.")
        plain = " ".join(words(unaccent(name))) if len(name) <= _LONGEST_NAME else ""
        if plain:
            lists[title].add(plain)
    if not lists:
        raise InputError("The terminology has no name in English or in the corpus's language. Give that with --lang.")
    largest_first = [title for title, _ in Counter({title: len(lists[title]) for title in lists}).most_common()]
    if len(lists) > _MOST_LISTS:
        lists["other names"] = set().union(*(lists.pop(title) for title in largest_first[_MOST_LISTS - 1 :]))
    return dict(sorted(lists.items()))


def _titled_names(concepts: Iterable[ListedConcept]) -> Iterator[tuple[str, str]]:
    for concept in concepts:
        title = f"{concept.source}: {concept.kind}".strip(": ")
        for lang, names in concept.names.items():
            for place, name in enumerate(names):
                is_preferred = place == 0 and lang != UNTAGGED
                yield f"{title} {'names' if is_preferred else 'synonyms'}".strip(), name
        for brand in concept.brands:
            yield f"{title} brands".strip(), brand


def _ngrams(keys: Sequence[str]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For some words at a time: the place of the first, and each n-gram's word among them and its bucket."""
    for start in range(0, len(keys), _WORDS_AT_ONCE):
        yield start, *ngram_buckets([key.encode() for key in keys[start : start + _WORDS_AT_ONCE]], *_NGRAMS)


def _ngram_counts(keys: Sequence[str]) -> np.ndarray:
    counts = np.zeros(_NGRAMS[-1], np.int64)
    for _, _, buckets in _ngrams(keys):
        counts += np.bincount(buckets, minlength=len(counts))
    return np.minimum(counts, 255).astype(np.uint8)

"""How often a corpus in the target language writes each wording, and which cognates of the English it has."""

import heapq
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from srsadapt import files, progress
from srsadapt.spelling import LearntLanguage
from srsadapt.spelling.classical import skeleton
from srsadapt.spelling.tokens import english_linking_words, linking_words
from srsadapt.tables import text_blocks
from srsadapt.text import fold, words

_SPELLINGS_PER_WORD = 4
_LINKS_TRIED = 4
_LONGEST_RESPELT = 3  # words
_UNSPACED_SCRIPTS = ("Jpan", "Hans", "Hant", "Thai", "Khmr", "Laoo", "Mymr")
_TO_SPACES = bytes.maketrans((string.punctuation + string.whitespace).encode(), b" " * 38)
_WIDE_PUNCTUATION = [mark.encode() for mark in "\xa0«»¿¡’“”–—®"]


@dataclass
class Usage:
    counts: dict[str, int] = field(default_factory=dict)
    respellings: dict[str, list[str]] = field(default_factory=dict)  # by English term, commonest first

    def count(self, wording: str) -> int:
        return self.counts.get(_phrase(wording), 0) if self.counts else 0


def _phrase(wording: str) -> str:
    return " ".join(words(wording))


def measure_usage(
    corpora: Sequence[Path], learnt: LearntLanguage, english: Iterable[str], wordings: Iterable[str]
) -> Usage:
    if not corpora:
        return Usage()
    terms, phrases = sorted(set(english)), sorted(set(map(_phrase, wordings)) - {""})
    key = ([files.fingerprint(path) for path in corpora], learnt.key, terms, phrases)
    return Usage(*files.cached("usage", key, lambda: _measure(corpora, learnt, terms, phrases)))


def _measure(
    corpora: Sequence[Path], learnt: LearntLanguage, terms: list[str], phrases: list[str]
) -> tuple[dict[str, int], dict[str, list[str]]]:
    from ahocorasick_rs import BytesAhoCorasick

    spaced = learnt.lang.script not in _UNSPACED_SCRIPTS
    guesses = _respell(terms, _vocabulary(corpora), learnt) if spaced else {}
    wanted = sorted({*phrases, *(guess for found in guesses.values() for guess in found)})
    finder = BytesAhoCorasick([(f" {phrase} " if spaced else phrase).encode() for phrase in wanted])
    hits: Counter[int] = Counter()
    for block in _blocks(corpora, "Counting wordings"):
        hits.update(match[0] for match in finder.find_matches_as_indexes(block, overlapping=True))
    counts = {wanted[number]: count for number, count in hits.items()}
    attested = {term: sorted(counts.keys() & found, key=lambda g: (-counts[g], g)) for term, found in guesses.items()}
    return counts, attested


def _blocks(corpora: Sequence[Path], label: str) -> Iterator[bytes]:
    """The text folded, with spaces for punctuation, in blocks that start and end with a space."""
    for path in corpora:
        with progress.task(f"{label} in {path.name}", path.stat().st_size) as advance:
            for text, size in text_blocks(path):
                block = f" {fold(text)} ".encode().translate(_TO_SPACES)
                for mark in _WIDE_PUNCTUATION:
                    block = block.replace(mark, b" ")
                advance(size)
                yield block


def _vocabulary(corpora: Sequence[Path]) -> Counter[bytes]:
    vocabulary: Counter[bytes] = Counter()
    for block in _blocks(corpora, "Reading words"):
        vocabulary.update(block.split())
    return vocabulary


def _respell(terms: list[str], vocabulary: Counter[bytes], learnt: LearntLanguage) -> dict[str, set[str]]:
    """Ways in which the corpus's own words could spell each term."""
    counts = {spelling.decode(): count for spelling, count in vocabulary.items()}
    by_skeleton = defaultdict(set)
    for word in filter(str.isalnum, counts):
        by_skeleton[skeleton(word)].add(word)
    links = heapq.nlargest(_LINKS_TRIED, sorted(linking_words(learnt.lang)), key=lambda word: counts.get(word, 0))

    def spellings(english: str) -> list[str]:
        found = by_skeleton[skeleton(english)] | {fold(word) for word, _ in learnt.spelling.spell(english)}
        return heapq.nlargest(_SPELLINGS_PER_WORD, sorted(found & counts.keys()), key=counts.__getitem__)

    guesses: dict[str, set[str]] = defaultdict(set)
    for term in terms:
        parts = [word for word in words(term) if word not in english_linking_words()]
        if 0 < len(parts) <= _LONGEST_RESPELT:
            for *modifiers, head in product(*map(spellings, parts)):
                guesses[term].update(_orders(modifiers, head, links))
    return guesses


def _orders(modifiers: list[str], head: str, links: list[str]) -> list[str]:
    """As in English, or with the head first, with or without an "of"."""
    orders = [[*modifiers, head], [head, *modifiers], [head, *reversed(modifiers)]]
    if modifiers:
        orders += [[head, link, *modifiers] for link in links]
    return [" ".join(order) for order in orders]

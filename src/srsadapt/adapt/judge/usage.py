"""How often a corpus in the target language writes each wording, and which cognates of the English it has."""

import heapq
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from srsadapt import files, progress
from srsadapt.adapt.judge.cognates import LINKING_WORDS, content_words, skeleton
from srsadapt.languages import Language
from srsadapt.tables import text_blocks
from srsadapt.text import fold, words

_SPELLINGS_PER_WORD = 4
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


def measure_usage(corpora: Sequence[Path], lang: Language, english: Iterable[str], wordings: Iterable[str]) -> Usage:
    if not corpora:
        return Usage()
    terms, phrases = sorted(set(english)), sorted(set(map(_phrase, wordings)) - {""})
    key = ([files.fingerprint(path) for path in corpora], lang.script, terms, phrases)
    return Usage(*files.cached("usage", key, lambda: _measure(corpora, lang, terms, phrases)))


def _measure(
    corpora: Sequence[Path], lang: Language, terms: list[str], phrases: list[str]
) -> tuple[dict[str, int], dict[str, list[str]]]:
    from ahocorasick_rs import BytesAhoCorasick

    spaced = lang.script not in _UNSPACED_SCRIPTS
    guesses = _respell(terms, _vocabulary(corpora)) if spaced else {}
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


def _respell(terms: list[str], vocabulary: Counter[bytes]) -> dict[str, set[str]]:
    """Ways in which the corpus's own words could spell each term: as ordered, or head first, with or without "of"."""
    by_skeleton = defaultdict(list)
    for spelling, count in vocabulary.items():
        if (word := spelling.decode()).isalnum():
            by_skeleton[skeleton(word)].append((count, word))
    links = heapq.nlargest(4, sorted(LINKING_WORDS), key=lambda word: vocabulary[word.encode()])
    guesses: dict[str, set[str]] = {}
    for term in terms:
        parts = content_words(term)
        if 0 < len(parts) <= _LONGEST_RESPELT:
            choices = [[w for _, w in heapq.nlargest(_SPELLINGS_PER_WORD, by_skeleton[skeleton(p)])] for p in parts]
            guesses[term] = {
                " ".join(order)
                for *rest, head in product(*choices)
                for order in (
                    [*rest, head],
                    [head, *rest],
                    [head, *rest[::-1]],
                    *([head, x, *rest] for x in links if rest),
                )
            }
    return guesses

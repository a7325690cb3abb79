"""A document as sentences of tokens that know their offsets.

Embeddings' tokeniser drops punctuation and keeps "anti-CD20" whole. A tagger needs the first, and an entity may end
inside the second, so here every mark is a token.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex

from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.annotated.tag_runs import Run
from srsadapt.corpora.sentences import is_cut_at_initial, proposed_sentences, split_sentences
from srsadapt.text import BEYOND_LATIN, UNSPACED_LETTER, segment

LONGEST_SENTENCE = 300  # tokens; a longer one is read in parts
_LONGEST_GIVEN = 500  # characters; some CoNLL files give a whole document as one sentence
_MARK = r"[^\s\ufeff\u200b]"
_LATIN_TOKEN = re.compile(r"([^\W_]+|\S)")
_TOKEN_OR_RUN = regex.compile(rf"(?P<run>{UNSPACED_LETTER}+)|[\w--_--{UNSPACED_LETTER}]+|{_MARK}", regex.VERSION1)
_TOKEN_OR_CHARACTER = regex.compile(r"([\w--_\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|" + _MARK + ")", regex.VERSION1)
_WRAPPED_LINE = regex.compile(r"(?<=[^\s.:!?][ \t]?)\r?\n(?=\p{Ll})")


class Segmentation(StrEnum):
    """How a tagger's text is cut. A tagger must be given text that is cut as its training text was."""

    WORDS = "words"  # as a corpus is: unspaced scripts into words, and no sentence ends at an ordinal
    CHARACTERS = "characters"  # for taggers of format 1: Chinese, Japanese and Thai a character at a time


class Tokens(NamedTuple):
    """The tokens of one document."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[tuple[int, int]]  # in tokens

    def touching(self) -> np.ndarray:
        """Whether each token has no space before it."""
        return np.equal(self.starts, [-1, *self.ends][:-1])

    def runs(self, entities: Iterable[Entity]) -> list[Run]:
        """What tags can express: whole tokens, no entity in pieces, and the longer of two that overlap."""
        found: list[Run] = []
        taken: set[int] = set()
        longest_first = sorted(entities, key=lambda entity: (entity.start - entity.end, entity))
        for entity in longest_first:
            inside = range(bisect_right(self.ends, entity.start), bisect_left(self.starts, entity.end))
            if inside and len(entity.pieces) == 1 and taken.isdisjoint(inside):
                found.append((inside.start, inside.stop, entity.type))
                taken.update(inside)
        return sorted(found)

    def entity(self, run: Run) -> Entity:
        """The entity that a run of these tokens stands for."""
        first, after, entity_type = run
        return Entity(((self.starts[first], self.ends[after - 1]),), entity_type)


def tokenize(document: AnnotatedDocument, segmentation: Segmentation) -> Tokens:
    """Cut a document into tokens and sentences. The sentences that it comes with, if any, stay apart."""
    text = document.text
    if not BEYOND_LATIN.search(text):
        words, starts, ends = _matches(_LATIN_TOKEN.split(text))
    elif segmentation == Segmentation.CHARACTERS:
        words, starts, ends = _matches(_TOKEN_OR_CHARACTER.split(text))
    else:
        words, starts, ends = _segmented(text)
    offsets = list(_given_starts(document, segmentation)) or _sentence_starts(text, segmentation)
    cuts = sorted({0, len(words), *(bisect_left(starts, offset) for offset in offsets)})
    sentences = [part for first, after in pairwise(cuts) for part in _short_parts(words, first, after)]
    return Tokens(words, starts, ends, sentences)


def _matches(gaps_and_tokens: list[str]) -> tuple[list[str], list[int], list[int]]:
    """The tokens, their starts and their ends, from a text's gaps and tokens in turn."""
    edges = list(accumulate(map(len, gaps_and_tokens)))
    return gaps_and_tokens[1::2], edges[:-1:2], edges[1::2]


def _segmented(text: str) -> tuple[list[str], list[int], list[int]]:
    words, starts, ends = [], [], []
    for found in _TOKEN_OR_RUN.finditer(text):
        offset = found.start()
        for word in segment(found[0]) if found["run"] else [found[0]]:
            words.append(word)
            starts.append(offset)
            offset += len(word)
            ends.append(offset)
    return words, starts, ends


def _given_starts(document: AnnotatedDocument, segmentation: Segmentation) -> Iterator[int]:
    for start, end in document.sentences:
        yield start
        if end - start > _LONGEST_GIVEN and segmentation == Segmentation.WORDS:
            yield from (start + offset for offset in _sentence_starts(document.text[start:end], segmentation))


def _sentence_starts(text: str, segmentation: Segmentation) -> Iterator[int]:
    text = _WRAPPED_LINE.sub(lambda found: " " * len(found[0]), text).replace("\r", "\n")
    sentences = _format_1_sentences(text) if segmentation == Segmentation.CHARACTERS else split_sentences(text, None)
    offset = 0
    for sentence in sentences:
        offset = max(offset, text.find(sentence, offset))
        yield offset
        offset += len(sentence)


def _format_1_sentences(text: str) -> Iterator[str]:
    """The sentences that taggers of format 1 were trained on. Any other cut could change what they tag."""
    for paragraph in text.split("\n"):
        sentences: list[str] = []
        for part in proposed_sentences(paragraph, "en"):
            if sentences and is_cut_at_initial(sentences[-1], part):
                sentences[-1] += part
            else:
                sentences.append(part)
        yield from sentences


def _short_parts(words: list[str], first: int, after: int) -> Iterator[tuple[int, int]]:
    """A sentence in parts that are not too long. Each ends at a mark if it can, since few entities span one."""
    while after - first > LONGEST_SENTENCE:
        places = range(first + LONGEST_SENTENCE, first + LONGEST_SENTENCE // 2, -1)
        cut = next((place for place in places if words[place - 1] in ".;:,。、"), places[0])
        yield first, cut
        first = cut
    yield first, after

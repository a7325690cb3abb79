"""A document as sentences of tokens that know their offsets.

Embeddings' tokeniser drops punctuation and keeps "anti-CD20" whole. A tagger needs the first, and an entity may end
inside the second, so here every mark is a token.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from srsadapt.corpora.sentences import split_sentences
from srsadapt.ner.documents import AnnotatedDocument, Entity
from srsadapt.ner.tags import Run

LONGEST_SENTENCE = 300  # tokens; a longer one is read in parts
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"  # scripts with no spaces go a character at a time
_TOKEN = regex.compile(rf"([\w--_{_UNSPACED}]+|[^\s\ufeff\u200b])", regex.VERSION1)
_LATIN_TOKEN = re.compile(r"([^\W_]+|\S)")  # the same where _BEYOND_LATIN finds nothing, and faster
_BEYOND_LATIN = re.compile("[^\t\n\r -±´-¸º»¿-ɏ‐-‧]")
_WRAPPED_LINE = regex.compile(r"(?<=[^\s.:!?][ \t]?)\r?\n(?=\p{Ll})")


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[tuple[int, int]]  # in tokens

    def runs(self, entities: Iterable[Entity]) -> list[Run]:
        """What tags can express: whole tokens, no entity in pieces, and the longer of two that overlap."""
        found, taken = [], set[int]()
        for entity in sorted(entities, key=lambda entity: (entity.start - entity.end, entity)):
            inside = range(bisect_right(self.ends, entity.start), bisect_left(self.starts, entity.end))
            if inside and len(entity.pieces) == 1 and taken.isdisjoint(inside):
                found.append((inside.start, inside.stop, entity.type))
                taken.update(inside)
        return sorted(found)

    def entity(self, run: Run) -> Entity:
        return Entity(((self.starts[run[0]], self.ends[run[1] - 1]),), run[2])


def tokenize(document: AnnotatedDocument) -> Tokens:
    text = document.text
    parts = (_TOKEN if _BEYOND_LATIN.search(text) else _LATIN_TOKEN).split(text)  # gaps and tokens, in turn
    edges = list(accumulate(map(len, parts)))
    starts, ends = edges[:-1:2], edges[1::2]
    breaks = [start for start, _ in document.sentences] or _sentence_starts(text)
    cuts = sorted({0, len(starts), *(bisect_left(starts, offset) for offset in breaks)})
    words = parts[1::2]
    return Tokens(words, starts, ends, [part for span in pairwise(cuts) for part in _parts(words, *span)])


def _sentence_starts(text: str) -> Iterator[int]:
    text = _WRAPPED_LINE.sub(lambda found: " " * len(found[0]), text).replace("\r", "\n")
    at = 0
    for sentence in split_sentences(text, "en"):
        at = max(at, text.find(sentence, at))
        yield at
        at += len(sentence)


def _parts(words: list[str], first: int, after: int) -> Iterator[tuple[int, int]]:
    """Cut after a mark if there is one, since few entities span a mark."""
    while after - first > LONGEST_SENTENCE:
        places = range(first + LONGEST_SENTENCE, first + LONGEST_SENTENCE // 2, -1)
        cut = next((place for place in places if words[place - 1] in ".;:,。、"), places[0])
        yield first, cut
        first = cut
    yield first, after

"""Texts, and the entities in them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from srsadapt import files
from srsadapt.text import fold

Span = tuple[int, int]  # in characters; the end is exclusive

_BETWEEN_IDS = re.compile(r"[|+,;\s]+")
_NO_ID = re.compile(r"(?i)-1?|(.*:)?(none|null|nil|nan|n/?a|no_?code|nomap|cui-?less)")


@dataclass(frozen=True, order=True)
class Entity:
    pieces: tuple[Span, ...]  # more than one in "alpha- and beta-blockers"
    type: str
    quoted: str | None = field(default=None, compare=False)  # the text that its file gives for it
    ids: tuple[str, ...] = field(default=(), compare=False)  # of its concepts: "hand and foot pain" has two
    part_names: tuple[str, ...] = field(default=(), compare=False)  # one an id, if its file gives them

    @property
    def start(self) -> int:
        return self.pieces[0][0]

    @property
    def end(self) -> int:
        return max(end for _, end in self.pieces)

    def overlaps(self, other: "Entity") -> bool:
        pairs = product(self.pieces, other.pieces)
        return any(start < other_end and other_start < end for (start, end), (other_start, other_end) in pairs)

    def text_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.pieces)

    def is_misplaced_in(self, text: str) -> bool:
        """Letter case and punctuation aside, which annotation tools often change."""
        return self.quoted is not None and _letters(self.quoted) != _letters(self.text_in(text))


def ids_in(cell: str) -> tuple[str, ...]:
    """The concept ids in a field such as `D002318|D012131`. -1, None and NO_CODE say that there is none."""
    return tuple(part for part in _BETWEEN_IDS.split(cell) if part and not _NO_ID.fullmatch(part))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


@dataclass(frozen=True)
class AnnotatedDocument:
    name: str
    text: str
    entities: tuple[Entity, ...] = ()
    sentences: tuple[Span, ...] = ()  # if the corpus gives them

    @cached_property
    def key(self) -> str:
        """The same for a copy under another name."""
        return files.digest(*self.text.split(), length=12)

    def without(self, types: Collection[str]) -> "AnnotatedDocument":
        return replace(self, entities=tuple(entity for entity in self.entities if entity.type not in types))


def types_in(documents: Iterable[AnnotatedDocument]) -> set[str]:
    return {entity.type for document in documents for entity in document.entities}

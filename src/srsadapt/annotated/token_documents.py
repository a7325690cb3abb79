"""A document from a format that gives tokens, and no text."""

from collections.abc import Iterable
from itertools import accumulate

from srsadapt.annotated.documents import AnnotatedDocument, Entity, Span
from srsadapt.annotated.tag_runs import Run

TaggedSentence = tuple[list[str], Iterable[Run]]


def of_tokens(name: str, sentences: Iterable[TaggedSentence]) -> AnnotatedDocument:
    """Its text has a sentence a line, and a space between tokens."""
    lines: list[str] = []
    spans: list[Span] = []
    entities: list[Entity] = []
    offset = 0
    for words, runs in sentences:
        starts = list(accumulate((len(word) + 1 for word in words), initial=offset))
        for first, after, kind in runs:
            entities.append(Entity(((starts[first], starts[after] - 1),), kind or "entity"))
        lines.append(" ".join(words))
        spans.append((offset, offset + len(lines[-1])))
        offset = starts[-1]
    return AnnotatedDocument(name, "\n".join(lines), tuple(entities), tuple(spans))

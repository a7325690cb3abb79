"""The XML of the DDI corpora of 2011 and 2013. A document's text is its sentences, a line each."""

import re
from functools import partial

from srsadapt.annotated.documents import AnnotatedDocument, Entity, Span
from srsadapt.annotated.offsets import agreement
from srsadapt.corpora import xml
from srsadapt.errors import InputError

_OFFSETS = re.compile(r"\d{1,9}-\d{1,9}(;\d{1,9}-\d{1,9})*")


def read_ddi(name: str, data: bytes) -> list[AnnotatedDocument]:
    try:
        root = xml.parse(data, "document corpus")
    except xml.BadPiece as error:
        raise InputError(f"{name}: {error}. Mend the file, or move it out of the corpus.") from None
    elements = list(root.iter("document"))
    if len(elements) == 1:
        return [_document(name, elements[0])]
    return [_document(f"{name}#{element.get('id')}", element) for element in elements]


def _document(name: str, element: xml.Element) -> AnnotatedDocument:
    lines: list[str] = []
    sentences: list[Span] = []
    # An end is inclusive in 2013 and exclusive in 2011. Only the quoted texts tell which, so both are tried.
    inclusive: list[Entity] = []
    exclusive: list[Entity] = []
    offset = 0
    for sentence in element.iter("sentence"):
        lines.append(sentence.get("text", ""))
        span = (offset, offset + len(lines[-1]))
        for mark in sentence.iter("entity"):
            inclusive.append(_entity(name, mark, span, past_end=1))
            exclusive.append(_entity(name, mark, span, past_end=0))
        sentences.append(span)
        offset += len(lines[-1]) + 1
    text = "\n".join(lines)
    entities = max(inclusive, exclusive, key=partial(agreement, text))
    return AnnotatedDocument(name, text, tuple(entities), tuple(sentences))


def _entity(name: str, mark: xml.Element, sentence: Span, past_end: int) -> Entity:
    offsets, kind = mark.get("charOffset", "").replace(" ", ""), mark.get("type")
    if not (_OFFSETS.fullmatch(offsets) and kind):
        raise InputError(f'{name}:{mark.sourceline}: an entity needs a type and a charOffset like "8-16".')
    first, limit = sentence  # some entities overshoot it
    given = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", offsets))
    pieces = tuple((first + start, min(first + end + past_end, limit)) for start, end in given)
    return Entity(pieces, kind, mark.get("text"))

"""The XML of the DDI corpora of 2011 and 2013. A document's text is its sentences, a line each."""

import re
from functools import partial

from srsadapt.corpora import xml
from srsadapt.errors import InputError
from srsadapt.ner.corpus.offsets import agreement
from srsadapt.ner.documents import AnnotatedDocument, Entity, Span

_OFFSETS = re.compile(r"\d{1,9}-\d{1,9}(;\d{1,9}-\d{1,9})*")


def read_ddi(name: str, data: bytes) -> list[AnnotatedDocument]:
    try:
        root = xml.parse(data, "document corpus")
    except xml.BadPiece as error:
        raise InputError(f"{name}: {error}. Mend the file, or move it out of the corpus.") from None
    elements = list(root.iter("document"))
    return [_document(f"{name}#{e.get('id')}" if len(elements) > 1 else name, e) for e in elements]


def _document(name: str, element: xml.Element) -> AnnotatedDocument:
    texts: list[str] = []
    sentences: list[Span] = []
    marks = []
    for sentence in element.iter("sentence"):
        start = sentences[-1][1] + 1 if sentences else 0
        texts.append(sentence.get("text", ""))
        sentences.append((start, start + len(texts[-1])))
        for entity in sentence.iter("entity"):
            offsets, kind = entity.get("charOffset", "").replace(" ", ""), entity.get("type")
            if not (_OFFSETS.fullmatch(offsets) and kind):
                raise InputError(f'{name}:{entity.sourceline}: an entity needs a type and a charOffset like "8-16".')
            pieces = sorted((start + int(a), start + int(b)) for a, b in re.findall(r"(\d+)-(\d+)", offsets))
            marks.append((pieces, sentences[-1][1], kind, entity.get("text")))
    text = "\n".join(texts)

    def read(extra: int) -> tuple[Entity, ...]:
        return tuple(
            Entity(tuple((a, min(b + extra, limit)) for a, b in pieces), kind, quoted)  # some overshoot their sentence
            for pieces, limit, kind, quoted in marks
        )

    # An end is inclusive in 2013 and exclusive in 2011. Only the quoted texts tell which.
    return AnnotatedDocument(name, text, max(read(1), read(0), key=partial(agreement, text)), tuple(sentences))

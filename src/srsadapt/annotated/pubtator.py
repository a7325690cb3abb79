"""PubTator: ID|t|title, ID|a|abstract, then a row a mention. Offsets count the title, a space and the abstract."""

import re
from dataclasses import dataclass, field

from srsadapt.annotated.documents import AnnotatedDocument, Entity, ids_in
from srsadapt.annotated.lines import numbered_lines
from srsadapt.annotated.offsets import as_annotated
from srsadapt.errors import InputError

PASSAGE = re.compile(r"(?P<id>[^|\t\n]{1,100})\|(?P<part>[ta])\|(?P<text>.*)")
_MENTION = re.compile(
    r"(?P<id>[^\t]+)\t(?P<start>\d{1,9})\t(?P<end>\d{1,9})\t(?P<text>[^\t]*)\t(?P<type>[^\t]+)"
    r"(?:\t(?P<ids>[^\t]*)(?:\t(?P<parts>.*))?)?"
)
_RELATION = re.compile(r"[^\t]+\t[^\t\d][^\t]*\t")


@dataclass
class _Article:
    id: str
    passages: list[str] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)

    def document(self, file_name: str) -> AnnotatedDocument:
        # A line end between the passages counts as the space does, and keeps the title a sentence of its own.
        text = as_annotated("\n".join(self.passages), self.entities)
        return AnnotatedDocument(f"{file_name}#{self.id}", text, tuple(self.entities))


def _entity(mention: re.Match[str]) -> Entity:
    span = int(mention["start"]), int(mention["end"])
    ids = ids_in(mention["ids"] or "")
    parts = (mention["parts"] or "").strip().split("|")
    has_parts = len(ids) > 1 and len(parts) == len(ids)
    return Entity((span,), mention["type"].strip(), mention["text"], ids, tuple(parts) if has_parts else ())


def read_pubtator(name: str, text: str) -> list[AnnotatedDocument]:
    articles: list[_Article] = []
    for number, line in numbered_lines(text):
        current_id = articles[-1].id if articles else None
        passage, mention = PASSAGE.fullmatch(line), _MENTION.fullmatch(line)
        if passage:
            if passage["part"] == "t" or passage["id"] != current_id:
                articles.append(_Article(passage["id"]))
            articles[-1].passages.append(passage["text"])
        elif mention and mention["id"] == current_id:
            articles[-1].entities.append(_entity(mention))
        elif line.strip() and not _RELATION.match(line):
            raise InputError(
                f"{name}:{number}: a mention follows its own title, and is an id, start, end, text and type, with tabs."
            )
    return [article.document(name) for article in articles]

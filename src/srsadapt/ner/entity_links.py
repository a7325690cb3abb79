"""Giving the entities that were found their concepts."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.ner.results import LinkedMention, Mention, TaggedDocument, Tagging
from srsadapt.ner.tag_inputs import InputText


class NearestConcept(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def score(self) -> float: ...


class EntityLinker(Protocol):
    """What `load_linker` gives."""

    def link_entities(self, documents: Iterable[AnnotatedDocument]) -> Sequence[NearestConcept | None]:
        """The concept of each entity in turn."""


def linked(tagging: Tagging, texts: Sequence[InputText], linker: EntityLinker) -> Tagging:
    """The texts are read again, one at a time, for the abbreviations that they define."""
    concepts = iter(linker.link_entities(map(_annotated, texts, tagging.documents)))
    documents = []
    for tagged in tagging.documents:
        mentions = [_with_concept(mention, next(concepts)) for mention in tagged.entities]
        documents.append(TaggedDocument(tagged.document, mentions))
    return Tagging(documents)


def _annotated(text: InputText, tagged: TaggedDocument) -> AnnotatedDocument:
    entities = tuple(Entity(((mention.start, mention.end),), mention.type) for mention in tagged.entities)
    return AnnotatedDocument(text.name, "".join(piece for piece, _ in text.pieces()), entities)


def _with_concept(mention: Mention, concept: NearestConcept | None) -> Mention:
    if concept is None:
        return LinkedMention(**vars(mention))
    return LinkedMention(**vars(mention), id=concept.id, name=concept.name, score=concept.score)

"""From what the user names after --terminology to knowledge, without whatever a test is to be made of."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.pairs import PairSet
from srsadapt.spelling import learn
from srsadapt.spelling.model import SpellingModel
from srsadapt.terminology import ConceptSource, ListedConcept, is_held_out, list_concepts, open_terminologies
from srsadapt.terminology.dictionary import Dictionary
from srsadapt.terminology.listed import ENGLISH
from srsadapt.training.retrofit.knowledge import Knowledge, add_concepts, add_dictionary, richest_concepts
from srsadapt.vectors.taught import name_key


@dataclass(frozen=True)
class Sources:
    terminologies: Sequence[ConceptSource]
    lang: Language
    max_concepts: int
    hold_out: bool = False
    leave_out: Sequence[PairSet] = field(default_factory=list)

    @property
    def specs(self) -> list[str]:
        """The terminologies that are names or paths."""
        return [os.fspath(source) for source in self.terminologies if isinstance(source, str | os.PathLike)]

    def knowledge(self) -> Knowledge:
        concepts = richest_concepts(list_concepts(self.terminologies, [self.lang]), self.lang, self.max_concepts)
        concepts, banned = _without_tested(concepts, self.leave_out)

        def is_allowed(name: str) -> bool:
            if self.hold_out and is_held_out(name):
                return False
            return not (banned and name_key(name) in banned)

        knowledge = Knowledge()
        add_concepts(knowledge, concepts, self.lang, is_allowed)
        if self.lang.code != ENGLISH:
            for terminology in open_terminologies(self.specs, self.lang):
                if isinstance(terminology, Dictionary):
                    add_dictionary(knowledge, terminology, is_allowed)
        if not any(knowledge.pairings.values()):
            raise InputError(
                "There is nothing to teach: no concept has a second name, a definition, a parent or a brand. "
                "Give another --terminology, such as open, or the --lang of its names."
            )
        return knowledge

    def spelling(self) -> SpellingModel:
        return learn(open_terminologies(self.specs, self.lang), self.lang).spelling


def _without_tested(concepts: list[ListedConcept], sets: Iterable[PairSet]) -> tuple[list[ListedConcept], set[str]]:
    """The concepts that no term of the sets names, and the keys of the names that no other may teach either."""
    sides = [side for pairs in sets for side in pairs.sides]
    if not sides:
        return concepts, set()
    terms = {name_key(text) for side in sides for text in (side.text, side.english) if text}
    ids = {side.cui for side in sides if side.cui}

    def has_id(concept: ListedConcept) -> bool:
        return concept.id in ids or not ids.isdisjoint(concept.other_ids)

    named = [c for c in concepts if has_id(c) or not terms.isdisjoint(map(name_key, c.all_names()))]
    # Another source may have the same concept under other names.
    ids.update(identifier for concept in named for identifier in (concept.id, *concept.other_ids))
    left_out = list(filter(has_id, concepts))
    progress.log.info(f"{len(left_out):,} of {len(concepts):,} concepts are left out.")
    banned = terms | {name_key(name) for concept in left_out for name in concept.all_names()}
    return [concept for concept in concepts if not has_id(concept)], banned

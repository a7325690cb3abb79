"""Scoring a model that is keyed by CUI, as cui2vec is: by the pairs' concepts, whatever their wording."""

from collections.abc import Sequence
from dataclasses import replace

from srsadapt.pairs import PairSet, Side
from srsadapt.progress import log
from srsadapt.vectors import Embedded, Model


def embed_concepts(model: Model, sets: Sequence[PairSet]) -> list[Embedded]:
    """For each set, the vectors by CUI, and by term for what shows terms."""
    by_cui = model.look_up({_cui_of(side) for pairs in sets for side in pairs.sides}).known
    if by_cui:
        log.info("%s is keyed by CUI, so it is scored on the pairs' concepts and not on their wording.", model.name)
    embedded = []
    for pairs in sets:
        found = Embedded(by_cui=by_cui)
        for side in pairs.sides:
            if _cui_of(side) in by_cui:
                found.known.setdefault(side.text, by_cui[_cui_of(side)])
            else:
                found.missing[side.text] = [_cui_of(side)]
        embedded.append(found)
    return embedded


def as_cuis(pairs: PairSet) -> PairSet:
    """The same pairs with each CUI in its term's place."""
    renamed = (
        pair._replace(first=Side(_cui_of(pair.first)), second=Side(_cui_of(pair.second))) for pair in pairs.pairs
    )
    return replace(pairs, pairs=tuple(renamed))


def _cui_of(side: Side) -> str:
    return side.cui or side.text  # a file may give its CUIs as the terms

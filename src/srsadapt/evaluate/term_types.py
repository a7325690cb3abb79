"""Whether each term of a pair set is a drug, a disease or a symptom."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from srsadapt import files
from srsadapt.errors import SourceError
from srsadapt.languages import language
from srsadapt.pairs import PairSet, Side, english_sides, load_pairs
from srsadapt.progress import log
from srsadapt.tables import read_names
from srsadapt.text import clean, match_key

Names = files.PathLike | Iterable[str]


def names_from(source: Names) -> list[str]:
    """A file of names, or the names themselves."""
    return read_names(source) if isinstance(source, str | os.PathLike) else [clean(str(name)) for name in source]


def has_types(pairs: PairSet) -> bool:
    return any(side.type for pair in pairs.pairs for side in pair.sides)


def with_types(sets: Sequence[PairSet], drugs: Names | None, terminologies: Sequence[str]) -> list[PairSet]:
    """A drug list settles what is a drug. Otherwise a set's own types stand, and terminologies fill the gaps."""
    sets = [_traced(pairs) for pairs in sets] if terminologies else sets
    sides = {side for pairs in sets for pair in pairs.pairs for side in pair.sides}
    looked_up = _look_up([side for side in sides if not side.type], terminologies) if terminologies else {}
    listed = None if drugs is None else set(map(match_key, names_from(drugs)))

    def typed(side: Side) -> Side:
        kind = side.type or looked_up.get(side, "")
        if listed is not None:
            is_drug = match_key(side.text) in listed or match_key(side.english) in listed
            kind = "drug" if is_drug else kind if kind not in ("drug", "") else "other"
        return side._replace(type=kind)

    new = {side: typed(side) for side in sides}
    if listed is not None and not any(side.type == "drug" for side in new.values()):
        log.warning("None of the %d drugs listed is a term of the pairs. Is the list in their language?", len(listed))
    return [
        replace(s, pairs=tuple(p._replace(first=new[p.first], second=new[p.second]) for p in s.pairs)) for s in sets
    ]


def typed_by_default(sets: Sequence[PairSet]) -> list[PairSet]:
    """Sets that have no types get them from the open terminologies, if those can be had."""
    try:
        return list(sets) if all(map(has_types, sets)) else with_types(sets, None, ["open"])
    except SourceError as error:
        log.warning("The terms have no types, since %s", error)
        return list(sets)


def _traced(pairs: PairSet) -> PairSet:
    """The open sources know drugs by their English names only."""
    with suppress(SourceError):
        return english_sides(pairs, [load_pairs(pairs.adapted_from)]) if pairs.adapted_from else pairs
    return pairs


def _look_up(sides: Sequence[Side], specs: Sequence[str]) -> dict[Side, str]:
    from srsadapt.terminology import Concept, Query, kind_of, open_terminologies

    queries = {side: Query(side.cui, side.english or side.text) for side in sides}
    concepts: dict[Query, list[Concept]] = defaultdict(list)
    drug_names: set[str] = set()
    for terminology in open_terminologies(specs, language("en")) if sides else ():
        try:
            for query, found in terminology.look_up(sorted(set(queries.values()))):
                concepts[query] += found
        except SourceError as error:
            raise SourceError(
                f"{terminology.label} gave no types: {error}\nOr give the drugs with --drugs FILE."
            ) from None
        drug_names.update(terminology.lexicon.brands, terminology.lexicon.generics)
    return {
        side: kind_of([c for c in concepts[query] if side.cui in c.cuis])
        or kind_of(concepts[query])
        or ("drug" if match_key(query.text) in drug_names else "")
        for side, query in queries.items()
    }

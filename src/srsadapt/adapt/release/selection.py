"""Which pairs a release keeps, and why each of the others falls out."""

from typing import NamedTuple

from srsadapt.adapt.domain import Status
from srsadapt.adapt.state import State, TermState, made_equal
from srsadapt.adapt.store.sources import SourcePair
from srsadapt.pairs import Pair, Side
from srsadapt.term_types import TermType

# In the order in which they are given: the lasting reasons before those that more review can lift.
REASONS = {
    "excluded": "a reviewer excluded a term",
    "brand": "a term is a brand, with no generic name put in its place",
    "conflict": "the reviewers differ on a term",
    "pending": "a term awaits review",
    "collapsed": "translation made the two sides one word",
    "unrated": "no native speaker has scored the pair",
}


class Kept(NamedTuple):
    source: SourcePair
    pair: Pair  # translated


class Dropped(NamedTuple):
    source: SourcePair
    reason: str
    detail: str


def select(state: State) -> tuple[list[Kept], list[Dropped]]:
    """Every source pair ends in one of the two lists."""
    kept, dropped = [], []
    for source in state.sources.pairs:
        sides = state.sides(source)
        first, second = (side.wording(state.policy.brands) for side in sides)
        if not (first and second):
            unworded = [side for side in sides if not side.wording(state.policy.brands)]
            cause = min(unworded, key=lambda side: list(REASONS).index(side.status))
            dropped.append(Dropped(source, cause.status.value, cause.term.text))
        elif made_equal(source, first, second):
            dropped.append(Dropped(source, "collapsed", first))
        else:
            english = source.pair
            translated = english._replace(first=_side(english.first, sides[0]), second=_side(english.second, sides[1]))
            kept.append(Kept(source, translated))
    return kept, dropped


def _side(english: Side, term: TermState) -> Side:
    kind = TermType.DRUG if term.status is Status.BRAND else term.finding.evidence.type
    return Side(term.settled, english.cui, kind, english.text)

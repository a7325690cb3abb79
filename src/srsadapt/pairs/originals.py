"""Tracing the terms of a translated set back to the English ones."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from srsadapt.pairs.model import Pair, PairSet
from srsadapt.text import fold


def english_sides(translated: PairSet, originals: Iterable[PairSet]) -> PairSet:
    """The translated set with `english` filled in wherever a row can be traced beyond doubt.

    A row is traced by its two CUIs, and by its score if several English rows have them. Rows with no CUIs are
    traced by position, if the scores of an English set are the same from top to bottom.
    """
    originals = list(originals)
    by_concepts: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for original in originals:
        for pair in original.pairs:
            by_concepts[pair.first.cui, pair.second.cui].append(pair)
    scores = _rounded_scores(translated)
    aligned = [original for original in originals if _rounded_scores(original) == scores]

    def trace(position: int, pair: Pair) -> Pair:
        if pair.first.english and pair.second.english:
            return pair
        if pair.first.cui and pair.second.cui:
            rows = by_concepts.get((pair.first.cui, pair.second.cui), [])
            rows = [row for row in rows if round(row.score, 3) == scores[position]] or rows
        else:
            rows = [original.pairs[position] for original in aligned]
        if len({(fold(row.first.text), fold(row.second.text)) for row in rows}) != 1:
            return pair
        first, second = (
            side._replace(english=source.text, cui=side.cui or source.cui)
            for side, source in zip(pair.sides, rows[0].sides, strict=True)
        )
        return pair._replace(first=first, second=second)

    return replace(translated, pairs=tuple(trace(position, pair) for position, pair in enumerate(translated.pairs)))


def _rounded_scores(pairs: PairSet) -> list[float]:
    return [round(pair.score, 3) for pair in pairs.pairs]

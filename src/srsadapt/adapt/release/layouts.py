"""The tables of a release."""

from collections.abc import Sequence

from srsadapt.adapt.release.selection import Dropped, Kept
from srsadapt.tables import delimited, to_tsv


def _number(value: float | None) -> str:
    return "" if value is None else repr(value).removesuffix(".0")


def set_files(name: str, kept: Sequence[Kept]) -> dict[str, str]:
    """One set in srsadapt's layout, in UMNSRS's, and in the one that gensim's `evaluate_word_pairs` reads."""
    columns = ("pair_id", "term1", "term2", "score", "stdev", "cui1", "cui2", "type1", "type2", "english1", "english2")
    own, umnsrs, gensim = [], [("Mean", "Stdev", "Term1", "Term2", "CUI1", "CUI2")], []
    for source, (_, a, b, mean, spread) in kept:
        score, stdev = _number(mean), _number(spread)
        own.append((source.id, a.text, b.text, score, stdev, a.cui, b.cui, a.type, b.type, a.english, b.english))
        umnsrs.append((score, stdev, a.text, b.text, a.cui, b.cui))
        gensim.append(f"{a.text}\t{b.text}\t{score}\n")  # gensim knows no quoting, and terms hold no tabs
    return {
        f"{name}.tsv": to_tsv(columns, own),
        f"umnsrs/{name}.csv": delimited(umnsrs, ","),
        f"gensim/{name}.txt": "".join(gensim),
    }


def dropped_file(dropped: Sequence[Dropped]) -> str:
    columns = ("dataset", "pair_id", "english1", "english2", "cui1", "cui2", "reason", "detail")
    rows = (
        (source.dataset, source.id, *(s.text for s in source.pair.sides), *(s.cui for s in source.pair.sides), *why)
        for source, *why in dropped
    )
    return to_tsv(columns, rows)

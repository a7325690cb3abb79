"""The tables of a release."""

from collections.abc import Sequence

from srsadapt.adapt.release.selection import Dropped, Kept
from srsadapt.tables import delimited, to_tsv

OWN_COLUMNS = ("pair_id", "term1", "term2", "score", "stdev", "cui1", "cui2", "type1", "type2", "english1", "english2")
_UMNSRS_COLUMNS = ("Mean", "Stdev", "Term1", "Term2", "CUI1", "CUI2")
_DROPPED_COLUMNS = ("dataset", "pair_id", "english1", "english2", "cui1", "cui2", "reason", "detail")


def set_files(name: str, kept: Sequence[Kept]) -> dict[str, str]:
    """One set in srsadapt's layout, in UMNSRS's, and in the one that gensim's `evaluate_word_pairs` reads."""
    own, umnsrs, gensim = [], [_UMNSRS_COLUMNS], []
    for source, pair in kept:
        first, second = pair.sides
        score, stdev = _number(pair.score), _number(pair.stdev)
        facts = (first.cui, second.cui, first.type, second.type, first.english, second.english)
        own.append((source.id, first.text, second.text, score, stdev, *facts))
        umnsrs.append((score, stdev, first.text, second.text, first.cui, second.cui))
        gensim.append(f"{first.text}\t{second.text}\t{score}\n")  # gensim knows no quoting, and terms hold no tabs
    return {
        f"{name}.tsv": to_tsv(OWN_COLUMNS, own),
        f"umnsrs/{name}.csv": delimited(umnsrs, ","),
        f"gensim/{name}.txt": "".join(gensim),
    }


def dropped_file(dropped: Sequence[Dropped]) -> str:
    rows = []
    for source, reason, detail in dropped:
        first, second = source.pair.sides
        rows.append((source.dataset, source.id, first.text, second.text, first.cui, second.cui, reason, detail))
    return to_tsv(_DROPPED_COLUMNS, rows)


def _number(value: float | None) -> str:
    return "" if value is None else repr(value).removesuffix(".0")

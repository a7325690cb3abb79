"""Sharing documents out so that each part gets its share of every entity type."""

import random
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from srsadapt.annotated.documents import AnnotatedDocument

_STRATUM = 10  # documents


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


def stratified(
    documents: Sequence[AnnotatedDocument], shares: Sequence[float], seed: int
) -> list[list[AnnotatedDocument]]:
    """Documents are ordered by their rarest type and their counts, and each run of ten is dealt out at random.

    File names and their order play no part.
    """
    copies: dict[str, list[AnnotatedDocument]] = {}  # stay together, or the test would hold training text
    for document in sorted(documents, key=lambda document: document.key):
        copies.setdefault(document.key, []).append(document)
    totals = Counter(entity.type for document in documents for entity in document.entities)
    rarest_first = sorted(totals, key=lambda kind: (totals[kind], kind))

    def profile(group: list[AnnotatedDocument]) -> list[int]:
        counts = Counter(entity.type for document in group for entity in document.entities)
        return [-counts[kind] for kind in rarest_first]

    rng = random.Random(seed)
    groups = list(copies.values())
    rng.shuffle(groups)
    groups.sort(key=profile)
    turns = _turns(shares, len(groups))
    parts: list[list[AnnotatedDocument]] = [[] for _ in shares]
    for start in range(0, len(groups), _STRATUM):
        hand = turns[start : start + _STRATUM]
        for group, part in zip(groups[start : start + _STRATUM], rng.sample(hand, len(hand)), strict=False):
            parts[part] += group
    return parts


def _turns(shares: Sequence[float], total: int) -> list[int]:
    """Which part gets each document, with each part's turns spread evenly from first to last."""
    sizes = [max(1, round(share * total)) for share in shares]
    sizes[0] += total - sum(sizes)
    moments = [((turn + 0.5) / size, part) for part, size in enumerate(sizes) for turn in range(size)]
    return [part for _, part in sorted(moments)]

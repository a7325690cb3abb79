"""Entities as one tag a token, in the BIO or the BIOES scheme."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

Run = tuple[int, int, str]  # an entity's first token, the token after its last, and its type


def runs(tags: Iterable[str]) -> Iterator[Run]:
    """Lenient, as conlleval is: an entity may start with I."""
    first, kind, is_open = 0, None, False
    for place, tag in enumerate([*tags, "O"]):
        if kind is not None and not (is_open and tag[0] in "IEL" and tag[2:] == kind):
            yield first, place, kind
            kind = None
        if kind is None and tag != "O":
            first, kind = place, tag[2:]
        is_open = tag[0] in "BI"


class TagSet:
    """Tag 0 is O."""

    def __init__(self, types: Sequence[str], scheme: str) -> None:
        self.names = ["O", *(f"{prefix}-{kind}" for kind in types for prefix in scheme.replace("O", ""))]
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self._marks_ends = "E" in scheme

    def of_entity(self, kind: str, length: int) -> list[int]:
        prefixes = "B" + "I" * (length - 1)
        if self._marks_ends:
            prefixes = prefixes[:-1] + ("E" if length > 1 else "S")
        return [self._numbers[f"{prefix}-{kind}"] for prefix in prefixes]

    def encode(self, entities: Iterable[Run], length: int) -> np.ndarray:
        tags = np.zeros(length, np.int64)
        for first, after, kind in entities:
            tags[first:after] = self.of_entity(kind, after - first)
        return tags

    def allowed(self) -> np.ndarray:
        """Whether the column's tag may follow the row's. A sentence has O before and after it."""

        def follows(before: str, after: str) -> bool:
            if after[0] in "IE":
                return before[0] in "BI" and before[2:] == after[2:]
            return not (self._marks_ends and before[0] in "BI")

        return np.array([[follows(before, after) for after in self.names] for before in self.names])

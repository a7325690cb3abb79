"""Entities as one tag a token, in the BIO or the BIOES scheme."""

from collections.abc import Iterable, Sequence

import numpy as np

from srsadapt.annotated.tag_runs import Run
from srsadapt.ner.settings import TagScheme


class TagSet:
    """The tags for some entity types, numbered. Tag 0 is O."""

    def __init__(self, types: Sequence[str], scheme: TagScheme) -> None:
        self._marks_ends = scheme == TagScheme.BIOES
        prefixes = "BIES" if self._marks_ends else "BI"
        self.names = ["O", *(f"{prefix}-{kind}" for kind in types for prefix in prefixes)]
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def of_entity(self, kind: str, length: int) -> list[int]:
        if not self._marks_ends:
            prefixes = "B" + "I" * (length - 1)
        elif length == 1:
            prefixes = "S"
        else:
            prefixes = "B" + "I" * (length - 2) + "E"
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

"""What went into a corpus, what came out, and what each filter removed between the two."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from srsadapt.corpora.cleaning import Fate


def tokens_in(lines: Sequence[bytes]) -> int:
    """How many tokens some lines of a corpus hold."""
    return b"".join(lines).count(b" ") + len(lines)


@dataclass
class FilterCounts:
    """In each counter, `in` less the filters' counts is `out`."""

    documents: Counter[str] = field(default_factory=Counter)
    sentences: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)

    def add_piece(self, documents: np.ndarray, lines: list[bytes], is_new: np.ndarray) -> None:
        """Count a piece's current documents, given their sentences and which of those are no duplicates."""
        self._add_documents(documents, is_new)
        duplicates = list(compress(lines, (~is_new).tolist()))
        for unit, counter, size_of in (("sentences", self.sentences, len), ("tokens", self.tokens, tokens_in)):
            foreign = int(documents[f"foreign_{unit}"].sum())
            incomplete = int(documents[f"incomplete_{unit}"].sum())
            counter["in"] += foreign + incomplete + size_of(lines)
            counter["language"] += foreign
            counter["duplicate"] += size_of(duplicates)
            if incomplete:
                counter["incomplete"] += incomplete
        self.sentences["out"] += len(lines) - len(duplicates)

    def add_written(self, tokens: int) -> None:
        """Count the tokens that were written in all. Those still unaccounted for were merged into phrases."""
        removed = self.tokens.total() - self.tokens["in"]
        self.tokens["out"] = tokens
        self.tokens["merged"] = self.tokens["in"] - removed - tokens

    def _add_documents(self, documents: np.ndarray, is_new: np.ndarray) -> None:
        has_text = documents["sentences"] > 0
        is_foreign = ~has_text & (documents["foreign_sentences"] > 0)
        is_empty = ~has_text & ~is_foreign & (documents["fate"] == Fate.CLEANED)
        document_of_line = np.repeat(np.arange(len(documents)), documents["sentences"])
        written = len(np.unique(document_of_line[is_new]))
        self.documents.update(
            keyword=int((documents["fate"] == Fate.LACKS_KEYWORD).sum()),
            category=int((documents["fate"] == Fate.OUT_OF_SCOPE).sum()),
            no_text=int(is_empty.sum()),
            language=int(is_foreign.sum()),
            duplicate=int(has_text.sum()) - written,
            out=written,
        )

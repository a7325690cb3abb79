"""`train --terminology`: a terminology's synonyms as further text, as BioWordVec used MeSH.

No concept is left out for being in a test set.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.terminology import open_terminologies
from srsadapt.terminology.vocabulary import Vocabulary
from srsadapt.text import Tokenizer
from srsadapt.training.trained import TrainedVectors
from srsadapt.vectors import unit

_TRUSTED_COUNT = 100  # a word seen this often keeps half of its own vector
_MOST_NAMES = 12  # of one concept
_LINES_AT_ONCE = 5_000
Rows = list[int]  # a name, as its words' rows in the model


@dataclass
class SynonymSets:
    names: list[list[str]] = field(default_factory=list)  # a concept's names, or a brand and its ingredient
    lines: list[str] = field(default_factory=list)  # the same as text to train on, with the definitions

    def text(self) -> Iterator[str]:
        for start in range(0, len(self.lines), _LINES_AT_ONCE):
            yield "\n".join(self.lines[start : start + _LINES_AT_ONCE])


def read_synonyms(specs: Sequence[str], lang: Language) -> SynonymSets:
    synonyms = SynonymSets()
    generics: set[str] = set()
    brands: dict[str, tuple[str, str]] = {}
    for terminology in open_terminologies(specs, lang):
        if not isinstance(terminology, Vocabulary):
            raise InputError(
                f"{terminology.label} cannot be read whole. Train with open, an OBO file, a glossary or a brand list."
            )
        for concept in terminology.concepts:
            if lang.code == "en":
                names, definition = concept.english, concept.definition
            else:
                names, definition = [name.text for name in concept.names if not name.doubt], ""
            names = list(dict.fromkeys(names))[:_MOST_NAMES]
            if len(names) > 1 or (names and definition):
                synonyms.names.append(names)
                synonyms.lines.append(" ".join([*names, definition]))
        generics |= terminology.lexicon.generics
        brands |= terminology.lexicon.brands
    for brand, (ingredient, _) in sorted(brands.items()):
        if ingredient and brand not in generics:
            synonyms.names.append([brand, ingredient])
            synonyms.lines.append(f"{brand} {ingredient}")
    return synonyms


def pull_synonyms_together(model: TrainedVectors, synonyms: SynonymSets, tokenizer: Tokenizer) -> None:
    """Move each word that is a name by itself towards its synonyms: the rarer the word, the further."""
    moved = {
        row: _moved(model, row, names) for row, names in _synonyms_by_row(model, synonyms, tokenizer).items() if names
    }
    for row, vector in moved.items():
        model.vectors[row] = vector


def _synonyms_by_row(model: TrainedVectors, synonyms: SynonymSets, tokenizer: Tokenizer) -> dict[int, list[Rows]]:
    """For each name of one word, the other names that the model has all the words of."""
    row_of = {word: row for row, word in enumerate(model.words)}
    found: dict[int, list[Rows]] = defaultdict(list)
    for names in synonyms.names:
        known = []
        for words in map(tokenizer, names):
            if words and all(word in row_of for word in words):
                known.append([row_of[word] for word in words])
        for rows in known:
            if len(rows) == 1:
                found[rows[0]] += [other for other in known if other != rows]
    return found


def _moved(model: TrainedVectors, row: int, names: list[Rows]) -> np.ndarray:
    # A name is as well learnt as its rarest word.
    trust = [min(_TRUSTED_COUNT, model.counts[rows].min()) for rows in names]
    name_vectors = [unit(model.vectors[rows].mean(axis=0)) for rows in names]
    target = unit(np.average(name_vectors, axis=0, weights=trust))
    share, own = max(trust) / (max(trust) + model.counts[row]), model.vectors[row]
    return np.asarray((1 - share) * own + share * np.linalg.norm(own) * target)

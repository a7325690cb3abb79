"""Teaching a model what a terminology knows, as BioWordVec did with MeSH. It goes in whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.terminology import open_terminologies
from srsadapt.terminology.vocabulary import Vocabulary
from srsadapt.text import Tokenizer
from srsadapt.training.trained import Trained
from srsadapt.vectors import unit

_TRUSTED_COUNT = 100  # a word seen this often keeps half of its own vector
_MOST_NAMES = 12


@dataclass
class Synonyms:
    lines: list[str]  # to train on with the corpus: a concept's names and definition, or a brand and its ingredient
    synonyms: list[list[str]]

    def text(self) -> Iterator[str]:
        return ("\n".join(self.lines[start : start + 5_000]) for start in range(0, len(self.lines), 5_000))


def read_lessons(specs: Sequence[str], lang: Language) -> Synonyms:
    lessons = Synonyms([], [])
    generics: set[str] = set()
    brands: dict[str, tuple[str, str]] = {}
    for terminology in open_terminologies(specs, lang):
        if not isinstance(terminology, Vocabulary):
            raise InputError(
                f"{terminology.label} cannot be read whole. Train with open, an OBO file, a glossary or a brand list."
            )
        for concept in terminology.concepts:
            own = concept.english if lang.code == "en" else [name.text for name in concept.names if not name.doubt]
            names = list(dict.fromkeys(own))[:_MOST_NAMES]
            definition = concept.definition if lang.code == "en" else ""
            if len(names) > 1 or (names and definition):
                lessons.lines.append(" ".join([*names, definition]))
                lessons.synonyms.append(names)
        generics |= terminology.lexicon.generics
        brands |= terminology.lexicon.brands
    for brand, (ingredient, _) in sorted(brands.items()):
        if ingredient and brand not in generics:
            lessons.lines.append(f"{brand} {ingredient}")
            lessons.synonyms.append([brand, ingredient])
    return lessons


def pull_synonyms_together(model: Trained, lessons: Synonyms, tokenizer: Tokenizer) -> None:
    """Move each word that is a name by itself towards its synonyms: the rarer the word, the further."""
    rank = {word: place for place, word in enumerate(model.words)}
    meanings: dict[int, list[list[int]]] = defaultdict(list)
    for names in lessons.synonyms:
        known = [
            rows for name in names if (rows := [rank.get(token, -1) for token in tokenizer(name)]) and min(rows) >= 0
        ]
        for rows in known:
            if len(rows) == 1:
                meanings[rows[0]] += [other for other in known if other != rows]
    moved = {}
    for row, others in meanings.items():
        if others:
            # A name is as well learnt as its rarest word.
            trust = [min(_TRUSTED_COUNT, model.counts[rows].min()) for rows in others]
            target = unit(
                np.average([unit(model.vectors[rows].mean(axis=0)) for rows in others], axis=0, weights=trust)
            )
            share = max(trust) / (max(trust) + model.counts[row])
            moved[row] = (1 - share) * model.vectors[row] + share * np.linalg.norm(model.vectors[row]) * target
    for row, vector in moved.items():
        model.vectors[row] = vector

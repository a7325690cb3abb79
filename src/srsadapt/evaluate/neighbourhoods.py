"""`neighbors` and `coherence`: what lies next to a word, and how much of what lies next to a drug is a drug."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError, SourceError
from srsadapt.evaluate.nearest import nearest, with_vocabulary
from srsadapt.evaluate.term_types import Names, names_from
from srsadapt.records import Record
from srsadapt.text import clean
from srsadapt.vectors import ModelSpec, embed, folds, key_form, open_model, open_models, phrase_keys
from srsadapt.version import __version__

COHERENCE_SIZES = range(3, 11)
MAX_NEIGHBOURS = 1_000


@dataclass(frozen=True)
class Neighbor:
    word: str
    rank: int
    neighbor: str
    cosine: float


@dataclass(frozen=True)
class Neighbors(Record):
    rows_field = "neighbors"
    neighbors: list[Neighbor]
    missing: list[str]


@dataclass(frozen=True)
class CoherenceScore:
    model: str
    k: int
    share: float  # of drugs among the k nearest neighbours, from 0 to 1, over all the drugs found
    drugs_found: int
    drugs_listed: int


@dataclass(frozen=True)
class Coherence(Record):
    rows_field = "results"
    results: list[CoherenceScore]
    signature: str


def neighbors(model: ModelSpec, words: Sequence[str] | str, *, k: int = 10, case: str = "fold") -> Neighbors:
    """The nearest words to each word or phrase. A model with n-grams also places words that it never saw."""
    if not 1 <= k <= MAX_NEIGHBOURS:
        raise InputError(f"k is from 1 to {MAX_NEIGHBOURS:,}, not {k}.")
    opened = with_vocabulary(open_model(model))
    words = [clean(word) for word in ([words] if isinstance(words, str) else words)]
    embedded = embed(opened, words, case)
    vectors = embedded.vectors("subword")
    if not vectors:
        raise InputError(
            f"{opened.name} has none of these words: {', '.join(words)}. Check the spelling and the language."
        )
    own = [embedded.as_one_key[word].key if word in embedded.as_one_key else word for word in vectors]
    keys, cosines = nearest(opened, np.array(list(vectors.values())), own, folds(case), k)
    found = [
        Neighbor(word, rank, key.encode(errors="replace").decode(), float(cosine))
        for word, *row in zip(vectors, keys, cosines, strict=True)
        for rank, (key, cosine) in enumerate(zip(*row, strict=True), 1)
        if key is not None
    ]
    return Neighbors(found, [word for word in words if word not in vectors])


def drug_list(drugs: Names | None) -> list[str]:
    if drugs is not None:
        return names_from(drugs)
    from srsadapt.terminology import drugbank_names

    try:
        return drugbank_names()
    except SourceError as error:
        raise SourceError(f"{error}\nOr give a list of your own with --drugs FILE.") from None


def coherence(models: ModelSpec, drugs: Names | None = None, *, case: str = "fold") -> Coherence:
    """`drugs` is DrugBank's open vocabulary, or any list of names. A name counts if the model has it as one key."""
    fold, opened, names = folds(case), [with_vocabulary(model) for model in open_models(models)], drug_list(drugs)
    results = []
    for model in opened:
        spellings = [phrase_keys(name, model, fold) for name in names]
        listed = {key for keys in spellings for key in keys}
        known = {key: hit for key, hit in model.fetch(listed, fold).known.items() if hit.vector.any()}
        hits = {hit.key: hit.vector for keys in spellings for hit in [known[key] for key in keys if key in known][:1]}
        if not hits:
            advice = "Give a list in its language with --drugs FILE." if fold else "Check their capitals, or fold case."
            raise InputError(f"{model.name} has none of the {len(names):,} names, such as {names[:1]}. {advice}")
        keys, _ = nearest(model, np.array(list(hits.values())), list(hits), fold, max(COHERENCE_SIZES))
        is_drug = np.array([[key is not None and key_form(key, fold) in listed for key in row] for row in keys])
        sizes = [k for k in COHERENCE_SIZES if None not in keys[:, k - 1]]
        if not sizes:
            raise InputError(
                f"{model.name} has too few words for {COHERENCE_SIZES[0]} neighbours. Train it on "
                "more text, or with a lower --min-count."
            )
        results += [CoherenceScore(model.name, k, float(is_drug[:, :k].mean()), len(hits), len(names)) for k in sizes]
    return Coherence(results, f"list:{files.digest(*sorted(names), length=8)}|case:{case}|v:{__version__}")

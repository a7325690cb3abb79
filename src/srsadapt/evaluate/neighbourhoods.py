"""`neighbors` and `coherence`: what lies next to a word, and how much of what lies next to a drug is a drug."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError, SourceError
from srsadapt.evaluate.nearest import nearest, with_vocabulary
from srsadapt.evaluate.term_types import Names, names_from
from srsadapt.languages import language
from srsadapt.records import Record
from srsadapt.text import clean
from srsadapt.vectors import Case, Models, ModelSpec, WordModel, casing_of, load_model, load_models
from srsadapt.vectors.in_memory import ArrayVectors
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


def neighbors(
    model: ModelSpec,
    words: Sequence[str] | str,
    *,
    k: int = 10,
    candidates: Names | None = None,
    case: Case | str = "fold",
    lang: str | None = None,
) -> Neighbors:
    """List the words nearest to each word or phrase. A model with n-grams also places words that it never saw.

    Args:
        model: Anything that `load_model` takes.
        words: One word or phrase, or several.
        k: How many neighbours each gets.
        candidates: The terms to choose among, or a file of them. By default the model's vocabulary, so a model that
            has none needs these.
        case: "fold" to ignore capitals, or "exact".
        lang: The words' language, whose rules of case apply.

    Returns:
        The neighbours by rank, and the words that the model lacks.

    Example:
        >>> found = neighbors({"fever": [1, 0], "chills": [3, 1], "gout": [0, 1]}, "Fever", k=1)
        >>> found.neighbors[0].neighbor
        'chills'
    """
    if not 1 <= k <= MAX_NEIGHBOURS:
        raise InputError(f"k is from 1 to {MAX_NEIGHBOURS:,}, not {k}.")
    loaded = load_model(model)
    if candidates is None and loaded.vocabulary is None:
        raise InputError(f"{loaded.name} has no vocabulary. List the terms to choose among with --candidates FILE.")
    tag = language(lang).tag if lang else None
    queries = [clean(word) for word in ([words] if isinstance(words, str) else words)]
    choices = [] if candidates is None else names_from(candidates)
    embedded = loaded.look_up([*queries, *choices], case=case, lang=tag)
    vectors = embedded.every_vector
    known = [word for word in dict.fromkeys(queries) if word in vectors]
    if not known:
        raise InputError(
            f"{loaded.name} has none of these words: {', '.join(queries)}. Check the spelling and the language."
        )
    if candidates is None:
        searched = with_vocabulary(loaded)
        own_keys = [embedded.whole.get(word, word) for word in known]
    else:
        searched = _among(loaded.name, choices, vectors)
        own_keys = known
    found = nearest(searched, np.array([vectors[word] for word in known]), own_keys, casing_of(loaded, case, tag), k)
    rows = []
    for word, keys, cosines in zip(known, found.keys, found.cosines.tolist(), strict=True):
        for rank, (key, cosine) in enumerate(zip(keys, cosines, strict=True), 1):
            if key is not None:
                rows.append(Neighbor(word, rank, key.encode(errors="replace").decode(), cosine))
    return Neighbors(rows, [word for word in dict.fromkeys([*queries, *choices]) if word not in vectors])


def _among(model: str, candidates: list[str], vectors: Mapping[str, np.ndarray]) -> WordModel:
    known = {term: vectors[term] for term in candidates if term in vectors}
    if not known:
        raise InputError(f"{model} has none of the {len(candidates):,} candidates. Check their language.")
    return ArrayVectors.from_dict(known)


def drug_list(drugs: Names | None) -> list[str]:
    if drugs is not None:
        return names_from(drugs)
    from srsadapt.terminology import drugbank_names

    try:
        return drugbank_names()
    except SourceError as error:
        raise SourceError(f"{error}\nOr give a list of your own with --drugs FILE.") from None


def coherence(models: Models, drugs: Names | None = None, *, case: str = "fold") -> Coherence:
    """`drugs` is DrugBank's open vocabulary, or any list of names. A name counts if the model has it as one key."""
    opened, names = [with_vocabulary(model) for model in load_models(models)], drug_list(drugs)
    results = []
    for model in opened:
        casing, embedded = casing_of(model, case, None), model.look_up(names, case=case)
        fold = casing.fold
        hits = {key: embedded.known[name] for name, key in embedded.whole.items()}
        listed = set(map(casing.form, hits))
        if not hits:
            advice = "Give a list in its language with --drugs FILE." if fold else "Check their capitals, or fold case."
            raise InputError(f"{model.name} has none of the {len(names):,} names, such as {names[:1]}. {advice}")
        keys, _ = nearest(model, np.array(list(hits.values())), list(hits), casing, max(COHERENCE_SIZES))
        is_drug = np.array([[key is not None and casing.form(key) in listed for key in row] for row in keys])
        sizes = [k for k in COHERENCE_SIZES if None not in keys[:, k - 1]]
        if not sizes:
            raise InputError(
                f"{model.name} has too few words for {COHERENCE_SIZES[0]} neighbours. Train it on "
                "more text, or with a lower --min-count."
            )
        results += [CoherenceScore(model.name, k, float(is_drug[:, :k].mean()), len(hits), len(names)) for k in sizes]
    return Coherence(results, f"list:{files.digest(*sorted(names), length=8)}|case:{case}|v:{__version__}")

"""From a term to its vector: the phrase as one key, else the mean of its words' vectors as stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from srsadapt.errors import InputError
from srsadapt.text import Tokenizer
from srsadapt.vectors.encoder import Encoder
from srsadapt.vectors.model import Hit, Model, WordModel, key_form

_AS_WRITTEN = Tokenizer(lowercase=False)


@dataclass
class Embedded:
    known: dict[str, np.ndarray] = field(default_factory=dict)  # terms whose words are all in the vocabulary
    with_subwords: dict[str, np.ndarray] | None = None  # those, and the terms that n-grams complete
    missing: dict[str, list[str]] = field(default_factory=dict)  # the other terms' unknown words
    as_one_key: dict[str, Hit] = field(default_factory=dict)

    def vectors(self, oov: str) -> dict[str, np.ndarray]:
        return self.with_subwords if oov == "subword" and self.with_subwords is not None else self.known


def folds(case: str) -> bool:
    if case not in ("fold", "exact"):
        raise InputError(f'The case is "fold" or "exact", not "{case}".')
    return case == "fold"


def phrase_keys(term: str, model: Model, fold: bool) -> list[str]:
    """The keys under which a model may hold a whole term."""
    tokenizer = model.tokenizer or _AS_WRITTEN
    written = tokenizer.normalize(term)
    forms = (written, written.replace(" ", "_"), "_".join(tokenizer(term)))
    return [key_form(form, fold) for form in dict.fromkeys(forms) if form]


def embed(model: Model, terms: Iterable[str], case: str = "fold") -> Embedded:
    fold, terms = folds(case), list(dict.fromkeys(terms))
    if isinstance(model, Encoder):
        return Embedded(dict(zip(terms, model.encode([term.lower() if fold else term for term in terms]), strict=True)))
    assert isinstance(model, WordModel)
    tokenizer = model.tokenizer or Tokenizer(lowercase=fold)
    # Another tool may have kept "crohn's" whole, so a word is tried as it stands before it is cut into tokens.
    pieces = {word: tokenizer(word) for term in terms for word in tokenizer.normalize(term).split()}
    tokens = {token for found in pieces.values() for token in found}
    whole = {term: phrase_keys(term, model, fold) for term in terms}
    keys = {key_form(word, fold) for word in (*pieces, *tokens)}.union(*whole.values())
    known, composed = model.fetch(keys, fold, sorted(tokens))
    if broken := [hit.key for hit in known.values() if not np.isfinite(hit.vector).all()]:
        raise model.damaged(f'the vector of "{broken[0]}" holds NaN or infinity')
    known = {key: hit for key, hit in known.items() if hit.vector.any()}  # a zero vector has no direction

    result = Embedded(with_subwords=None if composed is None else {})
    for term in terms:
        if hit := next((known[key] for key in whole[term] if key in known), None):
            result.as_one_key[term] = hit
            words, vectors = [hit.key], [hit.vector]
        else:
            written = tokenizer.normalize(term).split()
            words = [part for word in written for part in ([word] if key_form(word, fold) in known else pieces[word])]
            vectors = [known[key].vector for word in words if (key := key_form(word, fold)) in known]
        unknown = [] if hit else [word for word in words if key_form(word, fold) not in known]
        vectors += [composed[word] for word in unknown if composed and word in composed]
        mean = np.array(vectors, float).mean(axis=0) if words and len(vectors) == len(words) else np.zeros(1)
        if mean.any() and result.with_subwords is not None:
            result.with_subwords[term] = mean
        if mean.any() and not unknown:
            result.known[term] = mean
        else:
            result.missing[term] = unknown or [term]
    return result


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length one. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))

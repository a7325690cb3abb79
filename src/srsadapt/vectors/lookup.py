"""From a term to its vector in a vocabulary: the phrase as one key, else the mean of its words' vectors as stored."""

from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from srsadapt.text import Tokenizer, has_unspaced_script, lower
from srsadapt.vectors.keys import Case, Casing, case_named
from srsadapt.vectors.model import Embedded, Model

if TYPE_CHECKING:
    from srsadapt.vectors.word_model import WordModel


class Hit(NamedTuple):
    key: str  # as the model spells it
    vector: np.ndarray


class Found(NamedTuple):
    known: dict[str, Hit]  # by the word that was asked for
    built: dict[str, np.ndarray] | None = None  # unseen words, from a model that has n-grams


class _Cut(NamedTuple):
    """One spelling of a term, cut as the model's training text was."""

    whole_keys: list[str]  # under which the model may hold the whole term
    words: list[tuple[str, list[str]]]  # what stands between spaces, each with its tokens

    def parts(self, known: Container[str]) -> list[str]:
        """One key if the model has it. Another tool may have kept "crohn's" whole, so a word goes before its tokens."""
        for key in self.whole_keys:
            if key in known:
                return [key]
        parts = []
        for word, tokens in self.words:
            parts += [word] if word in known else tokens
        return parts


def keys_of(text: str, tokenizer: Tokenizer, known: Container[str]) -> list[str]:
    """The keys whose mean is a text's vector, in a model that has the `known` ones."""
    return _cut(text, tokenizer).parts(known)


def casing_of(model: Model, case: Case | str, lang: str | None) -> Casing:
    """The model's own language sets the rules of case, and else that of the terms."""
    own_lang = model.tokenizer.lang if model.tokenizer else None
    return Casing(fold=case_named(case) is Case.FOLD, lang=own_lang or lang or model.lang)


def look_up_terms(model: "WordModel", terms: Iterable[str], case: Case | str, lang: str | None) -> Embedded:
    casing = casing_of(model, case, lang)
    tokenizer = model.tokenizer or Tokenizer(lowercase=casing.fold, lang=casing.lang)
    cuts = {term: [_cut(text, tokenizer) for text in _spellings(term, tokenizer, casing)] for term in terms}
    every_cut = [cut for alternatives in cuts.values() for cut in alternatives]
    tokens = {token for cut in every_cut for _, word_tokens in cut.words for token in word_tokens}
    words = {word for cut in every_cut for word, _ in cut.words}
    whole_keys = {key for cut in every_cut for key in cut.whole_keys}

    found = model.fetch(tokens | words | whole_keys, casing, sorted(tokens))
    known = _usable(model, found.known)
    result = Embedded(with_subwords=None if found.built is None else {})
    for term, alternatives in cuts.items():
        # The first spelling wins unless a later one leaves fewer words unknown.
        cut = min(alternatives, key=lambda cut: sum(part not in known for part in cut.parts(known)))
        parts = cut.parts(known)
        unknown = [part for part in parts if part not in known]
        vector = _mean(parts, known, found.built or {})
        if vector is not None and result.with_subwords is not None:
            result.with_subwords[term] = vector
        if vector is None or unknown:
            result.missing[term] = unknown or [term]
            continue
        result.known[term] = vector
        if len(parts) == 1 and parts[0] in cut.whole_keys:
            result.whole[term] = known[parts[0]].key
    return result


def _spellings(term: str, tokenizer: Tokenizer, casing: Casing) -> list[str]:
    """The term as written, and then its other lower-case forms. Only Turkish and its kin have any, through their I."""
    if not tokenizer.lowercase:
        return [term]
    forms = dict.fromkeys([lower(term, casing.lang), lower(term), term.lower()])
    return [term, *(form for form in forms if form != tokenizer.lower(term))]


def _cut(text: str, tokenizer: Tokenizer) -> _Cut:
    written, tokens = tokenizer.normalize(text), tokenizer(text)
    whole_keys = [written, written.replace(" ", "_"), "_".join(tokens)]
    if has_unspaced_script(text):
        whole_keys.append("".join(tokens))
    words = [(word, tokenizer(word)) for word in written.split()]
    return _Cut([key for key in dict.fromkeys(whole_keys) if key], words)


def _usable(model: "WordModel", hits: Mapping[str, Hit]) -> dict[str, Hit]:
    """Without the zero vectors, which have no direction."""
    for hit in hits.values():
        if not np.isfinite(hit.vector).all():
            raise model.damaged(f'the vector of "{hit.key}" holds NaN or infinity')
    return {word: hit for word, hit in hits.items() if hit.vector.any()}


def _mean(parts: list[str], known: Mapping[str, Hit], built: Mapping[str, np.ndarray]) -> np.ndarray | None:
    if not parts or not all(part in known or part in built for part in parts):
        return None
    vectors = [known[part].vector if part in known else built[part] for part in parts]
    mean: np.ndarray = np.add.reduce(np.array(vectors, float)) / len(vectors)
    return mean if mean.any() else None

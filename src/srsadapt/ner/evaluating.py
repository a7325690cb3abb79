"""`ner evaluate`"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.ner.corpus.loading import SPLITS, AnnotatedCorpus, load_corpus
from srsadapt.ner.documents import AnnotatedDocument, Entity
from srsadapt.ner.results import Scores, TaggerEvaluation
from srsadapt.ner.scoring import scores, tallies
from srsadapt.ner.tags import TagSet
from srsadapt.ner.tokens import Tokens, tokenize
from srsadapt.progress import log
from srsadapt.text import counted
from srsadapt.version import __version__

if TYPE_CHECKING:
    from srsadapt.ner.model.folder import Origin


def evaluate_tagger(tagger: files.PathLike, corpus: files.PathLike, *, split: str = "test") -> TaggerEvaluation:
    """Score a saved tagger on `split`: test, dev, train or all. The splits are the ones that it was trained with."""
    from srsadapt.ner.model.devices import running_on
    from srsadapt.ner.model.folder import load_tagger

    if split not in (*SPLITS, "all"):
        raise InputError(f'The split is test, dev, train or all, not "{split}".')
    with running_on(None):
        loaded, origin = load_tagger(tagger)
        data = _as_trained(corpus, origin, loaded.settings.left_out)
        documents = _unseen(data, split, origin)
        learnt_from = ("train", "dev") if loaded.settings.refit_after(len(origin.dev_f1)) else ("train",)
        if data.key == origin.corpus_key and split in learnt_from:
            log.warning("The tagger has learnt from this split, so these scores say little of new text.")
        tokens = list(map(tokenize, documents))
        predicted = loaded.predict(tokens)
    types = {entity.type for document in documents for entity in document.entities}
    if types.isdisjoint(loaded.inventory.types):
        log.warning("The corpus has none of the tagger's types, so only exact and partial tell anything.")
    return evaluation(data, split, documents, tokens, predicted, loaded.settings.left_out)


def _as_trained(spec: files.PathLike, origin: "Origin", left_out: Sequence[str]) -> AnnotatedCorpus:
    """Only the tagger's own corpus is drawn into splits. Any other that has none is all for the test."""
    corpus = load_corpus(spec, origin.resplit, origin.split_seed).without(left_out)
    if corpus.key == origin.corpus_key:
        return corpus
    corpus = load_corpus(spec).without(left_out) if origin.resplit else corpus
    return replace(corpus, train=[], dev=[], test=corpus.all) if corpus.is_drawn else corpus


def _unseen(corpus: AnnotatedCorpus, split: str, origin: "Origin") -> list[AnnotatedDocument]:
    """In a corpus that has changed, or in another one, the split may hold what the tagger was trained on."""
    documents: list[AnnotatedDocument] = getattr(corpus, split)
    seen = set() if corpus.key == origin.corpus_key and split in ("train", "dev") else set(origin.documents_seen)
    kept = [document for document in documents if document.key not in seen]
    if len(kept) < len(documents):
        log.warning("Left out, as the tagger has seen them: %s.", counted(len(documents) - len(kept), "document"))
    if not kept:
        raise InputError(f"{corpus.name} has no new document in the split {split}. Choose another with --split.")
    return kept


def evaluation(
    corpus: AnnotatedCorpus,
    split: str,
    documents: Sequence[AnnotatedDocument],
    tokens: Sequence[Tokens],
    predicted: Sequence[Sequence[Entity]],
    left_out: Sequence[str],
) -> TaggerEvaluation:
    gold = [document.entities for document in documents]
    types = sorted({entity.type for entities in (*gold, *predicted) for entity in entities})

    def scored(kinds: Sequence[str]) -> Scores:
        sides = ([[e for e in entities if e.type in kinds] for entities in side] for side in (gold, predicted))
        counts = tallies(*sides).sum(axis=0)
        return Scores(**scores(counts), gold=int(counts[-2]), predicted=int(counts[-1]))

    tags = TagSet(types, "BIO")
    gold_tags, predicted_tags = (
        np.concatenate([tags.encode(t.runs(entities), len(t.words)) for t, entities in zip(tokens, side, strict=True)])
        for side in (gold, predicted)
    )
    data = files.digest(*sorted((d.key, sorted((e.pieces, e.type) for e in d.entities)) for d in documents), length=8)
    return TaggerEvaluation(
        **vars(scored(types)),
        by_type={kind: scored([kind]) for kind in types},
        token_accuracy=float((gold_tags == predicted_tags).sum() / max(1, len(gold_tags))),
        corpus=corpus.name,
        split=split,
        documents=len(documents),
        signature=(
            f"corpus:{corpus.name}|split:{split}|documents:{len(documents)}|data:{data}"
            f"|left-out:{','.join(left_out) or 'none'}|v:{__version__}"
        ),
    )

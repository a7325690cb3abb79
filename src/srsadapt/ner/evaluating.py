"""`ner evaluate`"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from srsadapt import files
from srsadapt.annotated.documents import AnnotatedDocument, Entity, types_in
from srsadapt.annotated.loading import AnnotatedCorpus, load_corpus
from srsadapt.annotated.splitting import Split
from srsadapt.errors import InputError
from srsadapt.ner.results import TaggerEvaluation, TaggerOrigin
from srsadapt.ner.scoring import SchemeScores, scores, tallies
from srsadapt.ner.settings import TagScheme
from srsadapt.ner.tagging import Tagger, load_tagger
from srsadapt.ner.tags import TagSet
from srsadapt.ner.tokens import Tokens
from srsadapt.progress import log
from srsadapt.text import counted
from srsadapt.version import __version__

Entities = Sequence[Sequence[Entity]]  # by document


def evaluate_tagger(
    tagger: Tagger | files.PathLike, corpus: files.PathLike, *, split: Split | str = Split.TEST
) -> TaggerEvaluation:
    """Score a tagger by SemEval-2013's four schemes. The splits are the ones that it was trained with.

    Args:
        tagger: A folder that `train_tagger` wrote, or what `load_tagger` gave.
        corpus: A name in the catalog, or a path. Documents that the tagger has seen are left out of a test.
        split: `test`, `dev`, `train` or `all`.

    Returns:
        Precision, recall and F1 under each scheme, for all entities and by type.

    Example:
        >>> srsadapt.evaluate_tagger("tagger", "ddi-2013").strict.f1  # doctest: +SKIP
    """
    if split not in (*Split, "all"):
        raise InputError(f'The split is test, dev, train or all, not "{split}".')
    loaded = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
    origin, settings = loaded.origin, loaded.settings
    data = _as_trained(corpus, origin, settings.left_out)
    documents = _unseen(data, split, origin)
    was_refitted = settings.refit_after(len(origin.dev_f1)) > 0
    if data.key == origin.corpus_key and (split == Split.TRAIN or (split == Split.DEV and was_refitted)):
        log.warning("The tagger has learnt from this split, so these scores say little of new text.")
    if types_in(documents).isdisjoint(loaded.types):
        log.warning("The corpus has none of the tagger's types, so only exact and partial tell anything.")
    tokens, predicted = loaded.predict(documents)
    return evaluation(data, split, documents, tokens, predicted, settings.left_out)


def _as_trained(spec: files.PathLike, origin: TaggerOrigin, left_out: Sequence[str]) -> AnnotatedCorpus:
    """Only the tagger's own corpus is drawn into splits. Any other that has none is all for the test."""
    corpus = load_corpus(spec, origin.resplit, origin.split_seed).without(left_out)
    if corpus.key == origin.corpus_key:
        return corpus
    if origin.resplit:
        corpus = load_corpus(spec).without(left_out)
    return replace(corpus, train=[], dev=[], test=corpus.all) if corpus.is_drawn else corpus


def _unseen(corpus: AnnotatedCorpus, split: str, origin: TaggerOrigin) -> list[AnnotatedDocument]:
    """In a corpus that has changed, or in another one, the split may hold what the tagger was trained on."""
    documents = corpus.all if split == "all" else corpus.documents(Split(split))
    is_asked_for_seen = corpus.key == origin.corpus_key and split in (Split.TRAIN, Split.DEV)
    seen = set() if is_asked_for_seen else set(origin.documents_seen)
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
    predicted: Entities,
    left_out: Sequence[str],
) -> TaggerEvaluation:
    gold = [document.entities for document in documents]
    types = sorted({entity.type for entities in (*gold, *predicted) for entity in entities})
    overall = _scores_of(types, gold, predicted)
    tags = TagSet(types, TagScheme.BIO)
    is_right = _encoded(gold, tokens, tags) == _encoded(predicted, tokens, tags)
    return TaggerEvaluation(
        **vars(overall),
        by_type={kind: _scores_of([kind], gold, predicted) for kind in types},
        token_accuracy=float(is_right.sum() / max(1, len(is_right))),
        corpus=corpus.name,
        split=str(split),
        documents=len(documents),
        signature=(
            f"corpus:{corpus.name}|split:{split}|documents:{len(documents)}|data:{_digest(documents)}"
            f"|left-out:{','.join(left_out) or 'none'}|v:{__version__}"
        ),
    )


def _scores_of(types: Collection[str], gold: Entities, predicted: Entities) -> SchemeScores:
    def only(side: Entities) -> Entities:
        return [[entity for entity in entities if entity.type in types] for entities in side]

    return scores(tallies(only(gold), only(predicted)).sum(axis=0))


def _encoded(side: Entities, tokenized: Sequence[Tokens], tags: TagSet) -> np.ndarray:
    """The tag of every token of every document."""
    documents = zip(tokenized, side, strict=True)
    return np.concatenate([tags.encode(tokens.runs(entities), len(tokens.words)) for tokens, entities in documents])


def _digest(documents: Sequence[AnnotatedDocument]) -> str:
    described = [(each.key, sorted((entity.pieces, entity.type) for entity in each.entities)) for each in documents]
    return files.digest(*sorted(described), length=8)

"""What an epoch trains on."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.annotated.tag_runs import Run
from srsadapt.ner.model.inputs import TAG, TOUCHES_PREVIOUS, WORD, EncodedDocument, Sentence, SentenceBatch, batches
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.tags import TagSet
from srsadapt.ner.tokens import Tokens

_TOKENS_A_SENTENCE = 40  # longer sentences come in smaller batches
_FEWEST_STEPS = 50  # and so does a small corpus, or an epoch would teach little


class Sampler:
    """Draws each epoch's batches: all sentences with entities, some of them swapped, and a share of the others."""

    def __init__(
        self, documents: Sequence[AnnotatedDocument], encoded: Sequence[EncodedDocument], tags: TagSet
    ) -> None:
        self._marked: list[tuple[Sentence, list[Run]]] = []
        self._empty: list[Sentence] = []
        for document, (tokens, untagged) in zip(documents, encoded, strict=True):
            entities = tokens.runs(document.entities)
            rows = untagged.copy()
            rows[:, TAG] = tags.encode(entities, len(rows))
            for start, end in _with_entities_whole(tokens, entities).sentences:
                sentence = rows[start:end]
                inside = entities[bisect_left(entities, (start,)) : bisect_left(entities, (end,))]
                own = [(first - start, after - start, kind) for first, after, kind in inside]
                if own:
                    self._marked.append((sentence, own))
                else:
                    self._empty.append(sentence)
        self._names = _distinct_names(self._marked)

    def epoch(self, settings: TaggerSettings, rng: np.random.Generator) -> list[SentenceBatch]:
        sentences = [self._swapped(sentence, entities, settings.swap, rng) for sentence, entities in self._marked]
        share = settings.empty_ratio * len(self._marked) / max(1, len(self._empty))
        sentences += [sentence for sentence in self._empty if rng.random() < share]
        shuffled = [sentences[place] for place in rng.permutation(len(sentences))]
        size = min(settings.batch, max(4, len(shuffled) // _FEWEST_STEPS))
        found = [batch for _, batch in batches(shuffled, size, size * _TOKENS_A_SENTENCE)]
        return [found[place] for place in rng.permutation(len(found))]

    def _swapped(self, sentence: Sentence, entities: list[Run], share: float, rng: np.random.Generator) -> Sentence:
        """Each distinct name is as likely as another, so the rare ones, which are most like new ones, are seen more."""
        for first, after, kind in reversed(entities):
            if rng.random() < share:
                name = self._names[kind][rng.integers(len(self._names[kind]))].copy()
                name[0, TOUCHES_PREVIOUS] = sentence[first, TOUCHES_PREVIOUS]
                sentence = np.concatenate([sentence[:first], name, sentence[after:]])
        return sentence


def _distinct_names(marked: list[tuple[Sentence, list[Run]]]) -> dict[str, list[Sentence]]:
    """By entity type."""
    names: dict[str, dict[bytes, Sentence]] = {}
    for sentence, entities in marked:
        for first, after, kind in entities:
            name = sentence[first:after]
            names.setdefault(kind, {})[name[:, WORD].tobytes()] = name
    return {kind: list(distinct.values()) for kind, distinct in names.items()}


def _with_entities_whole(tokens: Tokens, entities: list[Run]) -> Tokens:
    """Half an entity is no valid sequence of tags."""
    inside = {place for first, after, _ in entities for place in range(first + 1, after)}
    starts = [first for first, _ in tokens.sentences if first not in inside]
    return tokens._replace(sentences=list(pairwise([*starts, len(tokens.words)])))

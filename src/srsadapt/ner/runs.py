"""One training of a tagger: what goes into it, and the key by which its checkpoint and its result are found again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from srsadapt import files
from srsadapt.annotated.loading import AnnotatedCorpus
from srsadapt.errors import InputError
from srsadapt.ner.encoders import may_reopen
from srsadapt.ner.gazetteer import Gazetteer
from srsadapt.ner.settings import Embeddings, TaggerSettings
from srsadapt.ner.stack import Stack
from srsadapt.ner.text_rules import FORMAT_1_RULES, TextRules
from srsadapt.ner.tokens import Tokens
from srsadapt.ner.word_vectors import TaggerVectors, copy_vectors
from srsadapt.vectors import Model, Transformer, load_model
from srsadapt.vectors.digests import array_digest

if TYPE_CHECKING:
    from srsadapt.ner.model.training_set import TrainingSet


class _InContext(NamedTuple):
    transformer: Transformer
    spec: str
    identity: str


# A model that any process can open, of which the run copies the vectors that it needs; or that copy, made already.
_WordSource = Model | TaggerVectors


@dataclass(frozen=True)
class TaggerRun:
    corpus: AnnotatedCorpus
    settings: TaggerSettings
    rules: TextRules
    word_sources: tuple[_WordSource, ...] = ()  # with none, and no transformer, the vectors start at random
    in_context: _InContext | None = None
    gazetteer: Gazetteer | None = None
    with_test: bool = False  # whether the run goes on to tag the test split

    @classmethod
    def of(
        cls,
        corpus: AnnotatedCorpus,
        models: Sequence[Model],
        settings: TaggerSettings,
        gazetteer: Gazetteer | None = None,
        with_test: bool = False,
    ) -> "TaggerRun":
        """A function or a service is asked now, for all the corpus's words: no worker or saved tagger can ask later."""
        rules = TextRules.for_vectors(models[0].tokenizer if models else None)
        word_sources: list[_WordSource] = []
        in_context = None
        for model in models:
            transformer = model.transformer()
            if transformer and in_context:
                raise InputError(f"A tagger takes one transformer, and {model.name} is a second. Leave one out.")
            if transformer:
                in_context = _InContext(transformer, model.spec, model.identity or model.digest)
            elif model.identity and (model.vocabulary or may_reopen(model.spec)):
                word_sources.append(model)
            else:
                words = _words_in(rules.tokenize(corpus.all))
                word_sources.append(copy_vectors(model, words, TextRules.for_vectors(model.tokenizer)))
        return cls(corpus, settings, rules, tuple(word_sources), in_context, gazetteer, with_test)

    def by_first_rules(self) -> "TaggerRun":
        """The run as 0.2.0 made it, which gave a transformer each word alone."""
        if self.in_context and self.in_context.spec:
            sources = (*self.word_sources, load_model(self.in_context.spec))
            return replace(self, rules=FORMAT_1_RULES, word_sources=sources, in_context=None)
        return replace(self, rules=FORMAT_1_RULES)

    @cached_property
    def key(self) -> str:
        """Equal for two runs only if one may stand in for the other."""
        # The release that last changed what a run gives. A later one that leaves it alone finds the stored runs again.
        method = "0.2.0" if self.rules == FORMAT_1_RULES else "0.3.0"
        identities = list(map(_identity, self.word_sources))
        if self.in_context:
            identities.append(self.in_context.identity)
        if self.gazetteer:
            identities.append(self.gazetteer.digest)
        return files.digest(method, self.corpus.key, "+".join(identities), self.settings.key())

    def checkpoints(self, first: Path) -> list[Path]:
        """One for each network."""
        others = range(2, self.settings.ensemble + 1)
        return [first, *(first.with_stem(f"{first.stem}-{number}") for number in others)]

    def context_path(self, folder: Path) -> Path | None:
        """Where a fixed transformer's vectors are kept while they are needed. All seeds and settings share them."""
        if self.in_context is None or self.settings.embeddings == Embeddings.TUNED:
            return None
        return folder / f"context-{files.digest(self.corpus.key, self.in_context.identity, self.with_test)}.npy"

    def store_context(self, folder: Path) -> None:
        """Compute those vectors, unless another run has, or this one before it was killed."""
        from srsadapt.ner.model.training_set import store_context

        path = self.context_path(folder)
        if self.in_context and path and not path.exists():
            store_context(path, self.in_context.transformer, list(chain(*self._tokens())))

    def training_set(self, folder: Path) -> "TrainingSet":
        """Its copy of the vectors has each word of the text that the models have."""
        from srsadapt.ner.model.training_set import TrainingSet

        tokens = self._tokens()
        words = _words_in(chain(*tokens))
        vectors = [self._copied(source, words) for source in self.word_sources]
        transformer = self.in_context.transformer if self.in_context else None
        if not vectors and not transformer:
            vectors = [TaggerVectors.none(self.rules, self.settings.random_dim)]
        stack = Stack(self.rules, vectors, transformer, self.gazetteer)
        return TrainingSet(*self.corpus.to_learn, *tokens, stack, self.context_path(folder))

    def _tokens(self) -> tuple[list[Tokens], list[Tokens]]:
        """Those to learn from, and the test's. A large model's rare words must be known in both alike."""
        train, dev = self.corpus.to_learn
        return self.rules.tokenize([*train, *dev]), self.rules.tokenize(self.corpus.test if self.with_test else [])

    def _copied(self, source: _WordSource, words: set[str]) -> TaggerVectors:
        """Each model's words are looked up by the rules of its own language."""
        if isinstance(source, TaggerVectors):
            return source
        rules = self.rules if self.rules == FORMAT_1_RULES else TextRules.for_vectors(source.tokenizer)
        return copy_vectors(source, words, rules)


def _identity(source: _WordSource) -> str:
    return array_digest([source.rows], source.words) if isinstance(source, TaggerVectors) else source.identity


def _words_in(documents: Iterable[Tokens]) -> set[str]:
    return {word for tokens in documents for word in tokens.words}

"""One training of a tagger: what goes into it, and the key by which its checkpoint and its result are found again."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from srsadapt import files
from srsadapt.annotated.loading import AnnotatedCorpus
from srsadapt.ner.encoders import may_reopen
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.text_rules import FORMAT_1_RULES, TextRules
from srsadapt.ner.tokens import Tokens
from srsadapt.ner.word_vectors import TaggerVectors, copy_vectors
from srsadapt.settings import as_key
from srsadapt.vectors import Model
from srsadapt.vectors.digests import array_digest

if TYPE_CHECKING:
    from srsadapt.ner.model.fitting import Fitting


@dataclass(frozen=True)
class TaggerRun:
    corpus: AnnotatedCorpus
    settings: TaggerSettings
    rules: TextRules
    model: Model | None = None  # one that any process can open; the run copies the vectors that it needs
    copied: TaggerVectors | None = None  # or that copy, made already. With neither, the vectors start at random

    @classmethod
    def of(cls, corpus: AnnotatedCorpus, model: Model | None, settings: TaggerSettings) -> "TaggerRun":
        """A function or a service is asked now, for all the corpus's words: no worker or saved tagger can ask later."""
        rules = TextRules.for_vectors(model.tokenizer if model else None)
        if model is None or (model.identity and (model.vocabulary or may_reopen(model.spec))):
            return cls(corpus, settings, rules, model)
        return cls(corpus, settings, rules, copied=copy_vectors(model, _words_in(rules.tokenize(corpus.all)), rules))

    @cached_property
    def key(self) -> str:
        """Equal for two runs only if one may stand in for the other."""
        # The release that last changed what a run gives. A later one that leaves it alone finds the stored runs again.
        method = "0.2.0" if self.rules == FORMAT_1_RULES else "0.3.0"
        identity = self.model.identity if self.model else ""
        if self.copied:
            identity = array_digest([self.copied.rows], self.copied.words)
        return files.digest(method, self.corpus.key, identity, as_key(self.settings, "TaggerSettings"))

    def fitting(self, with_test_words: bool = False) -> "Fitting":
        """A tagger that is ready to train. Its copy of the vectors has each word of the text that the model has."""
        from srsadapt.ner.model.fitting import Fitting

        train, dev = self.corpus.to_learn
        train_tokens, dev_tokens = self.rules.tokenize(train), self.rules.tokenize(dev)
        if self.model:
            test_tokens = self.rules.tokenize(self.corpus.test) if with_test_words else []
            vectors = copy_vectors(self.model, _words_in([*train_tokens, *dev_tokens, *test_tokens]), self.rules)
        else:
            vectors = self.copied or TaggerVectors.none(self.rules, self.settings.random_dim)
        return Fitting(train, train_tokens, dev, dev_tokens, vectors, self.settings)


def _words_in(documents: list[Tokens]) -> set[str]:
    return {word for tokens in documents for word in tokens.words}

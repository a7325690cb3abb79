"""The stages of retrofitting. Each takes a space of words, and gives a better one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from srsadapt.errors import InputError
from srsadapt.languages import Language, language
from srsadapt.terminology.listed import ENGLISH
from srsadapt.text import Tokenizer
from srsadapt.training.retrofit.contrastive import LearningWords, Loss, Rates
from srsadapt.training.retrofit.epochs import batches, word_counts
from srsadapt.training.retrofit.given_keys import GivenKeys
from srsadapt.training.retrofit.knowledge import Knowledge, Pairing, Relation
from srsadapt.training.retrofit.ngram_table import NgramScheme, NgramTable
from srsadapt.training.retrofit.settings import RetrofitSettings
from srsadapt.training.retrofit.word_space import WordSpace

# For each stage: how often an epoch has each pairing, the loss, the rates, and the lengths of the n-grams.
_MEANINGS = {Relation.SYNONYM: 1, Relation.DEFINITION: 3, Relation.PARENT: 1}
_MEANING_LOSS = Loss(scale=5, pull=0)
_MEANING_RATES = Rates(word=0.2, ngram=0.1, weight=0.1)
_MEANING_NGRAMS = (5, 5)

_OTHER_NAMES = {Relation.BRAND: 3, Relation.UNTAGGED: 1}
_OTHER_NAME_LOSS = Loss(scale=10, pull=1)
_OTHER_NAME_RATES = Rates(word=1.0, ngram=0, weight=0.1)

_TRANSLATIONS = {Relation.TRANSLATION: 2, Relation.DICTIONARY: 1}
_TRANSLATION_LOSS = Loss(scale=10, pull=1)
_TRANSLATION_RATES = Rates(word=0.2, ngram=0.1, weight=0.2)
_TRANSLATION_NGRAMS = (4, 5)

_NO_NGRAMS = NgramScheme(0, 0, 0)
_MOSTLY_ENGLISH = 10  # times as common in the English texts as in the others


class Teacher:
    """Teaches one body of knowledge. `tokenizer` cuts the target language's texts."""

    def __init__(
        self, knowledge: Knowledge, keys: GivenKeys, tokenizer: Tokenizer, lang: Language, settings: RetrofitSettings
    ) -> None:
        self._knowledge = knowledge
        self._english_scheme = NgramScheme.for_language(language(ENGLISH), settings.buckets)
        self._target_scheme = NgramScheme.for_language(lang, settings.buckets)
        self._settings = settings
        self._rng = np.random.default_rng(settings.seed)
        english_tokenizer = replace(tokenizer, lang=None)
        texts = list(zip(knowledge.texts, knowledge.is_target, strict=True))
        # All three have a place for every text. In the first two, one of the other language has no words.
        self._english = [[] if is_target else keys.of(text, english_tokenizer) for text, is_target in texts]
        self._target = [keys.of(text, tokenizer) if is_target else [] for text, is_target in texts]
        self._both = [english or target for english, target in zip(self._english, self._target, strict=True)]

    def word_uses(self) -> tuple[Counter[str], Counter[str]]:
        """How often the English texts use each word, and how often the target language's do."""
        return Counter(chain.from_iterable(self._english)), Counter(chain.from_iterable(self._target))

    def teach_english(self, space: WordSpace) -> WordSpace:
        """Teach an English model all that is known in English."""
        return self._teach(space, self._english, _MEANINGS, self._english_scheme)

    def teach_target(self, space: WordSpace) -> WordSpace:
        """Teach a model of the target language. The English texts link its names, though it lacks their words."""
        return self._teach(space, self._both, _MEANINGS | {Relation.TRANSLATION: 1}, self._target_scheme)

    def carry(self, space: WordSpace, english: WordSpace) -> WordSpace:
        """Move the target language's words until its texts lie where `english` has their translations."""
        pairings = self._usable(_TRANSLATIONS, self._both)
        if not pairings:
            raise InputError(
                "No concept has a name in both English and that language, so the English model cannot be carried into "
                "it. Add a --terminology with translations: a glossary, UMLS, or open."
            )
        words = list(dict.fromkeys(chain.from_iterable(self._target)))
        space = self._with_words(space, words, self._target_scheme)
        start = space.part(space.rows(words))
        ngrams = self._target_scheme.narrowed(*_TRANSLATION_NGRAMS).of(words)
        learning = LearningWords(start, ngrams, _TRANSLATION_RATES)
        target_counts, english_counts = word_counts(self._target, start), word_counts(self._english, english)
        english_vectors = english.vectors()
        for batch in batches(pairings, self._settings.epochs, english, self._rng, "Learning translations"):
            embedded = learning.embed(target_counts[batch.left])
            translations = english_counts[batch.right] @ english_vectors
            gradients, _ = batch.gradients(embedded.vectors, translations, _TRANSLATION_LOSS)
            learning.descend(embedded, gradients)
        return space.replaced_by(learning.learnt().part(start.rows(self._not_mostly_english(words))))

    def teach_untranslated(self, space: WordSpace) -> WordSpace:
        """After `carry`, teach the concepts that have no English name. A word that has a translation moves less."""
        untranslated = self._knowledge.untranslated
        pairings = [pairing for pairing in self._usable(_MEANINGS, self._target) if pairing.left in untranslated]
        if not pairings:
            return space
        translated = {text for pairing in self._usable(_TRANSLATIONS, self._both) for text in pairing.left}
        uses = word_counts([self._target[text] for text in translated], space).sum(axis=0)
        mobility = space.rarity() / (1 + uses)
        learning = LearningWords(space, _NO_NGRAMS.of(space.words), _MEANING_RATES, mobility)
        return self._learn(learning, pairings, self._target, _MEANING_LOSS, "Learning untranslated names")

    def _with_words(self, space: WordSpace, words: Iterable[str], scheme: NgramScheme) -> WordSpace:
        """The space with those of the words that it lacks, each where its n-grams put it."""
        lacking = space.lacking(words)
        if not lacking:
            return space
        vectors = NgramTable.fit(scheme, space, self._rng).build(lacking)
        return space.followed_by(WordSpace.of_unranked(lacking, vectors))

    def _teach(
        self, space: WordSpace, texts: Sequence[list[str]], meanings: Mapping[Relation, int], scheme: NgramScheme
    ) -> WordSpace:
        space = self._with_words(space, chain.from_iterable(texts), scheme)
        rarity = space.rarity()

        learning = LearningWords(space, scheme.narrowed(*_MEANING_NGRAMS).of(space.words), _MEANING_RATES)
        learnt = self._learn(learning, self._usable(meanings, texts), texts, _MEANING_LOSS, "Learning meanings")
        # A common word was learnt from much text, which knows things that no terminology says.
        shares = (self._settings.strength + (1 - self._settings.strength) * rarity).astype(np.float32)
        learnt.directions = space.directions + shares[:, None] * (learnt.directions - space.directions)

        # A brand is to go to its ingredient, and not drag it away. So of two names, the less known one moves.
        learning = LearningWords(learnt, _NO_NGRAMS.of(space.words), _OTHER_NAME_RATES, mobility=rarity)
        return self._learn(learning, self._usable(_OTHER_NAMES, texts), texts, _OTHER_NAME_LOSS, "Learning brands")

    def _learn(
        self, learning: LearningWords, pairings: Sequence[Pairing], texts: Sequence[list[str]], loss: Loss, label: str
    ) -> WordSpace:
        if not pairings:
            return learning.start
        counts = word_counts(texts, learning.start)
        for batch in batches(pairings, self._settings.epochs, learning.start, self._rng, label):
            embedded = learning.embed(counts[np.concatenate([batch.left, batch.right])])
            left, right = np.split(embedded.vectors, 2)
            learning.descend(embedded, np.concatenate(batch.gradients(left, right, loss)))
        return learning.learnt()

    def _usable(self, times: Mapping[Relation, int], texts: Sequence[list[str]]) -> list[Pairing]:
        pairings = self._knowledge.repeated(times)
        return [pairing for pairing in pairings if texts[pairing.left.start] and texts[pairing.right.start]]

    def _not_mostly_english(self, words: Iterable[str]) -> list[str]:
        """A word has one vector. French bread is not to take the place of English pain."""
        english, target = self.word_uses()
        limit = _MOSTLY_ENGLISH * english.total() / target.total()
        return [word for word in words if english[word] < limit * target[word]]

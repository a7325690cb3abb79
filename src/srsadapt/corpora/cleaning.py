"""The one cleaning path: strip markup, split sentences, keep the wanted language, tokenise."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from srsadapt.corpora.markup import strip_markup
from srsadapt.corpora.model import Document
from srsadapt.corpora.sentences import split_sentences
from srsadapt.errors import InputError
from srsadapt.text import Tokenizer

# The languages that a sentence may be taken for. Given all it knows, the identifier calls medical English Latin,
# and medical Spanish Galician or Aragonese.
_RIVALS = "ar ca cs da de el en es eu fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
_SURE = 0.3
_CLEAR_ODDS = 5  # how much likelier another language must be; short sentences are seldom that clear


class Cleaned(NamedTuple):
    sentences: list[str]  # tokens with single spaces between them
    removed_as: str = ""  # why the whole document fell out
    foreign_sentences: int = 0
    foreign_tokens: int = 0


@dataclass(frozen=True)
class Cleaner:
    lang: str | None = None  # None keeps every language
    tokenizer: Tokenizer = Tokenizer()  # noqa: RUF009
    keywords: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()  # terms to keep as single tokens

    def __call__(self, document: Document) -> Cleaned:
        text = strip_markup(document.text)
        if document.out_of_scope:
            return Cleaned([], "category")
        if self.keywords and text.strip() and not self._keyword.search(text):
            return Cleaned([], "keyword")
        found = [
            (tokens, leaning(sentence, self.lang) if self.lang else 1)
            for sentence in split_sentences(text, self.lang)
            if (tokens := self.tokenizer(sentence))
        ]
        # A sentence that is too short to tell goes with the rest of its document.
        lowest = 0 if sum(verdict * len(tokens) for tokens, verdict in found) >= 0 else 1
        kept = [" ".join(self._merged(t) if self.phrases else t) for t, verdict in found if verdict >= lowest]
        foreign = [len(tokens) for tokens, verdict in found if verdict < lowest]
        return Cleaned(kept, "", len(foreign), sum(foreign))

    @cached_property
    def _keyword(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, self.keywords))})", re.IGNORECASE)

    @cached_property
    def _phrases_by_first_word(self) -> dict[str, list[list[str]]]:
        found: dict[str, list[list[str]]] = {}
        for tokens in sorted((Tokenizer()(phrase) for phrase in self.phrases), key=len, reverse=True):
            if len(tokens) > 1:
                found.setdefault(tokens[0], []).append(tokens)
        return found

    def _merged(self, tokens: list[str]) -> Iterator[str]:
        """The longest phrase wins."""
        lower, at = [token.lower() for token in tokens], 0
        while at < len(tokens):
            choices = self._phrases_by_first_word.get(lower[at], ())
            length = next((len(phrase) for phrase in choices if lower[at : at + len(phrase)] == phrase), 1)
            yield "_".join(tokens[at : at + length])
            at += length


@cache
def identifier_for(lang: str) -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    if lang not in identifier.labels:
        raise InputError(f'Sentences in "{lang}" cannot be told from others. Use --all-languages to keep them all.')
    identifier.set_languages({lang, *_RIVALS}.intersection(identifier.labels))
    return identifier


@lru_cache(maxsize=10_000)  # headings and boilerplate recur
def leaning(sentence: str, lang: str) -> int:
    """1 if the sentence is in `lang`, -1 if it is clearly in another, else 0."""
    identifier = identifier_for(lang)
    best, chance = identifier.classify(sentence)
    if best == lang:
        return int(chance > _SURE)
    return 0 if dict(identifier.rank(sentence))[lang] * _CLEAR_ODDS > chance else -1

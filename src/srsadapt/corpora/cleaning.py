"""The one cleaning path: strip markup, split sentences, keep the wanted language, tokenise."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import regex

from srsadapt.corpora.language_filter import Leaning, leaning
from srsadapt.corpora.markup import strip_markup
from srsadapt.corpora.sentences import split_sentences
from srsadapt.corpora.source import HOLE, Document
from srsadapt.text import UNSPACED_LETTER, Tokenizer, has_unspaced_script

_WORD_START = rf"(?<![\w--_--{UNSPACED_LETTER}])"


class Fate(IntEnum):
    """What became of a document as a whole."""

    CLEANED = 0
    LACKS_KEYWORD = 1
    OUT_OF_SCOPE = 2
    DELETION = 3  # it only withdraws earlier ones


class Cleaned(NamedTuple):
    """What is left of a document, and what was taken out."""

    fate: Fate
    sentences: list[str]  # tokens with single spaces between them
    foreign_sentences: int = 0
    foreign_tokens: int = 0
    incomplete_sentences: int = 0
    incomplete_tokens: int = 0


@dataclass(frozen=True)
class Cleaner:
    """Turns a document into the lines of a corpus."""

    lang: str | None = None  # a code, without a region
    checks_language: bool = False
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    keywords: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()  # terms to keep as single tokens

    def __call__(self, document: Document) -> Cleaned:
        if document.deletes:
            return Cleaned(Fate.DELETION, [])
        if document.out_of_scope:
            return Cleaned(Fate.OUT_OF_SCOPE, [])
        text = strip_markup(document.text)
        if self.keywords and text.strip() and not self._any_keyword.search(_without_case(text)):
            return Cleaned(Fate.LACKS_KEYWORD, [])

        whole, incomplete = [], []
        for sentence in split_sentences(text, self.lang):
            tokens = self.tokenizer(sentence)
            if not tokens:
                continue
            if HOLE in sentence:
                incomplete.append(tokens)
            else:
                whole.append((sentence, tokens))
        kept, foreign = self._by_language(whole)
        return Cleaned(
            Fate.CLEANED,
            [" ".join(self._with_phrases(tokens) if self.phrases else tokens) for tokens in kept],
            len(foreign),
            sum(map(len, foreign)),
            len(incomplete),
            sum(map(len, incomplete)),
        )

    def _by_language(self, sentences: list[tuple[str, list[str]]]) -> tuple[list[list[str]], list[list[str]]]:
        """The tokens of the sentences to keep, and of the foreign ones. One that is unclear goes with its document."""
        if not (self.lang and self.checks_language):
            return [tokens for _, tokens in sentences], []
        judged = [(leaning(sentence, self.lang), tokens) for sentence, tokens in sentences]
        is_mostly_foreign = sum(verdict * len(tokens) for verdict, tokens in judged) < 0
        lowest_kept = Leaning.WANTED if is_mostly_foreign else Leaning.UNCLEAR
        kept = [tokens for verdict, tokens in judged if verdict >= lowest_kept]
        foreign = [tokens for verdict, tokens in judged if verdict < lowest_kept]
        return kept, foreign

    @cached_property
    def _any_keyword(self) -> "regex.Pattern[str]":
        """A keyword starts a word. In a script without spaces, that can be anywhere."""
        choices = []
        for keyword in self.keywords:
            start = "" if has_unspaced_script(keyword[:1]) else _WORD_START
            choices.append(start + regex.escape(_without_case(keyword)))
        return regex.compile("|".join(choices), regex.VERSION1)

    @cached_property
    def _phrases_by_first_word(self) -> dict[str, list[list[str]]]:
        """The longest first."""
        found: dict[str, list[list[str]]] = {}
        phrases = [self.tokenizer(self.tokenizer.lower(phrase)) for phrase in self.phrases]
        for tokens in sorted(phrases, key=len, reverse=True):
            if len(tokens) > 1:
                found.setdefault(tokens[0], []).append(tokens)
        return found

    def _with_phrases(self, tokens: list[str]) -> Iterator[str]:
        lowered = tokens if self.tokenizer.lowercase else list(map(self.tokenizer.lower, tokens))
        start = 0
        while start < len(tokens):
            length = 1
            for phrase in self._phrases_by_first_word.get(lowered[start], ()):
                if lowered[start : start + len(phrase)] == phrase:
                    length = len(phrase)
                    break
            yield "_".join(tokens[start : start + length])
            start += length


def _without_case(text: str) -> str:
    """For a search, all four of Turkish's I are one letter, so that a keyword is found whatever the language."""
    return unicodedata.normalize("NFC", text).replace("İ", "i").lower().replace("ı", "i")

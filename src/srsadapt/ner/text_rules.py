"""How a tagger cuts its text and looks up its words. A saved tagger keeps the rules that it was trained with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import regex

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.ner.tokens import Segmentation, Tokens, tokenize
from srsadapt.text import Tokenizer, fold, lower

# Unlike `isalnum` and `isalpha`, these take the vowel signs of Thai and Hindi.
_WORD = regex.compile(r"[^\W_]+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class TextRules:
    segmentation: Segmentation
    tokenizer: Tokenizer | None  # that of the word vectors, for its rules of case. Format 1 has none, and casefolds

    @classmethod
    def for_vectors(cls, tokenizer: Tokenizer | None) -> "TextRules":
        """The rules of a new tagger. `tokenizer` is the one in its vectors' manifest, if they have one."""
        return cls(Segmentation.WORDS, replace(tokenizer or Tokenizer(), lowercase=True))

    def tokenize(self, documents: Iterable[AnnotatedDocument]) -> list[Tokens]:
        return [tokenize(document, self.segmentation) for document in documents]

    def lower(self, text: str) -> str:
        return self.tokenizer.lower(text) if self.tokenizer else fold(text)

    def key(self, text: str) -> str:
        """The form in which a word's vector is stored."""
        return self.lower(text).replace("\xa0", " ").replace("’", "'")

    def keys_to_try(self, word: str) -> Iterator[str]:
        """A word's own key, and then those that a model made by another tool may have for it."""
        yield self.key(word)
        if self.tokenizer and (not word.isascii() or "I" in word):
            yield from (lower(word), lower(word, "tr"), word.lower(), fold(word))
            yield "".join(self.tokenizer(word))  # ＣＴ as ct

    def is_word(self, key: str) -> bool:
        """Whether it is worth building a vector for, which a punctuation mark is not."""
        return key.isalnum() or bool(self.tokenizer and _WORD.fullmatch(key))

    def is_letters(self, word: str) -> bool:
        return word.isalpha() or bool(self.tokenizer and _LETTERS.fullmatch(word))


FORMAT_1_RULES = TextRules(Segmentation.CHARACTERS, None)

"""Plain text: each paragraph is a document."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import regex
from msgspec import Meta

from srsadapt.corpora.markup import strip_tags
from srsadapt.corpora.source import CorpusSource, Document, SourceOptions
from srsadapt.languages import language
from srsadapt.tables import text_blocks
from srsadapt.text import UNSPACED_LETTER, has_unspaced_script

_WRAP = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")
# A script without spaces is wrapped anywhere, in the middle of a word too.
_UNSPACED_WRAP = regex.compile(rf"(?<={UNSPACED_LETTER})\n(?={UNSPACED_LETTER})", regex.VERSION1)


class TextOptions(SourceOptions, frozen=True, kw_only=True):
    wrapped: Annotated[bool, Meta(description="Join lines: only an empty one ends a paragraph.")] = False


class TextFiles(CorpusSource[TextOptions]):
    """Text files and folders, plain or compressed, with a paragraph a line."""

    name = "text"
    examples = ("notes/ --lang es -o notes.txt.gz",)
    options_model = TextOptions
    file_names = r"^(?!readme|licen[cs]e)([^.]+|.*(?<!\.drugs)\.(txt|text|md))(\.(gz|bz2|xz|zst))?$"

    def split(self, path: Path) -> Iterator[tuple[str, int]]:
        return text_blocks(path, language(self.lang) if self.lang else None)

    def read(self, piece: str) -> Iterator[Document]:
        text = piece.replace("\r\n", "\n").replace("\r", "\n")
        if self.options.wrapped:
            text = _unwrapped(text)
        text = strip_tags(text)  # before the lines are parted, as a tag or a comment may span several
        return (Document(line) for line in text.split("\n") if line.strip())


def _unwrapped(text: str) -> str:
    if has_unspaced_script(text):
        text = _UNSPACED_WRAP.sub("", text)
    return _WRAP.sub(" ", text)

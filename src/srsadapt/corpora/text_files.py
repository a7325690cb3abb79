"""Plain text: each paragraph is a document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from srsadapt.corpora.markup import strip_tags
from srsadapt.corpora.model import Document, Source
from srsadapt.languages import language
from srsadapt.tables import text_blocks

_WRAP = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")


@dataclass
class TextFiles(Source):
    wrapped: bool = False  # whether only an empty line ends a paragraph
    file_names = r"^(?!readme|licen[cs]e)([^.]+|.*(?<!\.drugs)\.(txt|text|md))(\.(gz|bz2|xz|zst))?$"

    def split(self, path: Path) -> Iterator[tuple[str, int]]:
        return text_blocks(path, language(self.lang) if self.lang else None)

    def read(self, piece: str) -> Iterator[Document]:
        text = piece.replace("\r\n", "\n").replace("\r", "\n")
        text = strip_tags(_WRAP.sub(" ", text) if self.wrapped else text)  # a tag or a comment may span lines
        return (Document(line) for line in text.split("\n") if line.strip())

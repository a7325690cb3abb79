"""Plain text: each line is a document."""

from collections.abc import Iterator
from pathlib import Path

from srsadapt.corpora.model import Document, Source
from srsadapt.tables import text_blocks


class TextFiles(Source):
    file_names = r"^[^.]+$|\.(txt|text|md)$|(?<!\.xml)(?<!\.tar)(?<!\.json)\.(gz|bz2|xz|zst)$"

    def split(self, path: Path) -> Iterator[tuple[str, int]]:
        return text_blocks(path)

    def read(self, piece: str) -> Iterator[Document]:
        return (Document(line) for line in piece.replace("\r", "\n").split("\n") if line.strip())

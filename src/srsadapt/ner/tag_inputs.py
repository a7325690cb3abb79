"""The texts to tag, which may be of any length, a block at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from srsadapt import files, progress
from srsadapt.corpora.text_files import TextFiles
from srsadapt.errors import InputError
from srsadapt.tables import text_blocks

_CHARACTERS_AT_ONCE = 1_000_000
_LOOK_BACK = 20_000
_SENTENCE_END = re.compile(r"[.!?。\n][ \t\r]*\n|[a-z]{3}\. (?=[A-Z])")
_NOT_PLAIN_TEXT = (".doc", ".docx", ".odt", ".pdf", ".rtf", ".xlsx")


@dataclass(frozen=True)
class InputText:
    name: str
    content: Path | str  # a file, or the text itself

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def pieces(self) -> Iterable[tuple[str, int]]:
        """Its text in order, each piece with its share of `size`."""
        return text_blocks(self.content) if isinstance(self.content, Path) else [(self.content, self.size)]


class TextBlock(NamedTuple):
    document: int  # its place among the inputs
    offset: int
    text: str


def input_texts(inputs: files.Paths, texts: Iterable[str] | str) -> list[InputText]:
    """The files, and then the texts, which are named by their place."""
    found = []
    for path in files.files_under(inputs, TextFiles.file_names, lambda _: True):
        if path.suffix.lower() in _NOT_PLAIN_TEXT:
            raise InputError(f"{path} is not plain text, so offsets in it would mean nothing. Save it as .txt.")
        found.append(InputText(str(path), path))
    several: Iterable[object] = [texts] if isinstance(texts, str | Path) else texts
    for text in several:
        name = f"text-{len(found) + 1}"
        if not isinstance(text, str):
            raise InputError(f"{name} is {text!r}, which is no text. Give texts as strings, and files as `inputs`.")
        found.append(InputText(name, text))
    return found


def grouped_blocks(inputs: Sequence[InputText]) -> Iterator[list[TextBlock]]:
    """As many blocks as are tagged at once, so that short documents share batches."""
    group, size = [], 0
    for block in _blocks(inputs):
        group.append(block)
        size += len(block.text)
        if size >= _CHARACTERS_AT_ONCE:
            yield group
            group, size = [], 0
    yield group


def _blocks(inputs: Sequence[InputText]) -> Iterator[TextBlock]:
    with progress.task("Tagging", sum(each.size for each in inputs), "bytes") as advance:
        for place, each in enumerate(inputs):
            offset, held = 0, ""
            for text, size in each.pieces():
                cut = _safe_cut(held)
                if cut:
                    yield TextBlock(place, offset, held[:cut])
                offset, held = offset + cut, held[cut:] + text
                advance(size)
            yield TextBlock(place, offset, held)


def _safe_cut(text: str) -> int:
    """A line's end may lie inside a name, so a block ends with a sentence. 0 means that it waits for more text."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text, max(0, len(text) - _LOOK_BACK))]
    if ends:
        return ends[-1]
    return len(text) if len(text) > _LOOK_BACK else 0

"""What every source of text gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

MAX_RECORD_BYTES = 100_000_000


class Document(NamedTuple):
    text: str  # a paragraph a line; it may hold HTML. Empty for a record that has none in the wanted language
    id: str = ""  # of several documents with one id, the last counts
    deletes: bool = False  # whether this only withdraws the earlier ones
    out_of_scope: bool = False  # whether it lies outside the categories asked for


@dataclass
class Source:
    """A file is cut into pieces cheaply, and the pieces are read apart, so that one file can keep all cores busy."""

    lang: str | None = None  # an ISO 639-1 code
    file_names: ClassVar[str] = ""  # which of a folder's files to take
    workers_may_split: ClassVar[bool] = True  # false if `split` keeps something for later

    def prepare(self, paths: list[Path]) -> list[Path]:
        """The files in the order in which they apply."""
        return paths

    def split(self, path: Path) -> Iterator[tuple[Any, int]]:
        """Each piece, with the bytes that it took on disk."""
        raise NotImplementedError

    def read(self, piece: Any) -> Iterable[Document]:
        raise NotImplementedError

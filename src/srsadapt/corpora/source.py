"""What every source of text gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec

from srsadapt.errors import InputError
from srsadapt.languages import language

MAX_RECORD_BYTES = 100_000_000
# Stands where a source could not tell what the text shows. A sentence that holds it is left out whole.
HOLE = "\ufdd0"

Contact = Annotated[
    str,
    msgspec.Meta(
        description="Who runs the harvest, for the service. Or set SRSADAPT_CONTACT.", extra={"metavar": "EMAIL"}
    ),
]


class Document(NamedTuple):
    """A record of a source: an abstract, an article, a paragraph."""

    text: str  # a paragraph a line; it may hold HTML. Empty for a record that has none in the wanted language
    id: str = ""  # of several documents with one id, the last counts
    deletes: bool = False  # whether this only withdraws the earlier ones
    out_of_scope: bool = False  # whether it lies outside the categories asked for


class BadPiece(InputError):
    """A fault inside a file. Whoever knows the file adds its name."""


class SourceOptions(msgspec.Struct, frozen=True, kw_only=True):
    """A source's own options. Each field is a keyword of `build_corpus`, and an option of the source's command."""


OptionsT = TypeVar("OptionsT", bound=SourceOptions)


class CorpusSource(ABC, Generic[OptionsT]):
    """A kind of text. The first line of a subclass's docstring is its command's help.

    A file is cut into pieces cheaply, and the pieces are read apart, so that one file can keep all cores busy.

    Args:
        options: The source's own options.
        lang: The tag of the language that is wanted, or None for any.
    """

    name: ClassVar[str]  # as in `srsadapt corpus NAME`
    examples: ClassVar[tuple[str, ...]] = ()  # of its command's arguments
    options_model: ClassVar[type[SourceOptions]] = SourceOptions
    file_names: ClassVar[str] = ""  # a regular expression for which of a folder's files to take
    files_lang: ClassVar[str | None] = None  # the language that is taken from files, if the user names none
    harvest_lang: ClassVar[str | None] = None  # the same, for a harvest
    workers_may_split: ClassVar[bool] = True  # false if `split` keeps something for later

    def __init__(self, options: OptionsT, lang: str | None = None) -> None:
        self.options = options
        self.lang = lang

    def harvest(self, folder: Path) -> list[Path]:
        """Fetch the text from the source's service into files in `folder`. It is called when no file is named."""
        raise InputError("Name the files or folders to read.")

    def prepare(self, paths: list[Path]) -> list[Path]:
        """The files that the user named, in the order in which they apply."""
        return paths

    @abstractmethod
    def split(self, path: Path) -> Iterator[tuple[Any, int]]:
        """Each piece of a file, with the bytes that it took on disk."""

    @abstractmethod
    def read(self, piece: Any) -> Iterable[Document]:
        """The documents of a piece. It may run in another process, and raises `BadPiece` for a broken one."""

    def list_paths(self, corpus: Path) -> list[Path]:
        """Where it writes lists of names, beside the corpus."""
        return []

    def lists(self) -> list[str]:
        """What goes into each of `list_paths`, once all files have been read."""
        return []

    def is_wanted(self, tag: str) -> bool:
        """Whether text tagged so is in the wanted language. A bare code stands for all its scripts, as zh for zh-TW."""
        wanted = language(self.lang or "en")
        return wanted.covers(tag) or (tag.isalpha() and language(wanted.code).covers(tag))

"""A corpus as numbers: its vocabulary, and its tokens' ids in a file that need not fit in memory."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from srsadapt import files, progress
from srsadapt.corpora.text_files import TextFiles
from srsadapt.errors import InputError
from srsadapt.manifests import read_manifest, tokenizer_of
from srsadapt.tables import text_blocks
from srsadapt.text import Tokenizer

END = 0  # the id that ends a line
_LINE_END = b"\0"  # no token holds it
_FORGET_AT = 3_000_000


def corpus_files(corpora: files.Paths, keep_case: bool | None) -> tuple[list[Path], Tokenizer]:
    """The files, and the tokeniser that they were made with, unless `keep_case` says otherwise."""
    paths = files.files_under(corpora, TextFiles.file_names, lambda path: "vocabulary" not in read_manifest(path))
    if not paths:
        raise InputError("Name at least one corpus.")
    for path in paths:
        with files.open_bytes(path) as file:
            if file.read(20).startswith((b"<?xml", b"<!DOCTYPE", b"<mediawiki")):
                raise InputError(f"{path} is XML, not text. Make a corpus of it first, with `srsadapt corpus`.")
    if keep_case is None:
        keep_case = all(tokenizer and not tokenizer.lowercase for tokenizer in map(tokenizer_of, paths))
    return paths, Tokenizer(lowercase=not keep_case)


@dataclass
class Counted:
    words: list[str]  # by id; the first stands for the end of a line
    counts: np.ndarray

    @property
    def tokens(self) -> int:
        return int(self.counts[1:].sum())

    def most_frequent(self, min_count: int) -> np.ndarray:
        """The ids of the words that occur often enough, most frequent first; ties in order of appearance."""
        order = np.argsort(-self.counts[1:], kind="stable") + 1
        return np.asarray(order[self.counts[order] >= min_count])


class _Ids(dict[bytes, str]):
    """From a run of non-space bytes to its tokens' ids. Few runs are new, so the tokeniser seldom has to run."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.vocabulary = {"": END}
        self._tokenizer = tokenizer

    def __missing__(self, run: bytes) -> str:
        tokens = [""] if run == _LINE_END else self._tokenizer(run.decode())
        ids = array("i", [self.vocabulary.setdefault(token, len(self.vocabulary)) for token in tokens])
        self[run] = ids.tobytes().decode("latin-1")  # as text, which joins three times faster than bytes
        return self[run]


def count_tokens(
    paths: Sequence[Path], tokenizer: Tokenizer, ids_file: IO[bytes] | None = None, more: Iterable[str] = ()
) -> Counted:
    """Count the words in one pass, and write every token's id to `ids_file` as an int32. `more` is further text."""
    known, counts = _Ids(tokenizer), np.zeros(1, np.int64)
    with progress.task("Counting words", sum(path.stat().st_size for path in paths), "bytes") as advance:
        for text, size in chain(*map(text_blocks, paths), ((text, 0) for text in more)):
            lines = (
                text.encode().replace(_LINE_END, b" ").replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n")
            )
            runs = (lines + b"\n").replace(b"\n", b" %b " % _LINE_END).split()
            ids = "".join(map(known.__getitem__, runs)).encode("latin-1")
            if len(known.vocabulary) > len(counts):
                counts = np.pad(counts, (0, 2 * len(known.vocabulary) - len(counts)))
            np.add.at(counts, np.frombuffer(ids, np.int32), 1)
            if ids_file:
                ids_file.write(ids)
            if len(known) > _FORGET_AT:
                known.clear()
            advance(size)
    return Counted(list(known.vocabulary), counts[: len(known.vocabulary)])

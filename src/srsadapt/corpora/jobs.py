"""Cutting the inputs into jobs, and what a worker does with one."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from srsadapt.corpora.cleaning import Cleaner
from srsadapt.corpora.source import BadPiece, CorpusSource, Document
from srsadapt.errors import InputError

_JOB_BYTES = 1 << 19
_WHOLE_FILE_BYTES = 1 << 27
_MANY_FILES = 32
_DOCUMENT_ROW = np.dtype(
    [
        ("id", "u8"),  # its hash
        ("has_id", "?"),
        ("fate", "u1"),
        ("sentences", "u4"),
        ("foreign_sentences", "u4"),
        ("foreign_tokens", "u4"),
        ("incomplete_sentences", "u4"),
        ("incomplete_tokens", "u4"),
    ]
)


class FilePart(NamedTuple):
    """A piece of a file, a whole file, or the news that a file is broken."""

    file: int  # its place among the inputs
    path: Path
    size: int  # on disk
    piece: Any = None  # None for a file that the worker opens itself
    problem: str = ""

    @property
    def weight(self) -> int:
        """About how many bytes it gives a worker to do."""
        if self.piece is None:
            return self.size
        if isinstance(self.piece, str | bytes):
            return len(self.piece)
        return _JOB_BYTES


class CleanedPiece(NamedTuple):
    file: int
    documents: np.ndarray  # a `_DOCUMENT_ROW` each
    text: bytes  # their sentences, a line each


class JobResult(NamedTuple):
    pieces: list[CleanedPiece]
    problems: dict[int, str]  # by file
    size: int


def make_jobs(source: CorpusSource, paths: Sequence[Path]) -> Iterator[list[FilePart]]:
    """The files' parts, in groups that are each worth sending to a worker."""
    job: list[FilePart] = []
    weight = 0
    for part in _parts(source, paths):
        job.append(part)
        weight += part.weight
        if weight >= _JOB_BYTES:
            yield job
            job, weight = [], 0
    if job:
        yield job


def _parts(source: CorpusSource, paths: Sequence[Path]) -> Iterator[FilePart]:
    # When there are many files, workers open them, so that their bytes do not all pass through this process.
    workers_open_files = source.workers_may_split and len(paths) >= _MANY_FILES
    for number, path in enumerate(paths):
        if workers_open_files and path.stat().st_size < _WHOLE_FILE_BYTES:
            yield FilePart(number, path.absolute(), path.stat().st_size)
            continue
        try:
            for piece, size in source.split(path):
                yield FilePart(number, path, size, piece)
        except InputError as error:
            yield FilePart(number, path, 0, problem=_describe(error, path))


def run_job(source: CorpusSource, cleaner: Cleaner, job: list[FilePart]) -> JobResult:
    """Read and clean a job's parts. A broken file is reported in the result, since the run may be told to go on."""
    cleaned, problems = [], {}
    for part in job:
        if part.problem:
            problems[part.file] = part.problem
            continue
        try:
            for piece in _pieces_of(part, source):
                cleaned.append(_clean(part.file, source.read(piece), cleaner))
        except InputError as error:
            problems[part.file] = _describe(error, part.path)
    return JobResult(cleaned, problems, sum(part.size for part in job))


def _pieces_of(part: FilePart, source: CorpusSource) -> Iterable[Any]:
    if part.piece is None:
        return (piece for piece, _ in source.split(part.path))
    return [part.piece]


def _describe(error: InputError, path: Path) -> str:
    return f"{path}: {error}." if isinstance(error, BadPiece) else str(error)


def _clean(file: int, documents: Iterable[Document], cleaner: Cleaner) -> CleanedPiece:
    rows, lines = [], []
    for document in documents:
        cleaned = cleaner(document)
        rows.append(
            (
                xxh3_64_intdigest(document.id.encode()),
                bool(document.id),
                cleaned.fate.value,
                len(cleaned.sentences),
                cleaned.foreign_sentences,
                cleaned.foreign_tokens,
                cleaned.incomplete_sentences,
                cleaned.incomplete_tokens,
            )
        )
        lines += cleaned.sentences
    return CleanedPiece(file, np.array(rows, _DOCUMENT_ROW), "\n".join(lines).encode())

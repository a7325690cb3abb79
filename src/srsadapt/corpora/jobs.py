"""Cutting the inputs into jobs, and what a worker does with one."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from srsadapt.corpora.cleaning import Cleaner
from srsadapt.corpora.model import Document, Source
from srsadapt.corpora.seen import hashes_of
from srsadapt.corpora.xml import BadPiece
from srsadapt.errors import InputError

_JOB_BYTES = 1 << 20
_WHOLE_FILE_BYTES = 1 << 27
_MANY_FILES = 32
FATES = ("", "keyword", "category", "deletion")
_PER_DOCUMENT = np.dtype(
    [
        ("id", "u8"),
        ("has_id", "?"),
        ("fate", "u1"),
        ("sentences", "u4"),
        ("foreign_sentences", "u4"),
        ("foreign_tokens", "u4"),
    ]
)


class Task(NamedTuple):
    file: int  # its place among the inputs
    path: Path
    size: int
    piece: Any = None  # None for a file that the worker opens itself
    problem: str = ""


class Batch(NamedTuple):
    file: int
    documents: np.ndarray
    text: bytes  # their sentences, a line each


class Outcome(NamedTuple):
    batches: list[Batch]
    problems: dict[int, str]  # by file
    size: int


def make_jobs(source: Source, paths: Sequence[Path]) -> Iterator[list[Task]]:
    """When there are many files, workers open them, so that their bytes do not all pass through this process."""
    job: list[Task] = []
    weight = 0
    for task in _tasks(source, paths, source.workers_may_split and len(paths) >= _MANY_FILES):
        job.append(task)
        weight += (
            task.size if task.piece is None else len(task.piece) if isinstance(task.piece, str | bytes) else _JOB_BYTES
        )
        if weight >= _JOB_BYTES // 2:
            yield job
            job, weight = [], 0
    if job:
        yield job


def _tasks(source: Source, paths: Sequence[Path], whole: bool) -> Iterator[Task]:
    for number, path in enumerate(paths):
        if whole and path.stat().st_size < _WHOLE_FILE_BYTES:
            yield Task(number, path.absolute(), path.stat().st_size)
            continue
        try:
            yield from (Task(number, path, size, piece) for piece, size in source.split(path))
        except InputError as error:
            yield Task(number, path, 0, problem=_describe(error, path))


def run_job(source: Source, cleaner: Cleaner, job: list[Task]) -> Outcome:
    batches, problems = [], {}
    for task in job:
        try:
            if task.problem:
                raise InputError(task.problem)
            pieces = (piece for piece, _ in source.split(task.path)) if task.piece is None else [task.piece]
            batches += [_clean(task.file, source.read(piece), cleaner) for piece in pieces]
        except InputError as error:
            problems[task.file] = _describe(error, task.path)
    return Outcome(batches, problems, sum(task.size for task in job))


def _describe(error: InputError, path: Path) -> str:
    return f"{path}: {error}." if isinstance(error, BadPiece) else str(error)


def _clean(file: int, documents: Iterable[Document], cleaner: Cleaner) -> Batch:
    rows, ids, lines = [], [], []
    for document in documents:
        sentences, removed_as, *foreign = cleaner(document)
        rows.append(
            (
                0,
                bool(document.id),
                FATES.index("deletion" if document.deletes else removed_as),
                len(sentences),
                *foreign,
            )
        )
        ids.append(document.id.encode())
        lines += sentences
    table = np.array(rows, _PER_DOCUMENT)
    table["id"] = hashes_of(ids)
    return Batch(file, table, "\n".join(lines).encode())

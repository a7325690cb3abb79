"""From files to a corpus. The cleaned text waits on disk until it is known which version of each record is the last."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
from pathlib import Path
from typing import IO

import numpy as np

from srsadapt import files, outputs, progress
from srsadapt.corpora.cleaning import Cleaner, Fate
from srsadapt.corpora.counts import FilterCounts, tokens_in
from srsadapt.corpora.jobs import JobResult, make_jobs, run_job
from srsadapt.corpora.language_filter import identifier_for
from srsadapt.corpora.seen import Seen, hashes_of
from srsadapt.corpora.settings import CorpusSettings
from srsadapt.corpora.source import CorpusSource
from srsadapt.errors import InputError
from srsadapt.executors import map_in_order
from srsadapt.outputs import Output
from srsadapt.progress import log


def write_corpus(
    source: CorpusSource,
    paths: Sequence[Path],
    cleaner: Cleaner,
    output: Path,
    settings: CorpusSettings,
    workers: int | None,
    scheduler: str | None,
) -> FilterCounts:
    """Clean a source's files into `output`, which the caller has claimed."""
    if cleaner.lang and cleaner.checks_language:
        identifier_for(cleaner.lang)  # loaded once, before the workers start
    counts = FilterCounts()
    results = map_in_order(partial(run_job, source, cleaner), make_jobs(source, paths), workers, scheduler)
    with files.scratch_beside(output) as spool:
        total_bytes = sum(path.stat().st_size for path in paths)
        offsets, counts.skipped = _spool_results(results, total_bytes, spool, settings.skip_bad)
        current = _current_versions(spool, offsets, counts)
        blocks = _kept_lines(spool, offsets, current, counts, settings.keep_duplicates)
        if settings.phrases:
            blocks = _with_learnt_phrases(blocks, output)
        _write(blocks, output, counts)
    return counts


def _write(blocks: Iterable[list[bytes]], output: Path, counts: FilterCounts) -> None:
    # The receipt makes the corpus srsadapt's own even if a kill comes before its manifest is written.
    with outputs.writing(output, Output.CORPUS) as unfinished, files.compressed_by_name(unfinished) as file:
        written = 0
        for lines in blocks:
            file.write(b"\n".join([*lines, b""]))
            written += tokens_in(lines)
        if not written:
            found = ", ".join(f"{count:,} {step}" for step, count in counts.documents.items() if count) or "none"
            raise InputError(
                f"No sentence is left, so no corpus was written. Documents: {found}. Check --lang and the filters."
            )
    counts.add_written(written)


def _spool_results(
    results: Iterable[JobResult], total_bytes: int, spool: IO[bytes], skip_bad: bool
) -> tuple[list[int], list[str]]:
    """Where each piece of each sound file lies in the spool, and the faults of the other files."""
    spooled: list[tuple[int, int]] = []
    faults: dict[int, str] = {}
    with progress.task("Cleaning", total_bytes, "bytes") as advance:
        for result in results:
            for file, problem in result.problems.items():
                if not skip_bad:
                    raise InputError(
                        f"{problem}\nNo corpus was written. Replace the file, or leave it out with --skip-bad."
                    )
                if file not in faults:
                    log.warning("Skipped %s", problem)
                    faults[file] = problem
            for piece in result.pieces:
                spooled.append((piece.file, spool.tell()))
                pickle.dump(piece.documents, spool)
                pickle.dump(piece.text, spool)
            advance(result.size)
    return [offset for file, offset in spooled if file not in faults], list(faults.values())


def _current_versions(spool: IO[bytes], offsets: list[int], counts: FilterCounts) -> list[np.ndarray]:
    """For each piece, which documents no later one replaces or deletes, as bits."""
    met, withdrawn = Seen(), Seen()
    current = []
    for offset in reversed(offsets):
        spool.seek(offset)
        documents = pickle.load(spool)[::-1]
        ids, has_id = documents["id"], documents["has_id"]
        is_deletion = documents["fate"] == Fate.DELETION
        is_last = np.ones(len(documents), bool)
        is_last[has_id] = met.add(ids[has_id])
        withdrawn.add(ids[is_last & is_deletion])
        superseded = ids[~is_last & ~is_deletion]
        deleted = int(withdrawn.has(superseded).sum())
        counts.documents["in"] += int((~is_deletion).sum())
        counts.documents["replaced"] += len(superseded) - deleted
        counts.documents["deleted"] += deleted
        current.append(np.packbits((is_last & ~is_deletion)[::-1]))
    return current[::-1]


def _kept_lines(
    spool: IO[bytes], offsets: list[int], current: list[np.ndarray], counts: FilterCounts, keep_duplicates: bool
) -> Iterator[list[bytes]]:
    """The sentences of the current documents, piece by piece."""
    seen = Seen()
    for offset, bits in progress.track(zip(offsets, current, strict=True), "Writing", len(offsets)):
        spool.seek(offset)
        documents = pickle.load(spool)
        text = pickle.load(spool)
        is_current = np.unpackbits(bits, count=len(documents)).astype(bool)
        is_current_line = np.repeat(is_current, documents["sentences"])
        lines = list(compress(text.split(b"\n"), is_current_line.tolist()))
        is_new = np.ones(len(lines), bool) if keep_duplicates else seen.add(hashes_of(lines))
        counts.add_piece(documents[is_current], lines, is_new)
        yield list(compress(lines, is_new.tolist()))


def _with_learnt_phrases(blocks: Iterable[list[bytes]], output: Path) -> Iterator[list[bytes]]:
    """Join the pairs of words that go together unusually often. They are learnt on the text without its duplicates."""
    from gensim.models.phrases import Phrases

    phrases = Phrases()
    block_count = 0
    with files.scratch_beside(output) as waiting:
        for lines in blocks:
            phrases.add_vocab(line.decode().split(" ") for line in lines)
            pickle.dump(lines, waiting)
            block_count += 1
        frozen = phrases.freeze()
        waiting.seek(0)
        for _ in progress.track(range(block_count), "Joining phrases", block_count):
            yield [" ".join(frozen[line.decode().split(" ")]).encode() for line in pickle.load(waiting)]

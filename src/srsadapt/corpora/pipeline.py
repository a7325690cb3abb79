"""From files to a corpus. The cleaned text waits on disk until it is known which version of each record is the last."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path
from typing import IO

import numpy as np

from srsadapt import files, progress
from srsadapt.corpora.cleaning import Cleaner, identifier_for
from srsadapt.corpora.jobs import FATES, make_jobs, run_job
from srsadapt.corpora.model import Source
from srsadapt.corpora.seen import Seen, hashes_of
from srsadapt.errors import InputError
from srsadapt.executors import map_in_order
from srsadapt.progress import log


@dataclass
class Counts:
    """What went in less what each filter removed is what came out."""

    documents: Counter[str] = field(default_factory=Counter)
    sentences: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Settings:
    keep_duplicates: bool = False
    learn_phrases: bool = False
    skip_bad: bool = False
    workers: int | None = None
    scheduler: str | None = None


def write_corpus(source: Source, paths: Sequence[Path], cleaner: Cleaner, output: Path, settings: Settings) -> Counts:
    counts = Counts()
    with files.scratch_beside(output) as spool:
        places = _clean_all(source, paths, cleaner, settings, spool, counts)
        current = _current_versions(spool, places, counts)
        blocks = _kept_lines(spool, places, current, counts, None if settings.keep_duplicates else Seen())
        with files.create_bytes(output) as file:
            for lines in _with_phrases(blocks, output) if settings.learn_phrases else blocks:
                text = b"\n".join([*lines, b""])
                counts.tokens["out"] += _tokens(lines)
                file.write(text)
            if not counts.sentences["out"]:
                found = ", ".join(f"{n:,} {what}" for what, n in counts.documents.items() if n) or "none"
                raise InputError(
                    f"No sentence is left, so no corpus was written. Documents: {found}. Check --lang and the filters."
                )
    tokens = counts.tokens
    tokens["merged"] = tokens["in"] - tokens["language"] - tokens["duplicate"] - tokens["out"]
    return counts


def _tokens(lines: Sequence[bytes]) -> int:
    return b"".join(lines).count(b" ") + len(lines)


def _clean_all(
    source: Source, paths: Sequence[Path], cleaner: Cleaner, settings: Settings, spool: IO[bytes], counts: Counts
) -> list[int]:
    """Where each batch of each sound file lies in the spool."""
    if cleaner.lang:
        identifier_for(cleaner.lang)  # loaded once, before the workers start
    jobs = make_jobs(source, paths)
    places: list[tuple[int, int]] = []
    bad: dict[int, str] = {}
    with progress.task("Cleaning", sum(path.stat().st_size for path in paths), "bytes") as advance:
        for outcome in map_in_order(partial(run_job, source, cleaner), jobs, settings.workers, settings.scheduler):
            for file, problem in outcome.problems.items():
                if not settings.skip_bad:
                    raise InputError(
                        f"{problem}\nNo corpus was written. Replace the file, or leave it out with --skip-bad."
                    )
                if file not in bad:
                    log.warning("Skipped %s", problem)
                    bad[file] = problem
            for batch in outcome.batches:
                places.append((batch.file, spool.tell()))
                pickle.dump(batch.documents, spool)
                pickle.dump(batch.text, spool)
            advance(outcome.size)
    counts.skipped = list(bad.values())
    return [place for file, place in places if file not in bad]


def _current_versions(spool: IO[bytes], places: list[int], counts: Counts) -> list[np.ndarray]:
    """For each batch, which documents no later one replaces or deletes; as bits."""
    met, withdrawn, current = Seen(), Seen(), []
    for place in reversed(places):
        spool.seek(place)
        documents = pickle.load(spool)[::-1]
        is_current, is_deletion = np.ones(len(documents), bool), documents["fate"] == FATES.index("deletion")
        is_current[documents["has_id"]] = met.add(documents["id"][documents["has_id"]])
        withdrawn.add(documents["id"][is_current & is_deletion])
        earlier = documents["id"][~is_current & ~is_deletion]
        deleted = int(withdrawn.has(earlier).sum())
        counts.documents.update(
            {"in": int((~is_deletion).sum()), "replaced": len(earlier) - deleted, "deleted": deleted}
        )
        current.append(np.packbits((is_current & ~is_deletion)[::-1]))
    return current[::-1]


def _kept_lines(
    spool: IO[bytes], places: list[int], current: list[np.ndarray], counts: Counts, seen: Seen | None
) -> Iterator[list[bytes]]:
    for place, bits in progress.track(zip(places, current, strict=True), "Writing", len(places)):
        spool.seek(place)
        documents, text = pickle.load(spool), pickle.load(spool)
        is_current = np.unpackbits(bits, count=len(documents)).astype(bool)
        lines = list(compress(text.split(b"\n"), np.repeat(is_current, documents["sentences"]).tolist()))
        documents = documents[is_current]
        is_new = seen.add(hashes_of(lines)) if seen else np.ones(len(lines), bool)
        kept = list(compress(lines, is_new.tolist()))

        owners = np.repeat(np.arange(len(documents)), documents["sentences"])
        with_output, has_text = len(np.unique(owners[is_new])), documents["sentences"] > 0
        all_foreign = int((~has_text & (documents["foreign_sentences"] > 0)).sum())
        filtered = {fate: int((documents["fate"] == FATES.index(fate)).sum()) for fate in ("keyword", "category")}
        no_text = int((~has_text).sum()) - all_foreign - sum(filtered.values())
        counts.documents.update(filtered, no_text=no_text, language=all_foreign)
        counts.documents.update(duplicate=int(has_text.sum()) - with_output, out=with_output)
        for tally, foreign, before, after in (
            (counts.sentences, int(documents["foreign_sentences"].sum()), len(lines), len(kept)),
            (counts.tokens, int(documents["foreign_tokens"].sum()), _tokens(lines), _tokens(kept)),
        ):
            tally.update({"in": foreign + before, "language": foreign, "duplicate": before - after})
        counts.sentences["out"] += len(kept)
        yield kept


def _with_phrases(blocks: Iterable[list[bytes]], output: Path) -> Iterator[list[bytes]]:
    """Join the pairs of words that go together unusually often. They are learnt on the text without its duplicates."""
    from gensim.models.phrases import Phrases

    phrases, count = Phrases(), 0
    with files.scratch_beside(output) as waiting:
        for lines in blocks:
            phrases.add_vocab(line.decode().split(" ") for line in lines)
            pickle.dump(lines, waiting)
            count += 1
        frozen = phrases.freeze()
        waiting.seek(0)
        for _ in progress.track(range(count), "Joining phrases", count):
            yield [" ".join(frozen[line.decode().split(" ")]).encode() for line in pickle.load(waiting)]

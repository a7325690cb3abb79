"""`train`: from text to a model that other tools open."""

import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.executors import thread_count
from srsadapt.languages import language
from srsadapt.manifests import read_manifest, write_manifest
from srsadapt.records import Record
from srsadapt.training import engines
from srsadapt.training.native.checkpoint import Checkpoint
from srsadapt.training.native.engine import train_native
from srsadapt.training.refining import refine
from srsadapt.training.settings import Settings, settings_from
from srsadapt.training.tokens import Counted, corpus_files, count_tokens
from srsadapt.training.trained import Diverged, Prepared, Trained
from srsadapt.training.writing import format_of, write_model


@dataclass(frozen=True)
class Training(Record):
    rows_field = "rows"
    path: Path
    format: str
    tokens: int
    vocabulary: int
    seconds: float
    settings: Settings

    @property
    def rows(self) -> list["Training"]:
        return [self]


def train(
    corpora: files.Paths,
    output: files.PathLike,
    *,
    preset: str | None = None,
    format: str | None = None,
    threads: int | None = None,
    keep_case: bool | None = None,
    terminologies: files.Paths = (),
    lang: str | None = None,
    **options: Any,
) -> Training:
    """Train on raw or prepared text. `options` are the fields of `Settings`, such as `algorithm`, `dim` and `seed`.

    `lang` is the language whose names are taken from `terminologies`; by default the corpus's, else English.
    """
    started, path, settings = time.monotonic(), Path(output).expanduser(), settings_from(preset, options)
    format, threads = format_of(path, format, settings), thread_count(threads)
    paths, tokenizer = corpus_files(corpora, keep_case)
    if path.resolve() in map(Path.resolve, paths):
        raise InputError(f"{path} is part of the corpus. Give the model another name, or another folder.")
    lessons, specs = None, files.listed(terminologies)
    if specs:
        from srsadapt.training import synonyms

        lessons = synonyms.read_lessons(
            specs, language(lang or read_manifest(paths[0]).get("settings", {}).get("lang") or "en")
        )

    with files.scratch_beside(path) as ids:
        counted = count_tokens(paths, tokenizer, ids, lessons.text() if lessons else ())
        corpus = _prepared(counted, settings, ids)
        _require_disk(
            path, (len(corpus.words) + settings.buckets * (format == "fasttext" and settings.has_ngrams)) * settings.dim
        )
        checkpoint = Checkpoint(
            path, files.digest([files.fingerprint(p) for p in paths], tokenizer, settings, lessons, length=32)
        )
        try:
            model = _run_engine(corpus, settings, threads, checkpoint, path)
        except Diverged:
            checkpoint.remove()
            raise
    refine(model, settings)
    if lessons:
        synonyms.pull_synonyms_together(model, lessons, tokenizer)
    write_model(model, settings, path, format)
    sources = [
        {"file": str(p), "bytes": p.stat().st_size, "made_with": read_manifest(p).get("settings")} for p in paths
    ]
    facts = {
        "corpus": sources,
        "tokens": counted.tokens,
        "vocabulary": len(model.words),
        "tokenizer": asdict(tokenizer),
    }
    write_manifest(
        path, facts | {"preset": preset, "settings": asdict(settings), "terminologies": specs, "threads": threads}
    )
    checkpoint.remove()
    return Training(path, format, counted.tokens, len(model.words), time.monotonic() - started, settings)


def _prepared(counted: Counted, settings: Settings, ids: IO[bytes]) -> Prepared:
    order = counted.most_frequent(settings.min_count)
    if not counted.tokens:
        raise InputError("The corpus is empty: it has no word in it. No model was written. Check its files.")
    if len(order) < 2:
        raise InputError(
            f"Fewer than two words occur {settings.min_count} times. Use more text, or a lower --min-count."
        )
    word_of = np.full(len(counted.words), -1, np.int32)
    word_of[order] = np.arange(len(order))
    return Prepared([counted.words[n] for n in order], counted.counts[order], word_of, ids, int(counted.counts.sum()))


def _require_disk(path: Path, numbers: int) -> None:
    if 4 * numbers > (free := shutil.disk_usage(path.parent).free):
        raise InputError(
            f"The model is too large: it needs over {4 * numbers / 1e9:,.1f} GB, and {path.parent} "
            f"has {free / 1e9:,.1f} GB free. Lower --dim."
        )


def _run_engine(corpus: Prepared, settings: Settings, threads: int, checkpoint: Checkpoint, output: Path) -> Trained:
    if settings.engine == "native":
        model = train_native(corpus, settings, threads, checkpoint)
    else:
        engine = engines.train_gensim if settings.engine == "gensim" else engines.train_fasttext
        model = engine(corpus, settings, threads, output)
    if not -Diverged.LIMIT < model.vectors.min() <= model.vectors.max() < Diverged.LIMIT:
        raise Diverged(settings)
    return model

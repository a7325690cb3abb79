"""The papers' own tools, gensim and fastText, as engines."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import import_extra
from srsadapt.training.settings import Settings
from srsadapt.training.tokens import END
from srsadapt.training.trained import Diverged, Ngrams, Prepared, Trained, require_memory

_M_PERTURB = -6  # glibc's
_LONGEST_SENTENCE = 10_000  # gensim drops what comes after


@contextmanager
def _as_text(corpus: Prepared, output: Path) -> Iterator[str]:
    """The tokenised corpus, as the tools read it. Words under the minimum count are left out, as they would be."""
    spellings = np.array([*(f"{word} " for word in corpus.words), ""], object)[corpus.word_of]
    spellings[END] = "\n"
    with files.partial_path(output.with_name(f"{output.name}.tokens")) as path:
        with path.open("wb") as file:
            for start in range(0, corpus.length, _LONGEST_SENTENCE // 2):
                text = "".join(spellings[corpus.read(start, _LONGEST_SENTENCE // 2)])
                file.write((text if "\n" in text else text + "\n").encode())
        yield str(path)


@contextmanager
def _zeroed_allocations() -> Iterator[None]:
    """With under ten threads, fastText 0.9.3 leaves part of its matrix unset, and trains on what the memory held."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if mallopt:
        mallopt(_M_PERTURB, 255)  # new memory is filled with the complement of this byte
    try:
        yield
    finally:
        if mallopt:
            mallopt(_M_PERTURB, 0)


def _rows(corpus: Prepared, settings: Settings) -> int:
    return 3 * len(corpus.words) + settings.buckets * settings.has_ngrams


def train_gensim(corpus: Prepared, settings: Settings, threads: int, output: Path) -> Trained:
    from gensim.models import FastText, Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    require_memory(_rows(corpus, settings), settings)
    ngrams = {"min_n": settings.min_n, "max_n": settings.max_n, "bucket": settings.buckets}
    with (
        _as_text(corpus, output) as path,
        progress.task("Training", corpus.length * settings.epochs, "words") as advance,
    ):
        reporter = CallbackAny2Vec()
        reporter.on_epoch_end = lambda _model: advance(corpus.length)
        model = (FastText if settings.has_ngrams else Word2Vec)(
            corpus_file=path,
            sg=not settings.cbow,
            vector_size=settings.dim,
            window=settings.window,
            min_count=1,
            epochs=settings.epochs,
            negative=settings.negatives,
            alpha=settings.rate,
            sample=settings.sample,
            ns_exponent=settings.negative_power,
            seed=settings.seed,
            workers=threads,
            callbacks=[reporter],
            **(ngrams if settings.has_ngrams else {}),
        )
    order = [model.wv.key_to_index[word] for word in corpus.words]
    table = Ngrams(model.wv.vectors_ngrams, np.arange(settings.buckets)) if settings.has_ngrams else None
    return Trained(corpus.words, corpus.counts, model.wv.vectors[order], model.syn1neg[order], table)


def train_fasttext(corpus: Prepared, settings: Settings, threads: int, output: Path) -> Trained:
    fasttext = import_extra("fasttext", "fasttext")
    require_memory(_rows(corpus, settings), settings)
    binding = fasttext.FastText.fasttext  # train_unsupervised takes no seed, so this goes one level below it
    options = {
        "model": binding.model_name.cbow if settings.cbow else binding.model_name.skipgram,
        "dim": settings.dim,
        "ws": settings.window,
        "minCount": 1,
        "epoch": settings.epochs,
        "neg": settings.negatives,
        "lr": settings.rate,
        "t": settings.sample or 1,
        "minn": settings.min_n * settings.has_ngrams,
        "maxn": settings.max_n * settings.has_ngrams,
        "bucket": settings.buckets * settings.has_ngrams,
        "seed": settings.seed,
        "thread": threads,
        "label": "\1",  # no token is a label
        "verbose": 2 * progress.is_shown(),  # it has no callback, and draws its own progress
    }
    with _as_text(corpus, output) as path:
        arguments = binding.args()
        for name, value in (options | {"input": path}).items():
            setattr(arguments, name, value)
        model = fasttext.FastText._FastText(args=arguments)
        try:
            with _zeroed_allocations():
                binding.train(model.f, arguments)
        except RuntimeError as error:
            if "NaN" in str(error):
                raise Diverged(settings) from None
            raise
    order = [model.get_word_id(word) for word in corpus.words]
    vectors = np.array([model.get_word_vector(word) for word in corpus.words])
    rows = np.asarray(model.f.getInputMatrix())[-settings.buckets :].copy() if settings.has_ngrams else None
    table = None if rows is None else Ngrams(rows, np.arange(settings.buckets))
    return Trained(corpus.words, corpus.counts, vectors, model.get_output_matrix()[order], table)

"""The papers' own tools, gensim and fastText, as engines."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import import_extra
from srsadapt.training.settings import VectorSettings
from srsadapt.training.tokens import END
from srsadapt.training.trained import Diverged, EncodedCorpus, NgramRows, TrainedVectors, require_memory

_M_PERTURB = -6  # glibc's
_LONGEST_SENTENCE = 10_000  # gensim drops what comes after


@contextmanager
def _as_text(corpus: EncodedCorpus, output: Path) -> Iterator[str]:
    """The tokenised corpus, as the tools read it. Words under the minimum count are left out, as they would be."""
    spellings = np.array([*(f"{word} " for word in corpus.words), ""], object)[corpus.word_of]
    spellings[END] = "\n"
    with files.partial_path(output.with_name(f"{output.name}.tokens")) as path:
        with path.open("wb") as file:
            # With a line end in every piece, no line is longer than two pieces.
            piece = _LONGEST_SENTENCE // 2
            for start in range(0, corpus.length, piece):
                text = "".join(spellings[corpus.read(start, piece)])
                if "\n" not in text:
                    text += "\n"
                file.write(text.encode())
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


def _rows_needed(corpus: EncodedCorpus, settings: VectorSettings) -> int:
    """The tool's input and output matrices, our copy of the vectors, and the n-grams."""
    buckets = settings.buckets if settings.has_ngrams else 0
    return 3 * len(corpus.words) + buckets


def train_gensim(corpus: EncodedCorpus, settings: VectorSettings, threads: int, output: Path) -> TrainedVectors:
    from gensim.models import FastText, Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    require_memory(_rows_needed(corpus, settings), settings)
    trainer = Word2Vec
    if settings.has_ngrams:
        trainer = partial(FastText, min_n=settings.min_n, max_n=settings.max_n, bucket=settings.buckets)
    with (
        _as_text(corpus, output) as path,
        progress.task("Training", corpus.length * settings.epochs, "words") as advance,
    ):
        reporter = CallbackAny2Vec()
        reporter.on_epoch_end = lambda _model: advance(corpus.length)
        model = trainer(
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
        )
    order = [model.wv.key_to_index[word] for word in corpus.words]
    ngrams = NgramRows(model.wv.vectors_ngrams, np.arange(settings.buckets)) if settings.has_ngrams else None
    return TrainedVectors(corpus.words, corpus.counts, model.wv.vectors[order], model.syn1neg[order], ngrams)


def train_fasttext(corpus: EncodedCorpus, settings: VectorSettings, threads: int, output: Path) -> TrainedVectors:
    fasttext = import_extra("fasttext", "fasttext")
    require_memory(_rows_needed(corpus, settings), settings)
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
        "minn": settings.min_n if settings.has_ngrams else 0,
        "maxn": settings.max_n if settings.has_ngrams else 0,
        "bucket": settings.buckets if settings.has_ngrams else 0,
        "seed": settings.seed,
        "thread": threads,
        "label": "\1",  # no token is a label
        "verbose": 2 if progress.is_shown() else 0,  # it has no callback, and draws its own progress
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
    ngrams = None
    if settings.has_ngrams:
        rows = np.asarray(model.f.getInputMatrix())[-settings.buckets :].copy()
        ngrams = NgramRows(rows, np.arange(settings.buckets))
    return TrainedVectors(corpus.words, corpus.counts, vectors, model.get_output_matrix()[order], ngrams)

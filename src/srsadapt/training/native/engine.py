"""Setting up the kernel, and feeding it the corpus on several threads."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from srsadapt import progress
from srsadapt.progress import log
from srsadapt.training import tokens
from srsadapt.training.native import kernel
from srsadapt.training.native.checkpoint import Checkpoint
from srsadapt.training.native.simd import aligned_rows
from srsadapt.training.native.subwords import Parts, word_parts
from srsadapt.training.settings import Settings
from srsadapt.training.trained import Diverged, Ngrams, Prepared, Trained, require_memory

_CHUNK_TOKENS = 10_000
_COPIED_WORDS = 4_000
_UNMERGED_USES = 16  # over all threads; with many more, their summed corrections could overshoot
_FINAL_RATE = 1e-4  # as a share of the first
_ROWS_AT_ONCE = 10_000
_MAX_UINT32 = 2**32 - 1


def train_native(corpus: Prepared, settings: Settings, threads: int, checkpoint: Checkpoint) -> Trained:
    size, dim = len(corpus.words), settings.dim
    parts = word_parts(corpus.words, settings) if settings.has_ngrams else None
    rows = len(parts.members) if parts else size
    require_memory(rows + 2 * size, settings)
    inputs, outputs = aligned_rows(rows, dim), aligned_rows(size, dim)
    if done := checkpoint.restore((inputs, outputs)):
        log.info("Resuming after epoch %d of %d.", done, settings.epochs)
    else:
        _randomise(inputs[:, :dim], parts, settings.seed)
    tables = _tables(corpus, settings, parts)
    with progress.task("Training", corpus.length * (settings.epochs - done), "words") as advance:
        for epoch in range(done, settings.epochs):
            _run_epoch(corpus, settings, epoch, threads, (tables, inputs, outputs), advance)
            if not np.abs(outputs[:_ROWS_AT_ONCE]).max() < Diverged.LIMIT:  # the commonest words go first
                raise Diverged(settings)
            if epoch + 1 < settings.epochs:
                checkpoint.save(epoch + 1, (inputs, outputs))
    if not parts:
        return Trained(corpus.words, corpus.counts, inputs[:, :dim], outputs[:, :dim])
    from scipy.sparse import csr_array

    vectors = csr_array((parts.weight, parts.row, parts.first), shape=(size, rows)) @ inputs
    return Trained(
        corpus.words, corpus.counts, vectors[:, :dim], outputs[:, :dim], Ngrams(inputs[:, :dim], parts.row_of_bucket)
    )


def _randomise(inputs: np.ndarray, parts: Parts | None, seed: int) -> None:
    """Uniform within 1/dim, as in gensim and fastText. A row that stands for several starts as their mean would."""
    chance, dim = np.random.default_rng(seed), inputs.shape[1]
    for start in range(0, len(inputs), _ROWS_AT_ONCE):
        block = inputs[start : start + _ROWS_AT_ONCE]
        scale = np.float32(2 / dim) / (
            np.sqrt(parts.members[start : start + len(block), None], dtype=np.float32) if parts else 1
        )
        np.multiply(chance.random(block.shape, np.float32) - np.float32(0.5), scale, out=block)


def _tables(corpus: Prepared, settings: Settings, parts: Parts | None) -> kernel.Tables:
    word_of = np.where(corpus.word_of < 0, kernel.UNKNOWN, corpus.word_of).astype(np.int32)
    word_of[tokens.END] = kernel.END
    rarity = settings.sample * corpus.counts.sum() / corpus.counts if settings.sample else np.ones(len(corpus.counts))
    keep = (np.minimum(1, np.sqrt(rarity) + rarity) * _MAX_UINT32).astype(np.uint32)
    scores = (np.arange(kernel.SIGMOID_STEPS + 1) + 0.5) * (
        2 * kernel.SIGMOID_RANGE / kernel.SIGMOID_STEPS
    ) - kernel.SIGMOID_RANGE
    sigmoid = (1 / (1 + np.exp(-scores))).astype(np.float32)
    sigmoid[[0, -1]] = 0, 1
    of_words = parts[:4] if parts else [np.empty(0, kind) for kind in (np.int64, np.int64, np.float32, np.float32)]
    return kernel.Tables(
        word_of, keep, alias_table(corpus.counts ** float(settings.negative_power)), *of_words, sigmoid
    )  # type: ignore[call-arg]


def alias_table(weights: np.ndarray) -> np.ndarray:
    """Walker's method: draw a row evenly, and keep it or take its alias. It is far smaller than word2vec's table."""
    shares, alias = (weights * len(weights) / weights.sum()).tolist(), list(range(len(weights)))
    small, large = ([n for n, share in enumerate(shares) if (share < 1) == is_small] for is_small in (True, False))
    while small and large:
        poor, rich = small.pop(), large[-1]
        alias[poor] = rich
        shares[rich] -= 1 - shares[poor]
        if shares[rich] < 1:
            small.append(large.pop())
    return np.stack([np.clip(shares, 0, 1) * _MAX_UINT32, alias], axis=1).astype(np.uint32)


def new_copies(words: int, settings: Settings, threads: int) -> tuple[kernel.Copies, kernel.Copies]:
    """For one thread: of the inputs, and of the outputs. A lone thread gains only where inputs are built from parts."""
    uses = _UNMERGED_USES // max(2, threads)
    wanted = (threads > 1 or settings.has_ngrams, threads > 1)
    sizes = (min(words, _COPIED_WORDS) if is_wanted and uses > 1 else 0 for is_wanted in wanted)
    first, second = (kernel.Copies(aligned_rows(2 * n, settings.dim), np.zeros(n, np.int32), uses) for n in sizes)
    return first, second


def merge_copies(
    tables: kernel.Tables, inputs: np.ndarray, outputs: np.ndarray, copies: Sequence[kernel.Copies]
) -> None:
    """Add what the copies have learnt since the kernel last merged them."""
    with np.errstate(all="ignore"):  # divergence is reported later
        of_inputs, of_outputs = (copy.rows[::2] - copy.rows[1::2] for copy in copies)
        outputs[: len(of_outputs)] += of_outputs
        if not len(tables.first_part):
            inputs[: len(of_inputs)] += of_inputs
        for learnt, first, last in zip(of_inputs, tables.first_part, tables.first_part[1:], strict=False):
            inputs[tables.part_row[first:last]] += tables.part_gain[first:last, None] * learnt


def _run_epoch(
    corpus: Prepared,
    settings: Settings,
    epoch: int,
    threads: int,
    model: tuple[kernel.Tables, np.ndarray, np.ndarray],
    advance: progress.Advance,
) -> None:
    """Chunks come in a seeded random order, so that the last file of the corpus does not get the last word."""
    chance = np.random.default_rng([settings.seed, epoch])
    starts = chance.permutation(np.arange(0, corpus.length, _CHUNK_TOKENS)).tolist()
    threads = min(threads, len(starts))
    taking, stop = threading.Lock(), threading.Event()

    def chunks() -> Iterator[tuple[np.ndarray, float, float, int]]:
        done = epoch * corpus.length
        for start in starts:
            ids = corpus.read(start, _CHUNK_TOKENS)
            shares = (1 - position / (settings.epochs * corpus.length) for position in (done, done + len(ids)))
            first, last = (settings.rate * min(1, max(share / (1 - settings.hold), _FINAL_RATE)) for share in shares)
            yield ids, first, last, int(chance.integers(1 << 62))
            done += len(ids)
            advance(len(ids))

    waiting = chunks()

    def work() -> tuple[kernel.Copies, kernel.Copies]:
        scratch = aligned_rows(kernel.scratch_rows(settings.window), settings.dim)
        copies = new_copies(len(corpus.words), settings, threads)
        shape = (settings.window, settings.negatives, settings.cbow)
        while not stop.is_set():
            with taking:
                chunk = next(waiting, None)
            if chunk is None:
                break
            kernel.train_chunk(chunk[0], *model, *copies, scratch, *shape, *chunk[1:])
        return copies

    with ThreadPoolExecutor(threads) as pool:
        try:
            finished = [future.result() for future in [pool.submit(work) for _ in range(threads)]]
        finally:
            stop.set()
    for copies in finished:
        merge_copies(*model, copies)

"""The native trainer against gensim and fastText: whole commands, same settings, two threads.

Name parts and an algorithm to run only those: `training.py small word2vec`.
"""

import json
import shutil
import sys
import timeit
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from harness import DATA, SCRATCH, Run, header, made, python, row, run_chosen, srsadapt
from numba import njit
from threadpoolctl import threadpool_limits

from srsadapt.training.native import kernel
from srsadapt.training.native.simd import aligned_rows

SETS = ("umnsrs-sim", "umnsrs-rel", "ehr-relb")
MODEL = SCRATCH / "model.bin"
GENSIM = """
from gensim.models import Word2Vec
model = Word2Vec(corpus_file={corpus!r}, sg={sg}, vector_size={dim}, min_count={min_count},
                 epochs={epochs}, seed={seed}, workers=2)
model.wv.save_word2vec_format({output!r}, binary=True)"""
# The Python wrapper takes no seed; the binding under it does.
FASTTEXT = """
import fasttext_pybind as binding
options, model = binding.args(), binding.fasttext()
options.model = binding.model_name.skipgram if {sg} else binding.model_name.cbow
options.input, options.dim, options.minCount, options.epoch = {corpus!r}, {dim}, {min_count}, {epochs}
options.seed, options.thread, options.verbose = {seed}, 2, 0
binding.train(model, options)
model.saveModel({output!r})"""


class Case(NamedTuple):
    algorithm: str
    skip_gram: bool
    dim: int
    min_count: int


CASES = [
    Case("word2vec", skip_gram=True, dim=420, min_count=2),
    Case("word2vec", skip_gram=False, dim=300, min_count=5),
    Case("fasttext", skip_gram=True, dim=300, min_count=5),
    Case("fasttext", skip_gram=False, dim=300, min_count=5),
]


def prepared(name: str, *patterns: str) -> Path:
    """Tokenised text, as the peers need it."""

    def make(path: Path) -> None:
        sources = [
            source for pattern in patterns for source in sorted(DATA.glob(f"corpora/en-biomedical-{pattern}.xz"))
        ]
        srsadapt("corpus", "text", *sources, "--keep-duplicates", "-o", path)

    return made(name, make)


def scores(*models: Path, sets: tuple[str, ...] = SETS) -> list[dict]:
    arguments = [part for name in sets for part in ("--dataset", name)]
    return json.loads(srsadapt("benchmark", *models, *arguments, "--json").output)["results"]


def commands(case: Case, corpus: Path, epochs: int, seed: int) -> dict[str, tuple]:
    """Python's arguments for the peer and for us."""
    settings = {"dim": case.dim, "min_count": case.min_count, "epochs": epochs, "seed": seed}
    program = GENSIM if case.algorithm == "word2vec" else FASTTEXT
    code = program.format(corpus=str(corpus), output=str(MODEL), sg=int(case.skip_gram), **settings)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    options += ["--algorithm", case.algorithm, "--threads=2", "--skip-gram" if case.skip_gram else "--cbow"]
    return {"peer": ("-c", code), "ours": ("-m", "srsadapt", "train", corpus, "-o", MODEL, *options)}


def compare(corpus: Path, epochs: int, seeds: int) -> None:
    header("Model", "Peer's time", "Ours", "Ratio", "Peer's memory", "Ours", "Peer's Spearman", "Ours")
    srsadapt("demo", SCRATCH / "demo")  # compiles the kernel, if that is still to do
    shutil.rmtree(SCRATCH / "demo")
    for case in [case for case in CASES if case.algorithm in sys.argv] or CASES:
        runs: dict[str, list[Run]] = {"peer": [], "ours": []}
        spearmans: dict[str, list[list[float]]] = {"peer": [], "ours": []}
        for seed in range(seeds):
            for side, command in commands(case, corpus, epochs, seed).items():
                runs[side].append(python(*command))
                spearmans[side].append([result["spearman"] for result in scores(MODEL)])
                MODEL.unlink()
        seconds = {side: fmean(run.seconds for run in own) for side, own in runs.items()}
        row(
            f"{case.algorithm} {'skip-gram' if case.skip_gram else 'CBOW'}, {case.dim} dimensions",
            f"{seconds['peer']:.0f} s",
            f"{seconds['ours']:.0f} s",
            f"{seconds['peer'] / seconds['ours']:.1f}x",
            *(f"{fmean(run.megabytes for run in own):,.0f} MB" for own in runs.values()),
            *(" / ".join(f"{mean:.3f}" for mean in np.mean(own, axis=0)) for own in spearmans.values()),
        )


def small() -> None:
    compare(prepared("5m.txt", "ohsumed.txt", "medquad.txt"), epochs=2, seeds=3)


def large() -> None:
    compare(prepared("25m.txt", "*"), epochs=1, seeds=1)


def similarity() -> None:
    path, names = SCRATCH / "similarity-en.bin", ("umnsrs-sim", "umnsrs-rel", "mayosrs", "ehr-relb")
    run = srsadapt("train", *sorted(DATA.glob("corpora/en-biomedical-*.xz")), "-o", path, "--preset", "similarity")
    results = scores(path, sets=names)
    header("Time", "Pairs", *names)
    for pairs, found in (("covered", results), ("all, with n-grams", [result["subword"] for result in results])):
        row(f"{run.seconds:.0f} s", pairs, *(f"{s['spearman']:.3f} ({s['pairs_scored']})" for s in found))


def arithmetic() -> None:
    """The kernel's step on rows that are in the cache, against the best that BLAS gets from one core."""
    dim, steps, step = 432, 2_000_000, kernel._step
    rows = aligned_rows(14, dim)
    rows[:] = np.random.default_rng(0).random(rows.shape) / 10

    @njit(error_model="numpy")
    def repeat(count: int, addresses: np.ndarray, rates: np.ndarray, sigmoid: np.ndarray) -> None:
        for n in range(count):
            step(addresses[6 + n % 8], addresses, rates, 0, 4 * dim, sigmoid, addresses, 0)

    addresses = rows.ctypes.data + np.arange(len(rows)) * rows.strides[0]
    tables = (addresses, np.full(6, 1e-4, "f4"), np.linspace(0, 1, kernel.SIGMOID_STEPS + 1, dtype="f4"))
    ours = 36 * dim * steps / min(timeit.repeat(lambda: repeat(steps, *tables), number=1, repeat=3)) / 1e9
    square = np.ones((3000, 3000), "f4")
    with threadpool_limits(1):
        limit = 2 * 3000**3 / min(timeit.repeat(lambda: square @ square, number=1, repeat=3)) / 1e9
    header("The kernel's step", "BLAS, one core", "Share")
    row(f"{ours:.0f} GFLOPS", f"{limit:.0f} GFLOPS", f"{ours / limit:.0%}")


if __name__ == "__main__":
    run_chosen([small, large, similarity, arithmetic])

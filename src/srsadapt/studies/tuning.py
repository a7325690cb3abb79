"""`tune`: train over a grid of settings, and rank the models."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from srsadapt import files, progress
from srsadapt.errors import InputError
from srsadapt.evaluate.frequency import frequency_correlations
from srsadapt.evaluate.word_pairs import benchmark
from srsadapt.executors import map_in_order
from srsadapt.manifests import read_manifest
from srsadapt.pairs import choose_sets
from srsadapt.progress import log
from srsadapt.report.canvas import render
from srsadapt.report.plots import draw_grid
from srsadapt.report.table import as_text
from srsadapt.report.training_tables import tuning_table
from srsadapt.training.run import train
from srsadapt.training.settings import settings_from
from srsadapt.training.tokens import corpus_files
from srsadapt.training.trials import Trial, Tuning
from srsadapt.vectors import open_models

MAX_TRIALS = 1_000


def tune(
    corpora: files.Paths,
    folder: files.PathLike,
    *,
    dims: Sequence[int] = (100, 200, 420),
    windows: Sequence[int] = (5, 10),
    min_counts: Sequence[int] = (2, 5),
    datasets: files.Paths = (),
    lang: str | None = None,
    preset: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    workspace: files.PathLike = ".",
    **options: Any,
) -> Tuning:
    """Rank by the development `datasets` or, with none, by how little the vectors tell of word frequency.

    The models stay in `folder`, and one that is there already is not trained again. `options` are `train`'s.
    """
    grid = list(product(sorted(set(dims)), sorted(set(windows)), sorted(set(min_counts))))
    if not 0 < len(grid) <= MAX_TRIALS:
        raise InputError(f"A grid has from 1 to {MAX_TRIALS:,} settings, and this one has {len(grid):,}.")
    root, paths = Path(folder).expanduser().absolute(), [path.absolute() for path in corpus_files(corpora, None)[0]]
    if datasets:
        choose_sets(files.listed(datasets), lang, workspace)  # a wrong name should not cost hours
    jobs = []
    for dim, window, min_count in grid:
        chosen = options | {"dim": dim, "window": window, "min_count": min_count}
        inputs = files.digest(*map(files.fingerprint, paths), settings_from(preset, chosen), length=6)
        jobs.append((root / f"dim{dim}-window{window}-min{min_count}-{inputs}.bin", chosen))
    waiting = [job for job in jobs if not read_manifest(job[0])]
    if len(waiting) < len(jobs):
        log.info("%d of the %d models are trained already.", len(jobs) - len(waiting), len(jobs))
    # Here, one model at a time has all the cores. On a cluster, each takes one of a worker's threads.
    work = partial(_train_one, paths, preset, threads or (1 if scheduler else None))
    for problem in progress.track(map_in_order(work, waiting, 1, scheduler), "Models", len(waiting)):
        if problem:
            log.warning(problem)

    if not (models := [path for path, _ in jobs if read_manifest(path)]):
        raise InputError("No setting of the grid gave a model. See the warnings.")
    criterion, found = _pair_scores(models, datasets, lang, workspace) if datasets else _frequency_scores(models)
    by_model = dict(zip(models, found, strict=True))
    scores = [by_model.get(path) for path, _ in jobs]
    trials = [Trial(*point, score, path) for point, score, (path, _) in zip(grid, scores, jobs, strict=True)]
    trials.sort(key=lambda trial: (trial.score is None, -(trial.score or 0) if datasets else abs(trial.score or 0)))
    tuning = Tuning(criterion, trials, root / "tuning.png")
    files.write_atomically(root / "tuning.csv", as_text([tuning_table(tuning)], "csv"))
    files.write_atomically(
        tuning.plot, render(partial(draw_grid, dict(zip(grid, scores, strict=True)), criterion), "png")
    )
    return tuning


def _train_one(paths: list[Path], preset: str | None, threads: int | None, job: tuple[Path, dict[str, Any]]) -> str:
    """Why this setting gives no model, if it does not. That is no reason to give up the others."""
    try:
        train(paths, job[0], preset=preset, threads=threads, format="word2vec", **job[1])
    except InputError as error:
        return f"{job[0].name}: {error}"
    return ""


def _frequency_scores(models: list[Path]) -> tuple[str, list[float | None]]:
    return "correlation with word frequency (nearer 0 is better)", frequency_correlations(open_models(models))


def _pair_scores(
    models: list[Path], datasets: files.Paths, lang: str | None, workspace: files.PathLike
) -> tuple[str, list[float | None]]:
    """On the pairs that all the models cover, so that a higher minimum count gains nothing by losing hard pairs."""
    result = benchmark(models, datasets, lang=lang, workspace=workspace)
    found = [
        [r.spearman for r in result.results if r.model == name and r.spearman is not None] for name in result.embedded
    ]
    return f"Spearman on {', '.join(pairs.label for pairs in result.sets)}", [fmean(s) if s else None for s in found]

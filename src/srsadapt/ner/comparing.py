"""`ner compare`: whether one embedding really makes a better tagger than another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import InputError
from srsadapt.executors import map_in_order
from srsadapt.ner.corpus.loading import AnnotatedCorpus
from srsadapt.ner.evaluating import evaluation
from srsadapt.ner.results import Contender, Difference, Spread, TaggerComparison, TaggerEvaluation
from srsadapt.ner.runs import Run, RunOutcome, make
from srsadapt.ner.scoring import SCHEMES, tallies
from srsadapt.ner.settings import TaggerSettings, check_seeds, tagger_settings
from srsadapt.ner.tokens import tokenize
from srsadapt.ner.training import corpus_to_learn
from srsadapt.progress import log
from srsadapt.stats.bootstrap import LEVEL
from srsadapt.stats.contests import holm, winner
from srsadapt.stats.paired_f1 import f1_difference
from srsadapt.vectors import Model, ModelSpec, open_models


def compare_taggers(
    corpus: files.PathLike,
    vectors: ModelSpec,
    folder: files.PathLike = "ner-comparison",
    *,
    preset: str = "best",
    seeds: int = 3,
    embeddings: Sequence[str] | str = (),
    resplit: bool = False,
    split_seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> TaggerComparison:
    """Train a tagger for each model and seed, on the same splits, and test the differences in strict F1.

    Each of `embeddings` (fixed, tuned, random) is a contender of its own. Runs that `folder` holds are not made again.
    """
    check_seeds(seeds)
    settings, root = tagger_settings(preset, options), Path(folder).expanduser().absolute()
    contenders = _contenders(open_models(vectors), files.listed(embeddings), settings)
    data = corpus_to_learn(corpus, settings, resplit, split_seed)
    require_test_split(data)
    runs = {
        name: [Run(name, data, model, replace(own, seed=own.seed + n), root) for n in range(seeds)]
        for name, (model, own) in contenders.items()
    }
    files.writable_folder(root)
    _make_missing([run for same_seed in zip(*runs.values(), strict=True) for run in same_seed], workers, scheduler)

    outcomes = {name: [outcome for run in own if (outcome := run.outcome())] for name, own in runs.items()}
    if any(len(found) < seeds for found in outcomes.values()):
        raise InputError(f"The workers' results are not in {root}. Use a folder that they and this machine both see.")
    tokens = list(map(tokenize, data.test))
    scored = {
        name: [evaluation(data, "test", data.test, tokens, outcome.predicted, settings.left_out) for outcome in found]
        for name, found in outcomes.items()
    }
    results = [_summary(name, outcomes[name], scored[name]) for name in runs]
    differences = _differences(data, outcomes)
    signature = (
        f"{next(iter(scored.values()))[0].signature}|preset:{preset}|settings:{files.digest(settings, length=6)}"
    )
    verdict = _verdict(differences, len(runs), seeds)
    return TaggerComparison(data.name, results, differences, verdict, f"{signature}|seeds:{seeds}", data.credit)


def require_test_split(corpus: AnnotatedCorpus) -> None:
    if len(corpus.test) < 2:
        raise InputError(
            f"A comparison needs two test documents or more, and {corpus.name} has "
            f"{len(corpus.test)}. Add some, or use --resplit."
        )


def _contenders(
    models: list[Model], embeddings: list[str], settings: TaggerSettings
) -> dict[str, tuple[Model | None, TaggerSettings]]:
    found: dict[str, tuple[Model | None, TaggerSettings]] = {}
    for mode in embeddings or [settings.embeddings]:
        own = replace(settings, embeddings=mode)
        if mode == "random":
            found["random"] = None, own
        else:
            found |= {f"{m.name} ({mode})" if len(embeddings) > 1 else m.name: (m, own) for m in models}
    return found


def _make_missing(runs: list[Run], workers: int | None, scheduler: str | None) -> None:
    from srsadapt.ner.model.devices import has_gpu

    waiting = list({run.path: run for run in runs if not run.outcome()}.values())
    if len(waiting) < len(runs):
        log.info("%d of the %d runs are made already.", len(runs) - len(waiting), len(runs))
    workers = 1 if has_gpu() else workers  # CUDA does not survive a fork
    for _ in progress.track(map_in_order(make, waiting, workers, scheduler), "Runs", len(waiting)):
        pass


def _spread(values: list[float]) -> Spread:
    return Spread(fmean(values), stdev(values) if len(values) > 1 else None)


def _summary(name: str, outcomes: list[RunOutcome], scored: list[TaggerEvaluation]) -> Contender:
    types = [kind for kind, scores in scored[0].by_type.items() if scores.gold]
    return Contender(
        model=name,
        **{scheme: _spread([getattr(each, scheme).f1 for each in scored]) for scheme in SCHEMES},
        by_type={kind: _spread([each.by_type[kind].strict.f1 for each in scored]) for kind in types},
        token_accuracy=_spread([each.token_accuracy for each in scored]),
        dev=_spread([outcome.dev_f1 for outcome in outcomes]),
        coverage=outcomes[0].coverage,
        runs=[each.strict.f1 for each in scored],
    )


def _differences(corpus: AnnotatedCorpus, outcomes: dict[str, list[RunOutcome]]) -> list[Difference]:
    gold = [document.entities for document in corpus.test]
    counts = {
        name: np.array([tallies(gold, outcome.predicted)[:, [SCHEMES.index("strict"), -2, -1]] for outcome in found])
        for name, found in outcomes.items()
    }
    tests = []
    for one, other in combinations(counts, 2):
        if f1_difference(counts[one], counts[other])[0] < 0:
            one, other = other, one
        tests.append((one, other, *f1_difference(counts[one], counts[other])))
    adjusted = holm([test[-1] for test in tests])
    return [Difference(*test, p, p < 1 - LEVEL) for test, p in zip(tests, adjusted, strict=True)]


def _verdict(differences: list[Difference], contenders: int, seeds: int) -> str:
    if contenders < 2:
        return "nothing to compare with"
    if seeds < 2:
        return "no verdict: one seed cannot tell a gain from a lucky run"
    return winner([difference.model for difference in differences if difference.significant], contenders)

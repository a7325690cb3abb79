"""From the cosines of a run to its scores, comparisons and verdicts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.evaluate.measurements import Measurements
from srsadapt.evaluate.overall import overall
from srsadapt.evaluate.results import Benchmark, Comparison
from srsadapt.evaluate.screening import Showing, Weakness, weaknesses
from srsadapt.evaluate.set_scoring import ScoredSet, SetComparison
from srsadapt.stats import bootstrap
from srsadapt.stats.correlation import Measure
from srsadapt.stats.multiple_testing import holm, winner
from srsadapt.version import __version__


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"The seed is 0 or more, not {seed}.")


def score(measurements: Measurements, *, seed: int, details: bool) -> Benchmark:
    names = [model.name for model in measurements.models]
    scored = [ScoredSet(measurements, place) for place in range(len(measurements.sets))]
    weak = weaknesses({name: _showing(name, scored) for name in names})
    sound = [name for name in names if name not in weak]
    # A model at chance stays in the comparison as long as that costs the others no pair.
    covering = [name for name, why in weak.items() if why is not Weakness.LOW_COVERAGE]
    at_chance = {name for name in covering if _costs_nothing(name, sound, scored)}
    set_apart = {name: why for name, why in weak.items() if name not in at_chance}
    sets = [SetComparison(one, set_apart, at_chance, seed) for one in scored]

    comparisons, tests = _corrected([test for one in sets for test in one.comparisons()], at_chance)
    settings = f"oov:{measurements.oov}|phrase:mean|case:{measurements.case}|boot:{bootstrap.RESAMPLES}|seed:{seed}"
    results = []
    for place, one in enumerate(sets):
        results += one.results(measurements, place, f"{settings}|tests:{tests}", details)
    verdicts = {one.scored.pairs.label: _verdict(one, comparisons) for one in sets if len(names) > 1}
    data = files.digest(*sorted(one.pairs.digest for one in scored), length=8)
    signature = (
        f"sets:{len(sets)}|data:{data}|models:{len(names)}|vectors:{measurements.digest_of_models()}"
        f"|{settings}|v:{__version__}"
    )
    return Benchmark(overall(sets, set_apart, signature), results, comparisons, verdicts, measurements)


def _showing(model: str, sets: Sequence[ScoredSet]) -> Showing:
    scores = [one.own[model] for one in sets]
    covered = sum(own.pairs_scored for own in scores)
    if covered < bootstrap.FEWEST_PAIRS:
        return Showing(covered)
    mean_spearman = sum(own.pairs_scored * (own.spearman or 0) for own in scores) / covered
    # A pair that is in two sets is no second chance to be right.
    distinct = bootstrap.distinct_pairs(np.concatenate([one.terms[one.covered[model]] for one in sets]))
    return Showing(covered, mean_spearman, error=len(distinct) ** -0.5)


def _costs_nothing(model: str, others: Sequence[str], sets: Sequence[ScoredSet]) -> bool:
    return all(one.covered[model][one.covered_by_all(others)].all() for one in sets)


def _corrected(comparisons: list[Comparison], at_chance: set[str]) -> tuple[list[Comparison], int]:
    """With Holm's correction, and the number of tests that it is over.

    Tests against a model at chance are a family of their own, so that they weaken no other.
    """
    corrected, tests = [], 0
    for measure in (Measure.SPEARMAN, Measure.PEARSON):
        of_measure = [test for test in comparisons if test.measure is measure]
        main = [test for test in of_measure if at_chance.isdisjoint((test.model, test.other))]
        rest = [test for test in of_measure if not at_chance.isdisjoint((test.model, test.other))]
        tests = len(main)
        for family in (main, rest):
            for test, p in zip(family, holm([test.p for test in family]), strict=True):
                corrected.append(replace(test, p_adjusted=p, significant=p < 1 - bootstrap.LEVEL))
    return corrected, tests


def _verdict(comparison: SetComparison, comparisons: Sequence[Comparison]) -> str:
    if len(comparison.compared) == 1:
        (only,) = comparison.compared
        others_fail = all(why is Weakness.CHANCE for why in comparison.set_apart.values())
        if others_fail and comparison.panel.is_above_chance(only):
            return f"{only} is best"
        return f"no comparison: only {only} can be ranked"
    label = comparison.scored.pairs.label
    tests = [test for test in comparisons if test.dataset == label and test.measure is Measure.SPEARMAN]
    if not tests:
        return "no clear winner: too few shared pairs, or an undefined correlation"
    # To be ahead of the others is no win for a model that is itself at chance.
    wins = [test.model for test in tests if test.significant and comparison.panel.is_above_chance(test.model)]
    return winner(wins, len(comparison.panel.tested))

"""All the models on one pair set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from xxhash import xxh3_64_intdigest

from srsadapt import files
from srsadapt.evaluate.measurements import Measurements
from srsadapt.evaluate.pair_details import pair_details
from srsadapt.evaluate.results import Comparison, Result, Score
from srsadapt.evaluate.screening import LEAST_SHARE, Weakness
from srsadapt.stats import bootstrap
from srsadapt.stats.correlation import Measure, correlations, p_value, rank_p_value, why_undefined
from srsadapt.term_types import TermType
from srsadapt.text import fold
from srsadapt.version import __version__


class ScoredSet:
    """One set's scores and cosines. A cosine is NaN for a pair that the model does not cover."""

    def __init__(self, measurements: Measurements, place: int) -> None:
        self.pairs = measurements.sets[place].to_pair_set()
        self.scores = np.array([pair.score for pair in self.pairs.pairs])
        numbers = [xxh3_64_intdigest(fold(side.text).encode(errors="replace")) for side in self.pairs.sides]
        self.terms = np.array(numbers, np.uint64).reshape(-1, 2)  # a term has the same number in every set
        self.cosines = {
            model.name: np.array(model.sets[place].chosen(measurements.oov), float) for model in measurements.models
        }
        self.covered = {name: ~np.isnan(cosines) for name, cosines in self.cosines.items()}
        self.own = {name: self.score(cosines) for name, cosines in self.cosines.items()}

    def covered_by_all(self, models: Sequence[str]) -> np.ndarray:
        return np.asarray(np.all([self.covered[name] for name in models], axis=0))

    def score(self, cosines: np.ndarray, among: np.ndarray | bool = True) -> Score:
        chosen = ~np.isnan(cosines) & among
        x, y = cosines[chosen], self.scores[chosen]
        pearson, spearman = correlations(x, y)
        if pearson is None or spearman is None:
            return Score(pairs_scored=len(x), note=why_undefined(x, y))
        return Score(
            pairs_scored=len(x),
            pearson=pearson,
            spearman=spearman,
            pearson_p=p_value(pearson, len(x)),
            spearman_p=rank_p_value(spearman, len(x)),
        )


class Panel:
    """Some models on the pairs of a set that all of them cover."""

    def __init__(self, scored: ScoredSet, models: Sequence[str], seed: int) -> None:
        self.shared = scored.covered_by_all(models)
        scores = scored.scores[self.shared]
        terms = scored.terms[self.shared]
        cosines = {name: scored.cosines[name][self.shared] for name in models}
        self.tested: list[str] = []  # those that have intervals, in the order of `resampled`
        if len(bootstrap.distinct_pairs(terms)) >= bootstrap.FEWEST_PAIRS:
            self.tested = [name for name in models if not why_undefined(cosines[name], scores)]
        self.resampled = None
        if self.tested:
            self.resampled = bootstrap.resample(np.array([cosines[name] for name in self.tested]), scores, terms, seed)

    def is_above_chance(self, model: str) -> bool:
        if self.resampled is None or model not in self.tested:
            return False
        low, _ = self.resampled.interval(self.tested.index(model), Measure.SPEARMAN)
        return low > 0

    def with_intervals(self, score: Score, model: str) -> Score:
        if self.resampled is None or model not in self.tested:
            return score
        row = self.tested.index(model)
        return replace(
            score,
            pearson_interval=self.resampled.interval(row, Measure.PEARSON),
            spearman_interval=self.resampled.interval(row, Measure.SPEARMAN),
        )


class SetComparison:
    """The compared models share one panel, and each model that is set apart has its own."""

    def __init__(self, scored: ScoredSet, set_apart: Mapping[str, Weakness], at_chance: set[str], seed: int) -> None:
        self.scored = scored
        self.set_apart = dict(set_apart)
        # A model that is fit for the run may still lack most of this one set.
        counts = {name: own.pairs_scored for name, own in scored.own.items() if name not in set_apart}
        most = max(count for name, count in counts.items() if name not in at_chance)
        self.set_apart |= {name: Weakness.LOW_COVERAGE for name, count in counts.items() if count < LEAST_SHARE * most}
        self.compared = [name for name in counts if name not in self.set_apart]
        self.panel = Panel(scored, self.compared, seed)
        self._own_panels = {name: Panel(scored, [name], seed) for name in self.set_apart}

    def comparisons(self) -> list[Comparison]:
        """Each two models, before any correction."""
        resampled, names = self.panel.resampled, self.panel.tested
        if resampled is None:
            return []
        found = []
        for measure in (Measure.SPEARMAN, Measure.PEARSON):
            for one, other in combinations(range(len(names)), 2):
                if resampled.estimate(one, measure) < resampled.estimate(other, measure):
                    one, other = other, one
                test = resampled.difference(one, other, measure)
                found.append(
                    Comparison(
                        dataset=self.scored.pairs.label,
                        measure=measure,
                        model=names[one],
                        other=names[other],
                        difference=test.gap,
                        interval=test.interval,
                        p=test.p,
                        p_adjusted=test.p,
                        significant=False,
                        detectable=test.detectable,
                    )
                )
        return found

    def results(self, measurements: Measurements, place: int, settings: str, details: bool) -> list[Result]:
        scored, pairs = self.scored, self.scored.pairs
        is_single = np.array([" " not in pair.first.text + pair.second.text for pair in pairs.pairs], bool)
        groups = _type_groups([side.type for side in pairs.sides])
        results = []
        for model in measurements.models:
            panel = self._own_panels.get(model.name, self.panel)
            cosines, own, measured = scored.cosines[model.name], scored.own[model.name], model.sets[place]
            main = panel.with_intervals(scored.score(cosines, panel.shared), model.name)
            subword = None if measured.with_subwords is None else scored.score(np.array(measured.with_subwords, float))
            results.append(
                Result(
                    **vars(main),
                    model=model.name,
                    dataset=pairs.name,
                    lang=pairs.lang,
                    edition=pairs.edition,
                    pairs_total=len(pairs.pairs),
                    pairs_covered=own.pairs_scored,
                    coverage=own.pairs_scored / max(1, len(pairs.pairs)),
                    taught=measured.taught,
                    set_apart=self.set_apart.get(model.name),
                    own=own,
                    single_words=scored.score(cosines, panel.shared & is_single),
                    subword=subword,
                    by_type={name: scored.score(cosines, panel.shared & among) for name, among in groups.items()},
                    model_digest=model.digest,
                    model_settings=model.settings,
                    signature=self._signature(panel, settings),
                    details=pair_details(pairs, measured, measurements.oov) if details else None,
                )
            )
        return results

    def _signature(self, panel: Panel, settings: str) -> str:
        pairs, rows = self.scored.pairs, np.flatnonzero(panel.shared).tolist()
        types = [side.type for side in pairs.sides]
        fields = {
            "set": pairs.name,
            "edition": pairs.edition,
            "lang": pairs.lang or "unknown",
            "data": pairs.digest,
            "scores": pairs.scores or "unknown",
            "n": f"{len(rows)}/{len(pairs.pairs)}",
            "pairs": files.digest(*rows, length=6),
            "types": files.digest(*types, length=6) if any(types) else "none",
        }
        return "|".join([*(f"{name}:{value}" for name, value in fields.items()), settings, f"v:{__version__}"])


def _type_groups(sides: Sequence[TermType]) -> dict[str, np.ndarray]:
    """The drug paper's rows. A term of unknown type may be a drug, so it does not count as a non-drug."""
    if not any(sides):
        return {}
    types = np.array([kind.value for kind in sides]).reshape(-1, 2)
    drugs = (types == TermType.DRUG.value).sum(axis=1)
    is_known = (types != TermType.UNKNOWN.value).all(axis=1)
    return {
        "drug-drug": drugs == 2,
        "drug-X": drugs > 0,
        "drug-nonDrug": is_known & (drugs == 1),
        "nonDrug-nonDrug": is_known & (drugs == 0),
        "type unknown": ~is_known,
    }

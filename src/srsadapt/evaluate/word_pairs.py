"""`benchmark`: how well cosines follow people's scores."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.evaluate.results import Benchmark, Comparison, Details, PairDetail, Result, Score
from srsadapt.evaluate.term_types import Names, has_types, typed_by_default, with_types
from srsadapt.pairs import PairSet, PairSources, choose_sets
from srsadapt.progress import log
from srsadapt.stats import bootstrap
from srsadapt.stats.correlation import MEASURES, correlations, p_value, why_undefined
from srsadapt.stats.multiple_testing import holm, winner
from srsadapt.text import fold
from srsadapt.vectors import Embedded, Models, load_models, unit
from srsadapt.version import __version__

_WORST = 10


def benchmark(
    models: Models,
    datasets: PairSources = (),
    *,
    lang: str | None = None,
    oov: str = "skip",
    case: str = "fold",
    drugs: Names | None = None,
    terminologies: files.Paths = (),
    find_types: bool = False,
    details: bool = False,
    seed: int = 0,
    workspace: files.PathLike = ".",
) -> Benchmark:
    """Score one model or several, which are then compared on the pairs that all of them cover.

    `find_types` asks the open terminologies for the types of a set that has none.
    """
    if oov not in ("skip", "subword"):
        raise InputError(f'oov is "skip" or "subword", not "{oov}".')
    if seed < 0:
        raise InputError(f"The seed is 0 or more, not {seed}.")
    opened = load_models(models)
    sets = choose_sets(datasets, lang, workspace)
    if find_types and not terminologies:
        sets = typed_by_default(sets)
    if drugs is not None or terminologies:
        sets = with_types(sets, drugs, files.listed(terminologies))
    terms = [side.text for pairs in sets for pair in pairs.pairs for side in pair.sides]
    embedded = {model.name: model.look_up(terms, case=case, lang=sets[0].lang or lang) for model in opened}
    for name in (name for name, found in embedded.items() if terms and not found.known):
        log.warning("%s has none of the terms. Is it a model of this language? See --lang and --case.", name)
    if oov == "subword" and (plain := [n for n, e in embedded.items() if e.with_subwords is None and e.missing]):
        log.warning("%s: no n-grams, so unseen words are still left out.", ", ".join(plain))
    results, comparisons = [], []
    for pairs in sets:
        scorer = _Scorer(pairs, embedded, oov, seed)
        settings = f"oov:{oov}|models:{len(opened)}|phrase:mean|case:{case}|boot:{bootstrap.RESAMPLES}|seed:{seed}"
        results += [scorer.result(name, settings, details) for name in embedded]
        comparisons += scorer.comparisons()
    comparisons = _corrected(comparisons)
    verdicts = {pairs.label: _verdict(pairs, comparisons, len(opened)) for pairs in sets if len(opened) > 1}
    return Benchmark(results, comparisons, verdicts, sets, embedded)


class _Scorer:
    """All the models on one set."""

    def __init__(self, pairs: PairSet, embedded: Mapping[str, Embedded], oov: str, seed: int) -> None:
        self._set, self._embedded = pairs, embedded
        self._scores = np.array([pair.score for pair in pairs.pairs])
        numbers: dict[str, int] = {}
        sides = [numbers.setdefault(fold(side.text), len(numbers)) for pair in pairs.pairs for side in pair.sides]
        self._terms = np.array(sides, int).reshape(-1, 2)
        self._cosines = {
            name: self._cosines_of(found.every_vector if oov == "subword" else found.known)
            for name, found in embedded.items()
        }
        self._shared: np.ndarray = ~np.isnan(np.sum(list(self._cosines.values()), axis=0))
        self._defined = [
            n for n, c in self._cosines.items() if not why_undefined(c[self._shared], self._scores[self._shared])
        ]
        self._resampled = None
        if self._defined and self._shared.sum() >= bootstrap.FEWEST_PAIRS:
            cosines = np.array([self._cosines[name][self._shared] for name in self._defined])
            self._resampled = bootstrap.Resampled(cosines, self._scores[self._shared], self._terms[self._shared], seed)

    def _cosines_of(self, vectors: Mapping[str, np.ndarray]) -> np.ndarray:
        """NaN for a pair that is not covered. Rounded, so that arithmetic noise does not break a true tie."""
        units = {term: unit(np.asarray(vector, float)) for term, vector in vectors.items()}
        texts = ((pair.first.text, pair.second.text) for pair in self._set.pairs)
        return np.round([units[a] @ units[b] if a in units and b in units else np.nan for a, b in texts], 12)

    def _score(self, cosines: np.ndarray, among: np.ndarray | bool = True) -> Score:
        chosen = ~np.isnan(cosines) & among
        x, y = cosines[chosen], self._scores[chosen]
        pearson, spearman = correlations(x, y)
        if pearson is None or spearman is None:
            return Score(pairs_scored=len(x), note=why_undefined(x, y))
        p_values = {"pearson_p": p_value(pearson, len(x)), "spearman_p": p_value(spearman, len(x))}
        return Score(pairs_scored=len(x), pearson=pearson, spearman=spearman, **p_values)  # type: ignore[arg-type]

    def result(self, model: str, settings: str, details: bool) -> Result:
        pairs, cosines, found = self._set, self._cosines[model], self._embedded[model]
        main, own = self._score(cosines, self._shared), self._score(cosines)
        if self._resampled and model in self._defined:
            pearson, spearman = (self._resampled.interval(self._defined.index(model), m) for m in range(len(MEASURES)))
            main = replace(main, pearson_interval=pearson, spearman_interval=spearman)
        single = np.array([all(" " not in side.text for side in pair.sides) for pair in pairs.pairs], bool)
        groups = _type_groups(pairs) if has_types(pairs) else {}
        types = (
            files.digest(*(side.type for pair in pairs.pairs for side in pair.sides), length=6) if groups else "none"
        )
        scored = files.digest(*np.flatnonzero(self._shared).tolist(), length=6)
        return Result(
            **vars(main),
            model=model,
            dataset=pairs.name,
            lang=pairs.lang,
            edition=pairs.edition,
            pairs_total=len(pairs.pairs),
            pairs_covered=own.pairs_scored,
            coverage=own.pairs_scored / max(1, len(pairs.pairs)),
            own=own,
            single_words=self._score(cosines, self._shared & single),
            subword=None if found.with_subwords is None else self._score(self._cosines_of(found.with_subwords)),
            by_type={name: self._score(cosines, self._shared & among) for name, among in groups.items()},
            signature=(
                f"set:{pairs.name}|edition:{pairs.edition}|lang:{pairs.lang or 'unknown'}|data:{pairs.digest}"
                f"|scores:{pairs.scores or 'unknown'}|n:{main.pairs_scored}/{len(pairs.pairs)}|pairs:{scored}"
                f"|types:{types}"
                f"|{settings}|v:{__version__}"
            ),
            details=self._details(cosines, found) if details else None,
        )

    def _details(self, cosines: np.ndarray, found: Embedded) -> Details:
        covered = ~np.isnan(cosines)
        gaps = np.full(len(cosines), np.nan)
        gaps[covered] = _percentiles(cosines[covered]) - _percentiles(self._scores[covered])
        rows = [
            PairDetail(
                row=pair.row,
                term1=pair.first.text,
                term2=pair.second.text,
                score=pair.score,
                cosine=float(cosine) if is_covered else None,
                rank_gap=float(gap) if is_covered else None,
                missing=list(dict.fromkeys(word for side in pair.sides for word in found.missing.get(side.text, ()))),
            )
            for pair, cosine, gap, is_covered in zip(self._set.pairs, cosines, gaps, covered, strict=True)
        ]
        worst = sorted((row for row in rows if row.rank_gap), key=lambda row: -abs(row.rank_gap or 0))[:_WORST]
        return Details(rows, dict(Counter(word for row in rows for word in row.missing).most_common()), worst)

    def comparisons(self) -> list[Comparison]:
        found = []
        for (one, other), measure in product(combinations(range(len(self._defined)), 2), range(len(MEASURES))):
            if self._resampled:
                if self._resampled.difference(one, other, measure)[0] < 0:
                    one, other = other, one
                gap, interval, p = self._resampled.difference(one, other, measure)
                names = (self._defined[one], self._defined[other])
                found.append(Comparison(self._set.label, MEASURES[measure], *names, gap, interval, p, p, False))
        return found


def _type_groups(pairs: PairSet) -> dict[str, np.ndarray]:
    """The drug paper's rows. A term of unknown type may be a drug, so it does not count as a non-drug."""
    types = np.array([[side.type for side in pair.sides] for pair in pairs.pairs])
    drugs, known = (types == "drug").sum(axis=1), (types != "").all(axis=1)
    groups = {"drug-drug": drugs == 2, "drug-X": drugs > 0, "drug-nonDrug": known & (drugs == 1)}
    return groups | {"nonDrug-nonDrug": known & (drugs == 0), "type unknown": ~known}


def _percentiles(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return np.asarray(
        50 * (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / max(1, len(values))
    )


def _corrected(comparisons: list[Comparison]) -> list[Comparison]:
    corrected = []
    for measure in reversed(MEASURES):
        family = [comparison for comparison in comparisons if comparison.measure == measure]
        for comparison, p in zip(family, holm([comparison.p for comparison in family]), strict=True):
            corrected.append(replace(comparison, p_adjusted=p, significant=p < 1 - bootstrap.LEVEL))
    return corrected


def _verdict(pairs: PairSet, comparisons: list[Comparison], models: int) -> str:
    tests = [c for c in comparisons if c.dataset == pairs.label and c.measure == "spearman"]
    if not tests:
        return "no clear winner: too few shared pairs, or an undefined correlation"
    return winner([test.model for test in tests if test.significant], models)

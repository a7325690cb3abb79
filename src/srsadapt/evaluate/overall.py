"""One answer from all the sets together.

The leader is best if it is clearly ahead of every other model. That needs no correction for the number of models: to
crown a wrong leader, the test against a model that is truly as good must fail, whatever the other tests say.
"""

from collections.abc import Mapping, Sequence

from srsadapt.evaluate.results import Lead, Overall, Standing
from srsadapt.evaluate.screening import LEAST_SHARE, Weakness
from srsadapt.evaluate.set_scoring import SetComparison
from srsadapt.stats import bootstrap
from srsadapt.stats.correlation import Measure

_NEGLIGIBLE = 0.001
_LOSS_WORTH_TELLING = 0.2  # of the pairs that a ranked model covers


def overall(sets: Sequence[SetComparison], set_apart: Mapping[str, Weakness], signature: str) -> Overall:
    coverage = _coverage(sets)
    tested = {name for one in sets for name in one.panel.tested}
    ranked = [name for name in coverage if name in tested and name not in set_apart]
    pooled_sets = [one for one in sets if ranked and set(ranked) <= set(one.panel.tested)]
    standings = _ranking(pooled_sets, ranked, coverage) if pooled_sets else []
    placed = {standing.model for standing in standings}
    unplaced = [
        Standing(name, coverage[name], set_apart=set_apart.get(name)) for name in coverage if name not in placed
    ]
    where = pooled_sets[0].scored.pairs.label if len(pooled_sets) == 1 else f"the {len(pooled_sets)} sets together"
    best, verdict = _verdict(standings, unplaced, where)
    if standings and standings[0].coverage < LEAST_SHARE:
        verdict += f" {standings[0].model} covers only {standings[0].coverage:.0%} of the pairs."

    notes = [_why_set_apart(standing) for standing in unplaced if standing.set_apart]
    if standings:
        notes += [f"{s.model} is not ranked: its correlation is undefined." for s in unplaced if not s.set_apart]
        notes += [_why_left_out(s, ranked) for s in sets if s not in pooled_sets]
        notes += _why_so_few_pairs(pooled_sets, ranked)
    return Overall(best, verdict, notes, standings + unplaced, signature)


def _coverage(sets: Sequence[SetComparison]) -> dict[str, float]:
    total = max(1, sum(len(s.scored.scores) for s in sets))
    return {name: sum(s.scored.own[name].pairs_scored for s in sets) / total for name in sets[0].scored.own}


def _ranking(sets: Sequence[SetComparison], models: list[str], coverage: Mapping[str, float]) -> list[Standing]:
    parts = []
    for panel in (s.panel for s in sets):
        assert panel.resampled is not None
        parts.append(panel.resampled.of_models([panel.tested.index(name) for name in models]))
    pooled = bootstrap.pool(parts)
    order = sorted(range(len(models)), key=lambda row: -pooled.estimate(row, Measure.SPEARMAN))
    standings = []
    for row in order:
        behind = None
        if row != order[0]:
            test = pooled.difference(order[0], row, Measure.SPEARMAN)
            behind = Lead(test.gap, test.interval, test.p, test.p < 1 - bootstrap.LEVEL, test.detectable)
        spearman, interval = pooled.estimate(row, Measure.SPEARMAN), pooled.interval(row, Measure.SPEARMAN)
        standings.append(Standing(models[row], coverage[models[row]], spearman, interval, behind))
    return standings


def _verdict(standings: Sequence[Standing], unplaced: Sequence[Standing], where: str) -> tuple[str | None, str]:
    """The best model, if there is one, and the sentence."""
    if not standings:
        return None, "No verdict: too few pairs are covered, or the correlations are undefined."
    leader = standings[0]
    score = f"a Spearman of {leader.spearman:.2f} on {where}"
    beats_chance = leader.interval is not None and leader.interval[0] > 0
    leads = {standing.model: standing.behind for standing in standings if standing.behind}
    if not leads:
        if not unplaced:
            doubt = "" if beats_chance else ", which is not clearly above chance"
            return None, f"{leader.model} has {score}{doubt}."
        if beats_chance and all(standing.set_apart is Weakness.CHANCE for standing in unplaced):
            return leader.model, f"{leader.model} is best, with {score}: no other model does better than chance."
        return None, f"Only {leader.model} can be ranked. It has {score}."
    if all(lead.significant for lead in leads.values()):
        if not beats_chance:
            return None, f"No model is clearly better than chance: the highest is {leader.model}, with {score}."
        runner_up = standings[1].model
        gap = _amount(leads[runner_up].difference)
        return leader.model, f"{leader.model} is best, with {score}: {gap} ahead of {runner_up}, beyond chance."
    rival = next(name for name, lead in leads.items() if not lead.significant)
    lead = leads[rival]
    if lead.detectable < _NEGLIGIBLE:
        return None, f"No clear winner: {leader.model} and {rival} rank the pairs alike."
    return None, (
        f"No clear winner: {leader.model} leads {rival} by {_amount(lead.difference)} on {where}, "
        f"and it takes a difference of about {_amount(lead.detectable)} for these pairs to show it."
    )


def _amount(difference: float) -> str:
    if difference < _NEGLIGIBLE:
        return f"less than {_NEGLIGIBLE}"
    return f"{difference:.2f}" if difference >= 0.01 else f"{difference:.3f}"


def _why_set_apart(standing: Standing) -> str:
    if standing.set_apart is Weakness.LOW_COVERAGE:
        reason = f"it covers only {standing.coverage:.0%} of the pairs"
    else:
        reason = f"it is {standing.set_apart}, and lacks pairs that the others cover"
    return f"{standing.model} is set apart: {reason}. It is scored on its own pairs, and moves no other model's score."


def _why_so_few_pairs(sets: Sequence[SetComparison], ranked: Sequence[str]) -> list[str]:
    """A model that is sound still narrows the shared pairs, and so moves the others' scores."""
    covered = {name: sum(s.scored.own[name].pairs_scored for s in sets) for name in ranked}
    shared = sum(int(s.panel.shared.sum()) for s in sets)
    widest, narrowest = max(ranked, key=covered.__getitem__), min(ranked, key=covered.__getitem__)
    if shared >= (1 - _LOSS_WORTH_TELLING) * covered[widest]:
        return []
    return [
        f"The ranking rests on the {shared:,} pairs that its models share. {widest} covers {covered[widest]:,}, "
        f"and {narrowest} {covered[narrowest]:,}. The coverage table has each model's score on all of its own."
    ]


def _why_left_out(comparison: SetComparison, ranked: Sequence[str]) -> str:
    lacking = [name for name in ranked if name in comparison.set_apart]
    reason = "it has too few shared pairs, or an undefined correlation"
    if lacking:
        reason = f"too little of it is covered by {' and '.join(lacking)}, set apart there"
    return f"{comparison.scored.pairs.label} does not count towards the verdict: {reason}."

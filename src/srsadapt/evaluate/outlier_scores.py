"""How a model does on groups of drugs with one word that does not belong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srsadapt.evaluate.outlier_groups import GROUP_DRUGS, Group
from srsadapt.evaluate.screening import Weakness
from srsadapt.stats.group_means import share_interval
from srsadapt.vectors import unit

FEWEST_DRUGS = 2 * GROUP_DRUGS[-1]  # with fewer, any two of the largest groups would overlap
FEWEST_OUTLIERS = 5
_TIE = 1e-9


@dataclass(frozen=True, kw_only=True)
class OutlierScore:
    model: str
    set: str
    size: int | None  # words in a group, the outlier included; None for all sizes together
    groups: int
    groups_missing: int  # with a word that the model lacks; they count as misses, at the worst position
    drugs: int  # the different ones in these groups
    outliers: int
    accuracy: float  # from 0 to 1
    accuracy_interval: tuple[float, float] | None  # for other drugs and outliers, not only other groups of these
    opp: float  # outlier position percentage, from 0 to 100
    opp_interval: tuple[float, float] | None
    in_group_similarity: float | None  # the outlier's compactness: the mean cosine among the others
    outlier_similarity: float | None
    set_apart: Weakness | None  # if so, the groups are its own, and its figures compare with no other model's


class Outcome(NamedTuple):
    position: float  # the share of members that are less of an outlier than the outlier is
    compactness: float
    outlier_similarity: float


def outcome_of(group: Group, vectors: Mapping[str, np.ndarray]) -> Outcome | None:
    if not all(word in vectors for word in group.words):
        return None
    units = unit(np.array([vectors[word] for word in group.words], float))
    cosines = units @ units.T
    np.fill_diagonal(cosines, 0)
    # The group is most compact without the word whose cosines to the rest sum lowest.
    sums, members = cosines.sum(axis=1), len(group.members)
    return Outcome(
        position=np.count_nonzero(sums[1:] > sums[0] + _TIE) / members,
        compactness=cosines[1:, 1:].sum() / (members * (members - 1)),
        outlier_similarity=sums[0] / members,
    )


def positions_of(outcomes: Sequence[Outcome | None]) -> np.ndarray:
    return np.array([outcome.position if outcome else 0.0 for outcome in outcomes])


def outlier_scores(
    model: str, groups: Sequence[Group], vectors: Mapping[str, np.ndarray], set_apart: Weakness | None = None
) -> list[OutlierScore]:
    """For each set, a score for each size of group and one for all."""
    outcomes = {group: outcome_of(group, vectors) for group in groups}
    scores = []
    for name in dict.fromkeys(group.set for group in groups):
        of_set = [group for group in groups if group.set == name]
        for size in [*sorted({len(group.words) for group in of_set}), None]:
            chosen = [group for group in of_set if size in (None, len(group.words))]
            scores.append(_score(model, size, chosen, [outcomes[group] for group in chosen], set_apart))
    return scores


def _score(
    model: str, size: int | None, groups: list[Group], outcomes: list[Outcome | None], set_apart: Weakness | None
) -> OutlierScore:
    positions = positions_of(outcomes)
    hits = (positions == 1).astype(float)
    scored = [outcome for outcome in outcomes if outcome]
    drugs = len({member for group in groups for member in group.members})
    outliers = len({group.outlier for group in groups})
    accuracy_interval = opp_interval = None
    if drugs >= FEWEST_DRUGS and outliers >= FEWEST_OUTLIERS:
        words = [group.words for group in groups]
        accuracy_interval = share_interval(hits, words, min(drugs, outliers))
        low, high = share_interval(positions, words, min(drugs, outliers))
        opp_interval = 100 * low, 100 * high
    return OutlierScore(
        model=model,
        set=groups[0].set,
        size=size,
        groups=len(groups),
        groups_missing=len(groups) - len(scored),
        drugs=drugs,
        outliers=outliers,
        accuracy=float(hits.mean()),
        accuracy_interval=accuracy_interval,
        opp=float(100 * positions.mean()),
        opp_interval=opp_interval,
        in_group_similarity=float(np.mean([outcome.compactness for outcome in scored])) if scored else None,
        outlier_similarity=float(np.mean([outcome.outlier_similarity for outcome in scored])) if scored else None,
        set_apart=set_apart,
    )

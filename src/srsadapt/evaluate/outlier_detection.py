"""`outliers`: whether the non-drug lies furthest from a group of drugs (Camacho-Collados and Navigli, 2016)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srsadapt import files, outputs
from srsadapt.errors import InputError
from srsadapt.evaluate import outlier_groups
from srsadapt.evaluate.neighbourhoods import drug_list
from srsadapt.evaluate.outlier_groups import GROUP_DRUGS, Group
from srsadapt.evaluate.term_types import Names, names_from
from srsadapt.outputs import Output
from srsadapt.progress import log
from srsadapt.records import NOT_IN_JSON, Record
from srsadapt.text import match_key
from srsadapt.vectors import Embedded, Model, Models, load_models, unit
from srsadapt.version import __version__

MAX_GROUPS = 1_000_000
_TIE = 1e-9


@dataclass(frozen=True)
class OutlierScore:
    model: str
    set: str
    size: int | None  # words in a group, the outlier included; None for all sizes together
    groups: int
    groups_missing: int  # with a word that the model lacks; they count as misses, at the worst position
    accuracy: float  # from 0 to 1
    opp: float  # outlier position percentage, from 0 to 100
    in_group_similarity: float | None  # the outlier's compactness: the mean cosine among the others
    outlier_similarity: float | None


@dataclass(frozen=True)
class Outliers(Record):
    rows_field = "results"
    results: list[OutlierScore]
    signature: str
    groups: list[Group] = field(metadata=NOT_IN_JSON, repr=False)


class _Outcome(NamedTuple):
    position: float  # the share of members that are less of an outlier than the outlier is
    compactness: float
    outlier_similarity: float


def outliers(
    models: Models,
    drugs: Names | None = None,
    *,
    curated: Names | None = None,
    lang: str = "en",
    groups: files.PathLike | None = None,
    save_groups: files.PathLike | None = None,
    count: int = 400,
    seed: int = 0,
    case: str = "fold",
    force: bool = False,
) -> Outliers:
    """Score D-Rand (random outliers) and D-Manu (outliers from `curated`), or the saved `groups`."""
    if not 1 <= count <= MAX_GROUPS:
        raise InputError(f"The number of groups is from 1 to {MAX_GROUPS:,}, not {count}.")
    if save_groups:
        outputs.claim(Path(save_groups), Output.OUTLIER_GROUPS, force=force)
    opened = load_models(models)
    if groups and (drugs is not None or curated is not None):
        raise InputError("Saved groups are scored as they are. Give --groups, or --drugs and --outliers.")
    if groups:
        cases = outlier_groups.read_groups(groups)
        words = [word for group in cases for word in (group.outlier, *group.members)]
        embedded = {model.name: model.look_up(words, case=case) for model in opened}
        for name, found in embedded.items():
            if found.missing:
                log.warning(
                    "%s lacks %d of the words: %s.", name, len(found.missing), ", ".join(list(found.missing)[:20])
                )
    else:
        pools = {
            "D-Rand": outlier_groups.random_words(opened, seed),
            "D-Manu": outlier_groups.curated_outliers(lang) if curated is None else names_from(curated),
        }
        names = drug_list(drugs)
        embedded = {
            model.name: model.look_up([*names, *pools["D-Rand"], *pools["D-Manu"]], case=case) for model in opened
        }
        cases = _new_groups(opened, embedded, names, pools, count, seed)
    if save_groups:
        outlier_groups.write_groups(save_groups, cases)
    scores = [score for name, found in embedded.items() for score in _scores(name, cases, found.known)]
    return Outliers(scores, f"groups:{files.digest(*cases, length=8)}|case:{case}|v:{__version__}", cases)


def _new_groups(
    models: Sequence[Model],
    embedded: Mapping[str, Embedded],
    names: Sequence[str],
    pools: Mapping[str, Sequence[str]],
    count: int,
    seed: int,
) -> list[Group]:
    """Only words that every model has are drawn, and a drug only if it is one key."""
    whole = [embedded[m.name].whole for m in models]
    drugs = sorted(
        {match_key(name): name for name in names if "|" not in name and all(name in keys for keys in whole)}.values()
    )
    if len(drugs) < GROUP_DRUGS[0]:
        raise InputError(
            f"Only {len(drugs)} of the {len(names):,} drugs are in every model, and a group needs {GROUP_DRUGS[0]}. "
            "Give a list in the models' language with --drugs FILE."
        )
    listed = set(map(match_key, names))
    groups = []
    for name, pool in pools.items():
        others = [
            w for w in pool if match_key(w) not in listed and all(w in found.known for found in embedded.values())
        ]
        if others:
            groups += outlier_groups.make_groups(name, drugs, others, count, seed)
        else:
            log.warning("%s is left out: no outlier is listed that every model knows. See --outliers.", name)
    if not groups:
        raise InputError("No outlier is in every model. Give a list in the models' language with --outliers FILE.")
    return groups


def _outcome(group: Group, vectors: Mapping[str, np.ndarray]) -> _Outcome | None:
    words = (group.outlier, *group.members)
    if not all(word in vectors for word in words):
        return None
    units = unit(np.array([vectors[word] for word in words], float))
    cosines = units @ units.T
    np.fill_diagonal(cosines, 0)
    # The group is most compact without the word whose cosines to the rest sum lowest.
    sums, members = cosines.sum(axis=1), len(group.members)
    position = np.mean(sums[1:] > sums[0] + _TIE)
    return _Outcome(position, cosines[1:, 1:].sum() / (members * (members - 1)), sums[0] / members)


def _scores(model: str, groups: Sequence[Group], vectors: Mapping[str, np.ndarray]) -> list[OutlierScore]:
    outcomes: dict[str, dict[int | None, list[_Outcome | None]]] = defaultdict(lambda: defaultdict(list))
    for group in groups:
        outcome = _outcome(group, vectors)
        for size in (len(group.members) + 1, None):
            outcomes[group.set][size].append(outcome)
    scores = []
    for name, by_size in outcomes.items():
        for size in sorted(by_size, key=lambda size: size or np.inf):
            total, scored = len(by_size[size]), np.array([o for o in by_size[size] if o]).reshape(-1, 3)
            accuracy, opp = float((scored[:, 0] == 1).sum() / total), float(100 * scored[:, 0].sum() / total)
            similarities = scored[:, 1:].mean(axis=0).tolist() if len(scored) else [None, None]
            scores.append(OutlierScore(model, name, size, total, total - len(scored), accuracy, opp, *similarities))
    return scores

"""`rate agreement`"""

import statistics
from dataclasses import dataclass

from srsadapt import files
from srsadapt.adapt.rating import rated_pair_id
from srsadapt.adapt.release.selection import select
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.journal import Journal
from srsadapt.errors import InputError
from srsadapt.records import Record
from srsadapt.stats.agreement import interval_alpha


@dataclass(frozen=True)
class SetAgreement:
    dataset: str
    pairs: int
    pairs_rated: int
    raters: int
    alpha: float | None  # Krippendorff's, interval, between the raters
    pearson: float | None  # of the raters' mean with the English scores
    spearman: float | None


@dataclass(frozen=True)
class RatingAgreement(Record):
    rows_field = "results"
    results: list[SetAgreement]


def rating_agreement(lang: str, *, brands: str | None = None, workspace: files.PathLike = ".") -> RatingAgreement:
    """For each set: how far the raters agree with each other, and their mean with the English scores."""
    from srsadapt.stats.correlation import correlations

    state = State(Curation(workspace, lang), brands=brands)
    journal = Journal(state.curation.folder / "ratings")
    opinions, kept = journal.opinions(), select(state)[0]
    if not opinions:
        raise InputError(f"There are no ratings yet. Start with `srsadapt rate export --lang {lang} --rater NAME`.")
    results = []
    for name in state.sources.sets:
        pairs = [(rated_pair_id(state, k), k.pair.score) for k in kept if k.source.dataset == name]
        rated = [(key, score) for key, score in pairs if key in opinions]
        values = {key: [float(rating.value) for rating in opinions[key]] for key, _ in rated}
        raters = {journal.key(rating) for key in values for rating in opinions[key]}
        native, english = [statistics.fmean(values[key]) for key, _ in rated], [score for _, score in rated]
        alpha = interval_alpha(list(values.values()))
        results.append(SetAgreement(name, len(pairs), len(rated), len(raters), alpha, *correlations(native, english)))
    return RatingAgreement(results)

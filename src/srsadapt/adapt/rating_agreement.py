"""`rate agreement`: how far the raters agree."""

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
    """`to_frame()` has a row a set."""

    rows_field = "results"
    results: list[SetAgreement]


def rating_agreement(lang: str, *, brands: str | None = None, workspace: files.PathLike = ".") -> RatingAgreement:
    """Measure how far the raters agree with each other, and their mean with the English scores.

    Args:
        lang: The target language.
        brands: "drop" or "generic": which pairs count.
        workspace: The folder that holds `curation/`.

    Returns:
        For each set, Krippendorff's alpha and the two correlations.

    Example:
        >>> srsadapt.rating_agreement("es").to_frame()
    """
    from srsadapt.stats.correlation import correlations

    state = State(Curation(workspace, lang), brands=brands)
    journal = Journal(state.curation.folder / "ratings")
    ratings = journal.opinions()
    if not ratings:
        raise InputError(f"There are no ratings yet. Start with `srsadapt rate export --lang {lang} --rater NAME`.")
    kept, _ = select(state)
    results = []
    for name in state.sources.sets:
        pairs = [one for one in kept if one.source.dataset == name]
        scores_by_pair, raters, native, english = {}, set(), [], []
        for one in pairs:
            pair_id = rated_pair_id(state, one)
            if pair_id in ratings:
                scores_by_pair[pair_id] = [float(rating.value) for rating in ratings[pair_id]]
                raters |= {journal.author(rating) for rating in ratings[pair_id]}
                native.append(statistics.fmean(scores_by_pair[pair_id]))
                english.append(one.pair.score)
        alpha = interval_alpha(list(scores_by_pair.values()))
        pearson, spearman = correlations(native, english)
        results.append(SetAgreement(name, len(pairs), len(native), len(raters), alpha, pearson, spearman))
    return RatingAgreement(results)

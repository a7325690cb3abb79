"""What `benchmark` returns."""

import html
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from srsadapt.evaluate.measurements import Measurements
from srsadapt.evaluate.pair_details import Details, pair_details
from srsadapt.evaluate.screening import Weakness
from srsadapt.pairs import Edition, PairSet
from srsadapt.pairs.model import labelled
from srsadapt.records import Record
from srsadapt.stats.correlation import Measure

if TYPE_CHECKING:
    import pandas

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Score:
    """Correlations over some pairs. Where they are undefined they are None, and `note` says why."""

    pairs_scored: int
    pearson: float | None = None
    spearman: float | None = None
    pearson_p: float | None = None
    spearman_p: float | None = None
    pearson_interval: Interval | None = None
    spearman_interval: Interval | None = None
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Result(Score):
    """One model on one set. Its figures are over the pairs that all compared models cover, unless it is set apart."""

    model: str
    dataset: str
    lang: str
    edition: Edition
    pairs_total: int
    pairs_covered: int  # by this model
    coverage: float
    taught: float | None  # the share of the set's terms that the model was taught from terminologies, if that is known
    set_apart: Weakness | None  # if so, its figures are over its own pairs, and compare with no other model's
    own: Score  # over all the pairs that this model covers
    single_words: Score
    subword: Score | None  # with unseen words built from n-grams, if the model has them
    by_type: dict[str, Score]
    model_digest: str
    model_settings: dict[str, str]  # pooling, prefix and revision, for a model that has them
    signature: str
    details: Details | None

    @property
    def label(self) -> str:
        return labelled(self.dataset, self.edition)


@dataclass(frozen=True)
class Comparison:
    """Two models on one set."""

    dataset: str
    measure: Measure
    model: str  # the one that scores higher
    other: str
    difference: float
    interval: Interval
    p: float
    p_adjusted: float  # Holm's, over the run's comparisons by this measure
    significant: bool
    detectable: float  # the difference that these pairs would show four times in five, before that correction


@dataclass(frozen=True)
class Lead:
    """How far the leader is ahead of another model, over all the sets."""

    difference: float
    interval: Interval
    p: float
    significant: bool
    detectable: float  # the difference that these pairs would show four times in five


@dataclass(frozen=True)
class Standing:
    """One model over all the sets."""

    model: str
    coverage: float
    spearman: float | None = None  # the mean over the sets, each weighing as many pairs as it has
    interval: Interval | None = None
    behind: Lead | None = None
    set_apart: Weakness | None = None


@dataclass(frozen=True)
class Overall:
    """The one answer of a run."""

    best: str | None  # the model that is clearly ahead of every other, if there is one
    verdict: str  # in a sentence
    notes: list[str]  # which models and sets it leaves out, and why
    standings: list[Standing]  # the highest first
    signature: str


@dataclass(frozen=True)
class Benchmark(Record):
    """The result of `benchmark` and of `rank`."""

    rows_field = "results"
    overall: Overall
    results: list[Result]
    comparisons: list[Comparison]
    verdicts: dict[str, str]  # by set, when there are several models
    measurements: Measurements = field(repr=False)

    @property
    def sets(self) -> list[PairSet]:
        return [columns.to_pair_set() for columns in self.measurements.sets]

    @property
    def models(self) -> list[str]:
        return [model.name for model in self.measurements.models]

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each model and set. A nested score gives a column for each part, such as `own_spearman`."""
        frame = super().to_frame()
        first = ["dataset", "model"]
        return frame[first + [column for column in frame.columns if column not in first]]

    def pairs_frame(self) -> "pandas.DataFrame":
        """A row for each pair and model: `dataset`, `model`, the terms, `score`, `cosine`, `rank_gap` and `missing`."""
        import pandas

        rows = []
        for place, pairs in enumerate(self.sets):
            for model in self.measurements.models:
                for pair in pair_details(pairs, model.sets[place], self.measurements.oov).pairs:
                    rows.append({"dataset": pairs.label, "model": model.name, **vars(pair)})
        return pandas.DataFrame(rows)

    def _repr_html_(self) -> str:
        columns = ["dataset", "model", "pairs_scored", "pairs_total", "spearman", "spearman_interval", "pearson"]
        frame = self.to_frame()[columns]
        frame = frame.assign(spearman_interval=[_in_brackets(result.spearman_interval) for result in self.results])
        sentences = "".join(f"<p>{html.escape(text)}</p>" for text in (self.overall.verdict, *self.overall.notes))
        return sentences + str(frame.to_html(index=False, na_rep="", float_format="{:.3f}".format))


def _in_brackets(interval: Interval | None) -> str:
    return f"[{interval[0]:.2f}, {interval[1]:.2f}]" if interval else ""

"""What `benchmark` returns."""

from dataclasses import dataclass, field

from srsadapt.pairs import PairSet
from srsadapt.records import NOT_IN_JSON, Record
from srsadapt.vectors import Embedded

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


@dataclass(frozen=True)
class PairDetail:
    row: int
    term1: str
    term2: str
    score: float
    cosine: float | None
    rank_gap: float | None  # the model's percentile for the pair less the people's, from -100 to 100
    missing: list[str]


@dataclass(frozen=True)
class Details:
    pairs: list[PairDetail]
    missing_words: dict[str, int]  # with the number of pairs that each is in
    worst: list[PairDetail]


@dataclass(frozen=True, kw_only=True)
class Result(Score):
    """One model on one set. Its own figures are over the pairs that every model of the run covers."""

    model: str
    dataset: str
    lang: str
    edition: str  # original, published, release, draft or file
    pairs_total: int
    pairs_covered: int  # by this model
    coverage: float
    own: Score  # over all the pairs that this model covers
    single_words: Score
    subword: Score | None  # with unseen words built from n-grams, if the model has them
    by_type: dict[str, Score]
    signature: str
    details: Details | None

    @property
    def label(self) -> str:
        return f"{self.dataset} (draft)" if self.edition == "draft" else self.dataset


@dataclass(frozen=True)
class Comparison:
    dataset: str
    measure: str
    model: str  # the one that scores higher
    other: str
    difference: float
    interval: Interval
    p: float
    p_adjusted: float  # Holm's, over all the run's comparisons by this measure
    significant: bool


@dataclass(frozen=True)
class Benchmark(Record):
    rows_field = "results"
    results: list[Result]
    comparisons: list[Comparison]
    verdicts: dict[str, str]  # by set, when there are several models
    sets: list[PairSet] = field(metadata=NOT_IN_JSON, repr=False)
    embedded: dict[str, Embedded] = field(metadata=NOT_IN_JSON, repr=False)

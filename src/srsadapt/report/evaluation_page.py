"""The sections of the report on word vectors: the answer first, and then the evidence."""

from dataclasses import replace

from srsadapt.evaluate.neighbourhoods import Coherence
from srsadapt.evaluate.outlier_detection import Outliers
from srsadapt.evaluate.projection import Projection
from srsadapt.evaluate.results import Benchmark, Result
from srsadapt.evaluate.suite import Evaluation, Evaluations
from srsadapt.report import benchmark_tables as tables
from srsadapt.report.charts import MAP_LABELS, Axis, Dot, Estimate, IntervalChart, ScatterChart, ScatterPanel
from srsadapt.report.neighbour_tables import coherence_table, outliers_summary
from srsadapt.report.page import Definitions, Headline, Part, Section
from srsadapt.report.table import Table
from srsadapt.term_types import TermType
from srsadapt.text import counted

_TYPE_STYLES = {TermType.DRUG: "drug", TermType.DISEASE: "disease", TermType.SYMPTOM: "symptom"}

_SUMMARY = {
    "Spearman": "is how closely a model ranks pairs of terms as people did: 1 is the same order, and 0 is chance.",
    "All sets": "is the mean over the sets, weighted by their pairs, with its 95% interval.",
    "Coverage": "is the share of the pairs for which the model has every word.",
}
_LEAD = {"Clear": "means that the gap is larger than another choice of pairs and terms would explain (p < 0.05)."}
_APART = {"A score in round brackets": "is on the model's own pairs, and compares with no other."}
_PAIRS = {
    "Cosine": "is how alike two terms' vectors are, from -1 to 1. For word vectors, a phrase is its words' mean.",
    "Pearson": "is how well a straight line leads from the cosines to people's scores.",
    "A 95% interval": "in square brackets is how far a figure could move with other pairs and terms.",
}
_HOLM = {"p (Holm)": "is the chance of so large a difference between equal models, corrected for the number of tests."}
_COHERENCE = {
    "Coherence": "is the percentage of listed drugs among each drug's k nearest words. Higher is better.",
    "Drugs found": "is how many of the listed names the model has. Each model is measured on its own.",
}
_OUTLIERS = {
    "A group": "is 4 to 8 drugs and one other word. The model should find that this word fits least.",
    "D-Rand": "takes that word at random from the vocabulary.",
    "D-Manu": "takes it from a model-labelled list of non-drugs, such as organs, symptoms and everyday things.",
    "Accuracy": "is the share of groups in which the model finds it.",
    "OPP": "is the percentage of the drugs that fit the group better than it does: 100 is perfect, and 50 is chance.",
    "Drugs, Outliers": "count the different words in the groups. The fewer they are, the wider the intervals.",
}


def report_sections(evaluations: Evaluations) -> list[Section]:
    """The first is the verdict, and the last two are the details and the sources."""
    benchmark = evaluations.benchmark
    parts: dict[Evaluation, list[Part]] = {name: [f"Left out: {why}"] for name, why in evaluations.left_out.items()}
    if evaluations.projection:
        parts[Evaluation.MAP] = [_map(evaluations.projection)]
    if evaluations.coherence:
        parts[Evaluation.COHERENCE] = _coherence(evaluations.coherence)
    if evaluations.outliers:
        parts[Evaluation.OUTLIERS] = _outliers(evaluations.outliers)
    optional = (Evaluation.COHERENCE, Evaluation.OUTLIERS, Evaluation.MAP)
    return [
        Section("Verdict", _verdict(benchmark)),
        Section("Word pairs", _word_pairs(benchmark)),
        *(Section(evaluation.value, parts[evaluation]) for evaluation in optional),
        Section("Word pairs in detail", _breakdowns(benchmark)),
        Section("Every pair and every missing word", [*tables.detail_tables(benchmark)], folded=True),
        Section("Sources and settings", _sources(benchmark)),
    ]


def _verdict(benchmark: Benchmark) -> list[Part]:
    meanings = dict(_SUMMARY)
    if benchmark.comparisons:
        meanings |= _LEAD
    if any(result.set_apart and result.spearman_interval for result in benchmark.results):
        meanings |= _APART
    overall = benchmark.overall
    return [Headline(overall.verdict), tables.summary_table(benchmark), *overall.notes, Definitions(meanings)]


def _word_pairs(benchmark: Benchmark) -> list[Part]:
    estimates = [_estimate(result, benchmark.models) for result in benchmark.results]
    parts: list[Part] = [
        IntervalChart("Spearman, with its 95% interval", estimates, from_zero=True),
        tables.narrow_scores_table(benchmark),
        Definitions(_PAIRS),
    ]
    for pairs in benchmark.sets:
        panels = [_scatter(result, benchmark.models) for result in benchmark.results if result.label == pairs.label]
        parts.append(ScatterChart(f"{pairs.label}: each pair's cosine (up) against people's score (across)", panels))
    return parts


def _breakdowns(benchmark: Benchmark) -> list[Part]:
    parts: list[Part] = []
    if len(benchmark.models) > 1:
        parts += tables.difference_tables(benchmark)
    if benchmark.comparisons:
        parts.append(Definitions(_HOLM))
    return [*parts, tables.coverage_table(benchmark), *tables.taught_tables(benchmark), *tables.type_tables(benchmark)]


def _estimate(result: Result, models: list[str]) -> Estimate:
    pairs = counted(result.pairs_scored, "pair")
    if result.spearman_interval is None:  # a dot with no interval would look like the surest of all
        return Estimate(result.model, None, group=result.label, remark=f"{pairs}: {result.note or 'too few to plot'}")
    estimate = Estimate(result.model, result.spearman, result.spearman_interval, group=result.label)
    if result.set_apart:
        return replace(estimate, remark=f"set apart, {pairs}")
    return replace(estimate, colour=models.index(result.model))


def _scatter(result: Result, models: list[str]) -> ScatterPanel:
    pairs = result.details.pairs if result.details else []
    style = "grey" if result.set_apart else f"colour-{models.index(result.model) % 6}"
    dots = [
        Dot(pair.score, pair.cosine, style, f"{pair.term1} – {pair.term2}") for pair in pairs if pair.cosine is not None
    ]
    scores = Axis.around(pair.score for pair in pairs)
    return ScatterPanel(result.model, counted(len(dots), "pair"), dots, scores, Axis.around(dot.y for dot in dots))


def _map(projection: Projection) -> ScatterChart:
    panels = []
    for model, (first, second) in projection.explained.items():
        dots = [Dot(p.x, p.y, _TYPE_STYLES.get(p.type, "grey"), p.term) for p in projection.points_of(model)]
        subtitle = f"{counted(len(dots), 'term')}; the axes hold {first:.0%} and {second:.0%} of the variance"
        across, up = Axis.around(dot.x for dot in dots), Axis.around(dot.y for dot in dots)
        panels.append(ScatterPanel(model, subtitle, dots, across, up))
    legend = {style: style for style in _TYPE_STYLES.values()} | {"grey": "other or unknown"}
    drawn = {dot.style for panel in panels for dot in panel.dots}
    legend = {style: meaning for style, meaning in legend.items() if style in drawn}
    title = "The terms on their first two principal components: those that a model finds alike lie close"
    return ScatterChart(title, panels, MAP_LABELS, legend)


def _coherence(coherence: Coherence) -> list[Part]:
    return [coherence_table(coherence), *coherence.left_out.values(), Definitions(_COHERENCE)]


def _outliers(outliers: Outliers) -> list[Part]:
    return [outliers_summary(outliers), *outliers.notes, Definitions(_OUTLIERS)]


def _sources(benchmark: Benchmark) -> list[Part]:
    sets = [(pairs.label, pairs.scores or "not stated", pairs.licence, pairs.citation) for pairs in benchmark.sets]
    models = [
        (model.name, model.digest, ", ".join(f'{name} "{value}"' for name, value in model.settings.items() if value))
        for model in benchmark.measurements.models
    ]
    signatures = {benchmark.overall.signature: "The verdict"}
    for result in benchmark.results:
        signatures.setdefault(result.signature, tables.model_label(result) if result.set_apart else result.label)
    return [
        Table("Sets", ("Set", "Scores", "Licence", "Credit"), sets),
        Table("Models", ("Model", "Digest", "Settings"), models),
        Table(
            "Signatures",
            ("Of", "Signature"),
            [(subject, signature) for signature, subject in signatures.items()],
            "A signature lists all that can move a figure. Compare two scores only if their signatures are equal.",
        ),
    ]

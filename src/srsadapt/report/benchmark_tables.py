"""The tables of `benchmark`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from srsadapt.evaluate.pair_details import Details, PairDetail
from srsadapt.evaluate.results import Benchmark, Result, Score, Standing
from srsadapt.report.table import NO_FIGURE, Figure, Prose, Table, count, figure, p_figure, span, with_span
from srsadapt.stats.bootstrap import FEWEST_PAIRS
from srsadapt.stats.correlation import Measure

if TYPE_CHECKING:
    from srsadapt.evaluate.outlier_scores import OutlierScore

_TOO_FEW = f"No figure is shown for fewer than {FEWEST_PAIRS} pairs."


def benchmark_tables(benchmark: Benchmark) -> list[Table]:
    """For a terminal, where the last lines are the ones in view: the evidence, and then the answer."""
    tables = [scores_table(benchmark), coverage_table(benchmark), *taught_tables(benchmark), *type_tables(benchmark)]
    if len(benchmark.models) > 1:
        tables += difference_tables(benchmark)
        tables.append(replace(summary_table(benchmark), note=benchmark.overall.verdict))
    return tables


def summary_table(benchmark: Benchmark) -> Table:
    """Each model on each set, the highest first."""
    labels = [pairs.label for pairs in benchmark.sets]
    results = {(result.model, result.label): result for result in benchmark.results}
    rows = []
    for standing in benchmark.overall.standings:
        row = [standing.model, *(_summary_cell(results[standing.model, label]) for label in labels)]
        row += [with_span(standing.spearman, standing.interval), figure(standing.coverage, ".0%")]
        if len(benchmark.models) > 1:
            row.append(_against_the_leader(standing))
        rows.append(row)
    header = ["Model", *labels, "All sets", "Coverage"]
    if len(benchmark.models) > 1:
        header.append("Against the leader")
    return Table("Spearman by model and set", header, rows)


def _summary_cell(result: Result) -> Figure:
    if result.set_apart is None:
        return figure(result.spearman, ".2f")
    # In brackets, as it compares with nothing. Too few pairs for an interval are too few to show here.
    return Figure(f"({result.spearman:.2f})" if result.spearman_interval else NO_FIGURE)


def _against_the_leader(standing: Standing) -> str:
    if standing.set_apart:
        return f"set apart: {standing.set_apart}"
    if standing.spearman is None:
        return "not ranked"
    if standing.behind is None:
        return "leads"
    clarity = "clear" if standing.behind.significant else "not clear"
    return f"{with_span(standing.behind.difference, standing.behind.interval)} behind: {clarity}"


def scores_table(benchmark: Benchmark) -> Table:
    rows = [
        (
            result.label,
            model_label(result),
            Figure(f"{result.pairs_scored}/{result.pairs_total}"),
            figure(result.pearson),
            span(result.pearson_interval),
            p_figure(result.pearson_p),
            figure(result.spearman),
            span(result.spearman_interval),
            p_figure(result.spearman_p),
        )
        for result in benchmark.results
    ]
    header = ("Set", "Model", "Pairs", "Pearson", "95% interval", "p", "Spearman", "95% interval", "p")
    return _scores_table(benchmark, header, rows)


def narrow_scores_table(benchmark: Benchmark) -> Table:
    """For a page: each interval beside its figure, and no p-values."""
    rows = []
    for result in benchmark.results:
        spearman = with_span(result.spearman, result.spearman_interval, ".3f")
        pearson = with_span(result.pearson, result.pearson_interval, ".3f")
        if result.set_apart and result.spearman_interval is None:  # as in the summary
            spearman = pearson = Figure(NO_FIGURE)
        pairs = Figure(f"{result.pairs_scored}/{result.pairs_total}")
        rows.append((result.label, model_label(result), pairs, spearman, pearson))
    return _scores_table(benchmark, ("Set", "Model", "Pairs", "Spearman", "Pearson"), rows)


def _scores_table(benchmark: Benchmark, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    title = "Word pairs, on the pairs that the compared models share" if len(benchmark.models) > 1 else "Word pairs"
    note = " ".join(f"{result.label}, {result.model}: {result.note}." for result in benchmark.results if result.note)
    return Table(title, header, rows, note)


def model_label(result: "Result | OutlierScore") -> str:
    return Prose(f"{result.model} (set apart)") if result.set_apart else result.model


def coverage_table(benchmark: Benchmark) -> Table:
    results = benchmark.results
    columns: dict[str, Sequence[Score | None]] = {}
    if len(benchmark.models) > 1:
        columns["All that it covers"] = [result.own for result in results]
    columns["Single words"] = [result.single_words for result in results]
    if any(result.subword for result in results):
        columns["With n-grams"] = [result.subword for result in results]
    rows = []
    for place, result in enumerate(results):
        scores = [_both_measures(column[place]) for column in columns.values()]
        rows.append((result.label, result.model, figure(result.coverage, ".0%"), *scores))
    title = "Coverage, and Pearson / Spearman (pairs) on other choices of pairs"
    return Table(title, ("Set", "Model", "Coverage", *columns), rows, _TOO_FEW)


def taught_tables(benchmark: Benchmark) -> list[Table]:
    """None if no model is known to have been taught a terminology."""
    taught = [result for result in benchmark.results if result.taught is not None]
    if not taught:
        return []
    rows = [(result.label, result.model, figure(result.taught, ".0%")) for result in taught]
    note = "No score was taught. To see what the model does without those concepts, use `retrofit --leave-out SET`."
    return [Table("Terms that the model was taught from terminologies", ("Set", "Model", "Taught"), rows, note)]


def _both_measures(score: Score | None) -> Figure:
    if score is None:
        return Figure(NO_FIGURE)
    if score.pairs_scored < FEWEST_PAIRS:
        return _spearman(score)
    return Figure(f"{figure(score.pearson)} / {_spearman(score)}")


def _spearman(score: Score) -> Figure:
    """With no interval beside it, the 1.000 of three pairs would look like the best score of all."""
    shown = score.spearman if score.pairs_scored >= FEWEST_PAIRS else None
    return Figure(f"{figure(shown)} ({score.pairs_scored})")


def type_tables(benchmark: Benchmark) -> list[Table]:
    """No table if no set has types."""
    typed = [result for result in benchmark.results if result.by_type]
    if not typed:
        return []
    rows = []
    for result in typed:
        by_type = [_spearman(score) for score in result.by_type.values()]
        rows.append((result.label, model_label(result), *by_type, _spearman(result)))
    header = ("Set", "Model", *typed[0].by_type, "whole set")
    note = f"drug-X is every pair with a drug in it. With --drugs FILE, no type is unknown. {_TOO_FEW}"
    return [Table("Spearman by type of pair (pairs)", header, rows, note)]


def difference_tables(benchmark: Benchmark) -> list[Table]:
    rows = [
        (
            test.dataset,
            test.model,
            test.other,
            figure(test.difference, "+.3f"),
            span(test.interval),
            p_figure(test.p_adjusted),
            "yes" if test.significant else "no",
            figure(test.detectable, ".2f"),
        )
        for test in benchmark.comparisons
        if test.measure is Measure.SPEARMAN
    ]
    tables = []
    if rows:
        header = ("Set", "Higher", "Lower", "Difference", "95% interval", "p (Holm)", "Clear", "Detectable")
        note = "Detectable is the true difference that the set's pairs would show four times in five, in one test."
        tables.append(Table("Differences in Spearman, a set at a time", header, rows, note))
    verdicts = [(label, Prose(verdict)) for label, verdict in benchmark.verdicts.items()]
    tables.append(Table("Verdict of each set alone", ("Set", "Verdict"), verdicts))
    return tables


def _with_details(benchmark: Benchmark) -> list[tuple[Result, Details]]:
    return [(result, result.details) for result in benchmark.results if result.details]


def detail_tables(benchmark: Benchmark) -> list[Table]:
    """Every pair with each model's cosine, the worst disagreements, and every missing word."""
    detailed = _with_details(benchmark)
    if not detailed:
        return []
    tables = []
    for pairs in benchmark.sets:
        of_set = [(result.model, details) for result, details in detailed if result.label == pairs.label]
        tables.append(_every_pair(pairs.label, of_set))
    worst = [
        (result.label, result.model, *_pair_cells(pair), figure(pair.cosine), figure(pair.rank_gap, "+.0f"))
        for result, details in detailed
        for pair in details.worst
    ]
    header = ("Set", "Model", "Term 1", "Term 2", "Score", "Cosine", "Rank gap")
    note = "The rank gap is the model's percentile for the pair less the people's."
    tables.append(Table("Worst disagreements", header, worst, note, searchable=True))
    missing: Counter[tuple[str, str]] = Counter()
    for result, details in detailed:
        missing.update({(word, result.model): uses for word, uses in details.missing_words.items()})
    if missing:
        rows = [(word, model, count(uses)) for (word, model), uses in missing.most_common()]
        tables.append(Table("Missing words", ("Word", "Model", "Pairs"), rows, searchable=True))
    return tables


def _every_pair(label: str, models: Sequence[tuple[str, Details]]) -> Table:
    rows = []
    for same_pair in zip(*(details.pairs for _, details in models), strict=True):
        cosines = [figure(pair.cosine) for pair in same_pair]
        rows.append((count(same_pair[0].row), *_pair_cells(same_pair[0]), *cosines))
    header = ("Row", "Term 1", "Term 2", "Score", *(name for name, _ in models))
    note = f"Under each model stands its cosine, or {NO_FIGURE} if it lacks a word."
    return Table(f"Every pair of {label}", header, rows, note, searchable=True)


def _pair_cells(pair: PairDetail) -> tuple[str, ...]:
    return pair.term1, pair.term2, figure(pair.score, "g")


def csv_table(benchmark: Benchmark) -> Table:
    """For programs: a row for each model and set, or with details for each pair too. Every figure is a bare number."""
    records = []
    for result in benchmark.results:
        fields = _result_fields(result, benchmark)
        if result.details is None:
            records.append(fields)
            continue
        # The signatures and the lesser scores would make up most of every row.
        brief = {
            name: fields[name] for name in ("dataset", "model", "set_apart", "pairs_scored", "pearson", "spearman")
        }
        records += [brief | vars(pair) | {"missing": " ".join(pair.missing)} for pair in result.details.pairs]
    columns = list(dict.fromkeys(column for record in records for column in record))
    rows = [[_csv_cell(record.get(column)) for column in columns] for record in records]
    return Table("Word pairs", columns, rows, benchmark.overall.verdict)


def _result_fields(result: Result, benchmark: Benchmark) -> dict[str, object]:
    fields: dict[str, object] = {
        "dataset": result.label,
        "model": result.model,
        "set_apart": result.set_apart,
        "pairs_scored": result.pairs_scored,
        "pairs_total": result.pairs_total,
        "coverage": result.coverage,
    }
    measures = {
        "pearson": (result.pearson, result.pearson_interval, result.pearson_p),
        "spearman": (result.spearman, result.spearman_interval, result.spearman_p),
    }
    for name, (value, interval, p) in measures.items():
        low, high = interval or (None, None)
        fields |= {name: value, f"{name}_low": low, f"{name}_high": high, f"{name}_p": p}
    others = {"own": result.own, "single_words": result.single_words, "subword": result.subword, **result.by_type}
    for name, score in others.items():
        if score:
            fields[f"{name}_pairs"] = score.pairs_scored
            fields[f"{name}_pearson"] = score.pearson
            fields[f"{name}_spearman"] = score.spearman
    standing = next(standing for standing in benchmark.overall.standings if standing.model == result.model)
    return fields | {
        "set_verdict": benchmark.verdicts.get(result.label),
        "all_sets_spearman": standing.spearman,
        "best": benchmark.overall.best,
        "model_digest": result.model_digest,
        "signature": result.signature,
    }


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    return Figure("" if value is None else value)

"""The tables of `benchmark` as a paper prints them."""

from collections.abc import Sequence

from srsadapt.evaluate.results import Benchmark, Result
from srsadapt.report.benchmark_tables import model_label
from srsadapt.report.table import NO_FIGURE, Best, Figure, Table, count, figure, p_figure, span
from srsadapt.stats.correlation import Measure


def paper_tables(benchmark: Benchmark) -> list[Table]:
    tables = [_headline_table(benchmark), _intervals_table(benchmark)]
    if benchmark.comparisons:
        tables.append(_differences_table(benchmark))
    return tables


def _headline_table(benchmark: Benchmark) -> Table:
    """A row for each model, in the order given, and a column for each set."""
    standings = {standing.model: standing for standing in benchmark.overall.standings}
    columns: list[tuple[str, Sequence[str]]] = []
    for pairs in benchmark.sets:
        results = _results_on(pairs.label, benchmark)
        compared = [result for result in results if not result.set_apart]
        size = count(compared[0].pairs_scored) if compared else Figure(NO_FIGURE)
        spearmans = [None if result.set_apart else result.spearman for result in results]
        columns.append((pairs.label, [*_with_best(spearmans), size]))
    if len(columns) > 1:
        columns.append(("All sets", [*_with_best([standings[model].spearman for model in benchmark.models]), ""]))
    columns.append(("Coverage", [*(figure(standings[model].coverage, ".0%") for model in benchmark.models), ""]))
    names = [*benchmark.models, "Pairs scored"]
    rows = [[name, *(cells[place] for _, cells in columns)] for place, name in enumerate(names)]
    notes = []
    if len(benchmark.models) > 1:
        notes.append("Models are compared on the pairs that all of them cover. The highest figure is in bold.")
        notes += [benchmark.overall.verdict, *benchmark.overall.notes]
    header = ["Model", *(heading for heading, _ in columns)]
    return Table("Spearman's correlation between cosines and scores", header, rows, " ".join(notes))


def _intervals_table(benchmark: Benchmark) -> Table:
    rows = []
    for pairs in benchmark.sets:
        results = _results_on(pairs.label, benchmark)
        spearmans = _with_best([None if result.set_apart else result.spearman for result in results])
        for result, spearman in zip(results, spearmans, strict=True):
            rows.append(
                (
                    pairs.label if result is results[0] else "",
                    model_label(result),
                    Figure(f"{result.pairs_scored}/{result.pairs_total}"),
                    figure(result.spearman) if result.set_apart else spearman,
                    span(result.spearman_interval),
                    figure(result.pearson),
                )
            )
    header = ("Set", "Model", "Pairs", "Spearman", "95% interval", "Pearson")
    is_any_apart = any(result.set_apart for result in benchmark.results)
    note = "A model that is set apart is scored on its own pairs, and compares with no other." if is_any_apart else ""
    return Table("Correlations on each set", header, rows, note)


def _differences_table(benchmark: Benchmark) -> Table:
    """Each model against the highest on the set. Every two of ten models would not fit on a page."""
    tests = [test for test in benchmark.comparisons if test.measure is Measure.SPEARMAN]
    labels = [pairs.label for pairs in benchmark.sets]
    tests.sort(key=lambda test: labels.index(test.dataset))
    lower = {(test.dataset, test.other) for test in tests}
    rows = [
        (test.dataset, test.other, figure(test.difference), span(test.interval), p_figure(test.p_adjusted))
        for test in tests
        if (test.dataset, test.model) not in lower
    ]
    header = ("Set", "Model", "Difference", "95% interval", "p (Holm)")
    note = "The correction counts the tests between all models, those that are not shown too."
    return Table("Distance from the highest Spearman on each set", header, rows, note)


def _results_on(label: str, benchmark: Benchmark) -> list[Result]:
    by_model = {result.model: result for result in benchmark.results if result.label == label}
    return [by_model[model] for model in benchmark.models]


def _with_best(values: Sequence[float | None]) -> list[Figure]:
    """Figures that print alike are alike, so a tie has two in bold. A figure with no rival has none."""
    figures = [figure(value) for value in values]
    rivals = [value for value in values if value is not None]
    if len(rivals) < 2:
        return figures
    return [Best(shown) if shown == figure(max(rivals)) else shown for shown in figures]

"""`benchmark --report`: every intrinsic evaluation of some models, on one page."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from srsadapt import files, outputs
from srsadapt.errors import SrsadaptError
from srsadapt.evaluate.neighbourhoods import coherence, drug_list
from srsadapt.evaluate.outlier_detection import outliers
from srsadapt.evaluate.projection import project
from srsadapt.evaluate.results import Benchmark
from srsadapt.evaluate.term_types import Names
from srsadapt.evaluate.word_pairs import benchmark
from srsadapt.outputs import Output
from srsadapt.progress import log
from srsadapt.report import evaluation_tables, plots
from srsadapt.report.older_pages import adopt_older_page
from srsadapt.report.page import Picture, Section, html_path, render_page
from srsadapt.report.table import Table
from srsadapt.studies.plotting import LABELS
from srsadapt.vectors import Model, Models, load_models


def write_report(
    models: Models, output: files.PathLike, datasets: files.Paths = (), *, force: bool = False, **options: Any
) -> Benchmark:
    """Run `benchmark` with these options, then coherence, outliers and the map, and write them as one HTML file."""
    path, opened = html_path(output), load_models(models)
    adopt_older_page(path, "Word pairs", Output.REPORT)
    outputs.claim(path, Output.REPORT, force=force)
    result, sections = evaluate_all(opened, datasets, **options)
    outputs.write({path: render_page("Embedding report", sections)}, Output.REPORT)
    return (
        result
        if options.get("details")
        else replace(result, results=[replace(r, details=None) for r in result.results])
    )


def evaluate_all(models: list[Model], datasets: files.Paths, **options: Any) -> tuple[Benchmark, list[Section]]:
    options.update(details=True, find_types=True)
    result = benchmark(models, datasets, **options)
    case, seed = options.get("case", "fold"), options.get("seed", 0)
    lang = options.get("lang") or result.sets[0].lang or "en"
    main, *others = evaluation_tables.benchmark_tables(result)
    intervals = Picture.drawn("Spearman correlations with their intervals", partial(plots.draw_intervals, result))
    scatter = Picture.drawn("Cosines against the sets' scores", partial(plots.draw_scatter, result))
    sections = [Section("Word pairs", [main, intervals, *others, scatter])]

    def concept_map() -> Picture:
        projection = project(result.sets, result.embedded)
        return Picture.drawn(
            "The terms on two principal components", partial(plots.draw_projection, projection, LABELS)
        )

    drugs = cache(partial(_drugs, options.get("drugs"), result, lang))
    with_words = [model for model in models if model.vocabulary] or models
    sections += [
        _section("Map of the concepts", concept_map),
        _section("Coherence", lambda: evaluation_tables.coherence_table(coherence(with_words, drugs(), case=case))),
        _section(
            "Outliers",
            lambda: evaluation_tables.outliers_table(outliers(models, drugs(), lang=lang, seed=seed, case=case)),
        ),
    ]
    details = [
        t for r in result.results if r.details for t in evaluation_tables.detail_tables(r, r.details, every_pair=False)
    ]
    credits = [(pairs.label, pairs.scores or "not stated", pairs.licence, pairs.citation) for pairs in result.sets]
    signatures = [(r.model, r.signature) for r in result.results]
    sources = [
        Table("Sets", ("Set", "Scores", "Licence", "Credit"), credits),
        Table("Signatures", ("Model", "Signature"), signatures),
    ]
    return result, [*sections, Section("Details", [*details], folded=True), Section("Sources and settings", [*sources])]


def _drugs(given: Names | None, result: Benchmark, lang: str) -> list[str]:
    """DrugBank's names are English, so another language falls back on the drugs of its own pairs."""
    own = {side.text for pairs in result.sets for pair in pairs.pairs for side in pair.sides if side.type == "drug"}
    return sorted(own) if given is None and own and lang != "en" else drug_list(given)


def _section(title: str, make: Callable[[], Table | Picture]) -> Section:
    """An evaluation that cannot be made does not cost the report the others."""
    try:
        return Section(title, [make()])
    except SrsadaptError as error:
        log.warning("%s is left out of the report: %s", title, error)
        return Section(title, [f"Left out: {str(error).splitlines()[0]}"])

"""A comparison of taggers in the HTML report."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from srsadapt import files
from srsadapt.ner.results import TaggerComparison
from srsadapt.report.canvas import COLOURS
from srsadapt.report.ner_tables import comparison_tables
from srsadapt.report.page import Picture, Section, html_path, write_page


def write_ner_report(comparison: TaggerComparison, output: files.PathLike) -> Path:
    """Write the result of `compare_taggers` as one HTML file."""
    return write_page(html_path(output), "Embedding report", [ner_section(comparison)])


def ner_section(comparison: TaggerComparison) -> Section:
    main, *others = comparison_tables(comparison)
    runs = Picture.drawn("Each run's strict F1", partial(_draw_runs, comparison))
    credit = [f"Corpus: {comparison.credit}."] * bool(comparison.credit)
    return Section(f"Named entities: {comparison.corpus}", [main, runs, *others, *credit])


def _draw_runs(comparison: TaggerComparison, figure: Figure) -> None:
    results = comparison.results
    figure.set_size_inches(9, 0.9 + 0.3 * len(results))
    axes = figure.add_subplot()
    for place, result in enumerate(results):
        colour = COLOURS[place % len(COLOURS)]
        axes.plot(result.runs, [place] * len(result.runs), "o", color=colour, alpha=0.6)
        axes.plot(result.strict.mean, place, "|", color=colour, markersize=16, markeredgewidth=2)
    axes.set_yticks(range(len(results)), [result.model for result in results])
    axes.set(xlabel="Strict F1 of each seed, and their mean", ylim=(len(results) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)

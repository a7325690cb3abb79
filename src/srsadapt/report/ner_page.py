"""A comparison of taggers in the HTML report."""

from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from srsadapt import files, outputs
from srsadapt.ner.results import TaggerComparison
from srsadapt.outputs import Output
from srsadapt.report.canvas import COLOURS
from srsadapt.report.ner_tables import comparison_tables
from srsadapt.report.older_pages import adopt_older_page
from srsadapt.report.page import Picture, Section, html_path, write_page

_HEADING = "Named entities:"


def write_ner_report(comparison: TaggerComparison, output: files.PathLike, *, force: bool = False) -> Path:
    """Write a comparison of taggers as one HTML file.

    Args:
        comparison: What `compare_taggers` gave.
        output: The file, whose name ends in `.html`.
        force: Replace an output that would otherwise be kept.

    Returns:
        The file's path.

    Example:
        >>> comparison = srsadapt.compare_taggers("ddi-2013", ["ours.bin", "baseline.vec"])  # doctest: +SKIP
        >>> srsadapt.write_ner_report(comparison, "ner.html")  # doctest: +SKIP
    """
    path = claim_ner_report(output, force)
    with outputs.writing(path, Output.NER_REPORT) as partial_report:
        write_page(partial_report, "Embedding report", [ner_section(comparison)])
    return path


def claim_ner_report(output: files.PathLike, force: bool) -> Path:
    path = html_path(output).expanduser()
    adopt_older_page(path, _HEADING, Output.NER_REPORT)
    outputs.claim(path, Output.NER_REPORT, force=force)
    return path


def ner_section(comparison: TaggerComparison) -> Section:
    main, *others = comparison_tables(comparison)
    runs = Picture.drawn("Each run's strict F1", partial(_draw_runs, comparison))
    section = Section(f"{_HEADING} {comparison.corpus}", [main, runs, *others])
    if comparison.credit:
        section.parts.append(f"Corpus: {comparison.credit}.")
    return section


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

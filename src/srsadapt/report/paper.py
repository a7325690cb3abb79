"""`paper`: the tables, the methods and the references of a run, ready for a manuscript."""

from pathlib import Path

from srsadapt import files, outputs
from srsadapt.bibliography import Passage, as_bibtex
from srsadapt.errors import InputError
from srsadapt.evaluate.results import Benchmark
from srsadapt.outputs import Output
from srsadapt.report.latex import latex_tables
from srsadapt.report.paper_methods import methods
from srsadapt.report.paper_tables import paper_tables
from srsadapt.tables.markup import markdown_text

_FILE_NAMES = ("tables.tex", "methods.tex", "methods.md", "references.bib")


def write_paper(result: Benchmark, output: files.PathLike, *, force: bool = False) -> list[Path]:
    """Write a run's LaTeX tables, its methods in LaTeX and in Markdown, and the BibTeX of all that they cite.

    Args:
        result: What `benchmark` or `rank` returned. To name the models, give `benchmark` a dict of them.
        output: The folder for `tables.tex`, `methods.tex`, `methods.md` and `references.bib`.
        force: Replace an output that would otherwise be kept.

    Returns:
        The files' paths.

    Example:
        >>> srsadapt.write_paper(srsadapt.benchmark({"Ours": "model.vec"}), "paper")  # doctest: +SKIP
    """
    paths = claim_paper(output, force=force)
    paragraphs = methods(result)
    works = Passage.joined(paragraphs).references
    reference_list = "".join(f"- {markdown_text(work.in_full)}\n" for work in works)
    texts = (
        latex_tables(paper_tables(result)),
        "\n\n".join(paragraph.latex() for paragraph in paragraphs) + "\n",
        "\n\n".join([*(paragraph.markdown() for paragraph in paragraphs), reference_list]),
        as_bibtex(works),
    )
    outputs.write(dict(zip(paths, texts, strict=True)), Output.PAPER)
    return paths


def claim_paper(output: files.PathLike, *, force: bool) -> list[Path]:
    folder = Path(output).expanduser()
    if folder.is_file():
        raise InputError(f"{folder} is a file. A paper's parts go into a folder, so choose another name.")
    paths = [folder / name for name in _FILE_NAMES]
    outputs.claim(paths, Output.PAPER, force=force)
    return paths

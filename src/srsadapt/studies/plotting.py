"""`plot`: a map of a set's concepts, for several models side by side."""

from functools import partial
from pathlib import Path

from srsadapt import files
from srsadapt.evaluate.projection import Projection, project
from srsadapt.evaluate.term_types import Names, typed_by_default, with_types
from srsadapt.pairs import choose_sets
from srsadapt.report.canvas import image_format, render
from srsadapt.report.plots import draw_projection
from srsadapt.vectors import Models, load_models

LABELS = 45


def plot(
    models: Models,
    output: files.PathLike,
    datasets: files.Paths = (),
    *,
    lang: str | None = None,
    drugs: Names | None = None,
    terminologies: files.Paths = (),
    labels: int = LABELS,
    case: str = "fold",
    workspace: files.PathLike = ".",
) -> Projection:
    """Write a PNG or SVG of the terms' first two principal components, coloured by type."""
    format, opened = image_format(output), load_models(models)
    sets = choose_sets(files.listed(datasets), lang, workspace)
    sets = with_types(sets if terminologies else typed_by_default(sets), drugs, files.listed(terminologies))
    terms = [side.text for pairs in sets for pair in pairs.pairs for side in pair.sides]
    projection = project(
        sets, {model.name: model.look_up(terms, case=case, lang=sets[0].lang or lang) for model in opened}
    )
    files.write_atomically(Path(output), render(partial(draw_projection, projection, labels), format))
    return projection

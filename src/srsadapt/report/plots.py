"""The plots that are saved as images: the map of `plot`, and the grid of `tune`."""

import math
import textwrap
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from srsadapt.evaluate.projection import Point, Projection
from srsadapt.report.canvas import COLOURS
from srsadapt.report.charts import shortened
from srsadapt.term_types import TermType

# Each type's name in the legend, its colour and its marker.
_OTHER = ("other or unknown", "#999999", ".")
_TYPE_STYLES = {
    TermType.DRUG: ("drug", COLOURS[2], "o"),
    TermType.DISEASE: ("disease", COLOURS[1], "s"),
    TermType.SYMPTOM: ("symptom", COLOURS[0], "^"),
    TermType.OTHER: _OTHER,
    TermType.UNKNOWN: _OTHER,
}
_LABEL_SPOTS = (
    (4, 0, "left", "center"),
    (-4, 0, "right", "center"),
    (0, 4, "center", "bottom"),
    (0, -4, "center", "top"),
)
_TITLE_LETTERS = 60


def draw_projection(projection: Projection, labels: int, figure: Figure) -> None:
    columns = min(len(projection.explained), 2)
    rows = math.ceil(len(projection.explained) / columns)
    figure.set_size_inches(9 if columns == 1 else 14, 6.5 * rows)
    panels, legend = [], {}
    for place, (model, (first, second)) in enumerate(projection.explained.items(), 1):
        axes, points = figure.add_subplot(rows, columns, place), projection.points_of(model)
        for name, colour, marker in dict.fromkeys(_TYPE_STYLES.values()):
            chosen = [point for point in points if _TYPE_STYLES[point.type][0] == name]
            if chosen:
                xs, ys = [point.x for point in chosen], [point.y for point in chosen]
                legend[name] = axes.scatter(xs, ys, 18, colour, marker=marker, alpha=0.6, lw=0)
        axes.set(
            title=f"{textwrap.fill(model, _TITLE_LETTERS)}\n{len(points)} terms",
            xlabel=f"first component ({first:.0%})",
            ylabel=f"second component ({second:.0%})",
            xticks=[],
            yticks=[],
        )
        panels.append((axes, points))
    figure.suptitle(f"The terms of {', '.join(projection.datasets)}", wrap=True)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False, markerscale=1.6)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # labels are fitted to the layout as it now stands
    for axes, points in panels:
        _label(axes, points, labels)


def _label(axes: Axes, points: list[Point], most: int) -> None:
    """The most used terms first, each beside its point if there is a spot that no other label has."""
    taken: list[Bbox] = []
    frame = axes.get_window_extent()
    for point in points[: 4 * most]:
        if len(taken) == most:
            return
        for dx, dy, across, down in _LABEL_SPOTS:
            label = axes.annotate(
                shortened(point.term),
                (point.x, point.y),
                (dx, dy),
                textcoords="offset points",
                ha=across,
                va=down,
                size=8,
            )
            box = label.get_window_extent().padded(3)
            if frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1) and not box.count_overlaps(taken):
                taken.append(box)
                _, colour, marker = _TYPE_STYLES[point.type]
                axes.scatter(point.x, point.y, 20, colour, marker=marker, edgecolors="black", lw=0.6)
                label.set_bbox({"facecolor": "white", "alpha": 0.6, "pad": 0.5, "lw": 0})
                break
            label.remove()


def draw_grid(scores: Mapping[tuple[int, int, int], float | None], criterion: str, figure: Figure) -> None:
    """`scores` are by dimensions, window and minimum count: a panel for each count, and a line for each window."""
    dims, windows, min_counts = (sorted(set(values)) for values in zip(*scores, strict=True))
    figure.set_size_inches(1.5 + 3.6 * len(min_counts), 3.8)
    panels = figure.subplots(1, len(min_counts), sharey=True, squeeze=False)[0]
    for axes, min_count in zip(panels, min_counts, strict=True):
        for place, window in enumerate(windows):
            values = np.array([scores[dim, window, min_count] for dim in dims], float)  # None leaves a gap
            axes.plot(dims, values, "o-", color=COLOURS[place % len(COLOURS)], label=f"window {window}")
        axes.set(title=f"minimum count {min_count}", xlabel="dimensions", xticks=dims)
    figure.suptitle(criterion)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)

"""The plots of the evaluations."""

import math
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from srsadapt.evaluate.projection import Point, Projection
from srsadapt.evaluate.results import Benchmark
from srsadapt.report.canvas import COLOURS

_TYPE_STYLES = {
    "drug": (COLOURS[2], "o"),
    "disease": (COLOURS[1], "s"),
    "symptom": (COLOURS[0], "^"),
    "other": ("#999999", "."),
}
_LABEL_SPOTS = (
    (4, 0, "left", "center"),
    (-4, 0, "right", "center"),
    (0, 4, "center", "bottom"),
    (0, -4, "center", "top"),
)
_LONGEST_LABEL = 28


def draw_projection(projection: Projection, labels: int, figure: Figure) -> None:
    models = list(projection.explained)
    columns = min(len(models), 2)
    rows = math.ceil(len(models) / columns)
    figure.set_size_inches(9 if columns == 1 else 14, 6.5 * rows)
    panels = []
    for place, model in enumerate(models, 1):
        axes, points = figure.add_subplot(rows, columns, place), [p for p in projection.points if p.model == model]
        for kind, (colour, marker) in _TYPE_STYLES.items():
            if chosen := [p for p in points if (p.type if p.type in _TYPE_STYLES else "other") == kind]:
                name = "other or unknown" if kind == "other" else kind
                axes.scatter(
                    [p.x for p in chosen], [p.y for p in chosen], 18, colour, marker=marker, alpha=0.6, lw=0, label=name
                )
        first, second = projection.explained[model]
        axes.set(
            title=model,
            xlabel=f"first component ({first:.0%})",
            ylabel=f"second component ({second:.0%})",
            xticks=[],
            yticks=[],
        )
        panels.append((axes, points))
    figure.suptitle(f"{len(panels[0][1])} terms of {', '.join(projection.datasets)}")
    figure.legend(
        *panels[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False, markerscale=1.6
    )
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # labels are fitted to the layout as it now stands
    for axes, points in panels:
        _label(axes, points, labels)


def _label(axes: Axes, points: list[Point], most: int) -> None:
    """The most used terms first, each beside its point if there is a spot that no other label has."""
    taken: list[Bbox] = []
    frame = axes.get_window_extent()
    for point in points[: 4 * most]:
        text = point.term if len(point.term) <= _LONGEST_LABEL else point.term[: _LONGEST_LABEL - 1] + "…"
        for dx, dy, across, down in _LABEL_SPOTS if len(taken) < most else ():
            label = axes.annotate(
                text, (point.x, point.y), (dx, dy), textcoords="offset points", ha=across, va=down, size=8
            )
            box = label.get_window_extent().padded(3)
            if frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1) and not box.count_overlaps(taken):
                taken.append(box)
                colour, marker = _TYPE_STYLES.get(point.type, _TYPE_STYLES["other"])
                axes.scatter(point.x, point.y, 20, colour, marker=marker, edgecolors="black", lw=0.6)
                label.set_bbox({"facecolor": "white", "alpha": 0.6, "pad": 0.5, "lw": 0})
                break
            label.remove()


def draw_intervals(benchmark: Benchmark, figure: Figure) -> None:
    figure.set_size_inches(9, 0.9 + 0.3 * len(benchmark.results))
    axes, models = figure.add_subplot(), list(benchmark.embedded)
    for place, result in enumerate(benchmark.results):
        colour = COLOURS[models.index(result.model) % len(COLOURS)]
        if result.spearman_interval:
            axes.plot(result.spearman_interval, (place, place), color=colour, lw=2)
        if result.spearman is not None:
            axes.plot(result.spearman, place, "o", color=colour)
    axes.set_yticks(range(len(benchmark.results)), [f"{result.label}: {result.model}" for result in benchmark.results])
    axes.set(xlabel="Spearman, with its 95% interval", ylim=(len(benchmark.results) - 0.5, -0.5))
    axes.axvline(0, color="#999999", lw=0.8)
    axes.grid(axis="x", alpha=0.3)


def draw_scatter(benchmark: Benchmark, figure: Figure) -> None:
    models = list(benchmark.embedded)
    columns = len(models) if len(models) > 1 else min(3, len(benchmark.results))
    rows = math.ceil(len(benchmark.results) / columns)
    figure.set_size_inches(max(5.0, 3.8 * columns), 3.1 * rows)
    for place, result in enumerate(benchmark.results, 1):
        pairs = [pair for pair in result.details.pairs if pair.cosine is not None] if result.details else []
        axes, colour = figure.add_subplot(rows, columns, place), COLOURS[models.index(result.model) % len(COLOURS)]
        axes.scatter([pair.score for pair in pairs], [pair.cosine or 0 for pair in pairs], 10, colour, alpha=0.5, lw=0)
        axes.set(title=f"{result.label}: {result.model}", xlabel="score in the set", ylabel="cosine")


def draw_grid(scores: Mapping[tuple[int, int, int], float | None], criterion: str, figure: Figure) -> None:
    """`scores` are by dimensions, window and minimum count: a panel for each count, and a line for each window."""
    dims, windows, min_counts = (sorted(set(values)) for values in zip(*scores, strict=True))
    figure.set_size_inches(1.5 + 3.6 * len(min_counts), 3.8)
    panels = figure.subplots(1, len(min_counts), sharey=True, squeeze=False)[0]
    for axes, min_count in zip(panels, min_counts, strict=True):
        for place, window in enumerate(windows):
            values = [math.nan if (score := scores[dim, window, min_count]) is None else score for dim in dims]
            axes.plot(dims, values, "o-", color=COLOURS[place % len(COLOURS)], label=f"window {window}")
        axes.set(title=f"minimum count {min_count}", xlabel="dimensions", xticks=dims)
    figure.suptitle(criterion)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)

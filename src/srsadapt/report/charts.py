"""The charts of a page. The browser draws them, so their text has its fonts and keeps its size on any screen.

Places are percentages of the plotting area, from the left and from the top.
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

MAP_LABELS = 45
_LONGEST_LABEL = 28
_MOST_TICKS = 5
_MOST_TICKS_OF_INTERVALS = 8  # their axis is as wide as the page
_MARGIN = 0.04
_LETTER_PIXELS, _WIDE_LETTER_PIXELS, _LINE_PIXELS = 6.4, 11.5, 14
_LABEL_OFFSETS = ((5, 4, "start"), (-5, 4, "end"), (0, -6, "middle"), (0, 14, "middle"))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    most_ticks: int = _MOST_TICKS

    @classmethod
    def around(cls, values: Iterable[float], most_ticks: int = _MOST_TICKS) -> "Axis":
        ordered = sorted(values) or [0.0]
        margin = _MARGIN * (ordered[-1] - ordered[0]) or 0.5
        return cls(ordered[0] - margin, ordered[-1] + margin, most_ticks)

    def across(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def down(self, value: float) -> float:
        return round(100 - self.across(value), 2)

    @property
    def ticks(self) -> list[float]:
        """Round numbers: multiples of 1, 2 or 5 times a power of ten."""
        least_step = (self.high - self.low) / self.most_ticks
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
        return [step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


@dataclass(frozen=True)
class Estimate:
    """A row of an `IntervalChart`. With no value, it has only its remark."""

    label: str
    value: float | None
    interval: tuple[float, float] | None = None
    colour: int | None = None  # None for grey
    group: str = ""
    remark: str = ""
    runs: Sequence[float] = ()  # the values that it is the mean of


@dataclass(frozen=True)
class IntervalChart:
    title: str
    rows: Sequence[Estimate]
    from_zero: bool = False

    @property
    def axis(self) -> Axis:
        values = [0.0] if self.from_zero else []
        for row in self.rows:
            if row.value is not None:
                values += [row.value, *(row.interval or ()), *row.runs]
        return Axis.around(values, _MOST_TICKS_OF_INTERVALS)


class Dot(NamedTuple):
    x: float
    y: float
    style: str  # a class of the style sheet
    name: str  # shown on pointing at it


class Label(NamedTuple):
    dot: Dot
    text: str
    dx: int
    dy: int
    anchor: str


@dataclass(frozen=True)
class ScatterPanel:
    title: str
    subtitle: str
    dots: Sequence[Dot]
    x_axis: Axis
    y_axis: Axis

    def labels(self, most: int, pixels: int) -> list[Label]:
        """The first dots' names, each where it overlaps no other in a square panel of this many pixels."""
        labels: list[Label] = []
        taken: list[_Box] = []
        for dot in self.dots[: 4 * most]:
            text = shortened(dot.name)
            x, y = self.x_axis.across(dot.x) * pixels / 100, self.y_axis.down(dot.y) * pixels / 100
            for dx, dy, anchor in _LABEL_OFFSETS:
                box = _Box.of_text(text, x + dx, y + dy, anchor)
                if len(labels) < most and box.fits(pixels) and not any(map(box.overlaps, taken)):
                    taken.append(box)
                    labels.append(Label(dot, text, dx, dy, anchor))
                    break
        return labels


@dataclass(frozen=True)
class ScatterChart:
    title: str
    panels: Sequence[ScatterPanel]
    labels: int = 0  # how many dots to name in each panel. A chart with labels is a map, and has no ticks.
    legend: dict[str, str] = field(default_factory=dict)  # each style's meaning


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


class _Box(NamedTuple):
    left: float
    right: float
    baseline: float

    @classmethod
    def of_text(cls, text: str, x: float, baseline: float, anchor: str) -> "_Box":
        width = sum(_WIDE_LETTER_PIXELS if unicodedata.east_asian_width(c) == "W" else _LETTER_PIXELS for c in text)
        left = x - {"start": 0, "middle": width / 2, "end": width}[anchor]
        return cls(left - 3, left + width + 3, baseline)

    def fits(self, pixels: int) -> bool:
        return self.left >= 0 and self.right <= pixels and _LINE_PIXELS <= self.baseline <= pixels - 3

    def overlaps(self, other: "_Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and abs(self.baseline - other.baseline) < _LINE_PIXELS
        )

"""What all plots share: style, fonts, and the way to a file."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.progress import log

# Okabe and Ito's colours, which readers with any colour vision tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_WIDER_FONTS = (
    "Noto Sans CJK JP",
    "Hiragino Sans",
    "Yu Gothic",
    "Microsoft YaHei",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
)

Drawing = Callable[[Figure], None]


def image_format(path: files.PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise InputError(f"{path}: a plot's name ends in .png or .svg.")
    return suffix[1:]


def render(draw: Drawing, format: str) -> bytes:
    installed = {font.name for font in fontManager.ttflist}
    style = {
        "font.family": ["DejaVu Sans", *(font for font in _WIDER_FONTS if font in installed)],
        "font.size": 9,
        "text.parse_math": False,  # a term's dollar signs are text
        "axes.spines.top": False,
        "axes.spines.right": False,
        "svg.hashsalt": "srsadapt",
    }
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as complaints:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        figure = Figure(layout="constrained", dpi=130)
        FigureCanvasAgg(figure)
        draw(figure)
        image = io.BytesIO()
        figure.savefig(image, format=format, metadata={"Date": None} if format == "svg" else None)
    if any("Glyph" in str(complaint.message) for complaint in complaints):
        log.warning(
            "No installed font has all the letters of the plot's labels. Install the Noto font of their script."
        )
    return image.getvalue()

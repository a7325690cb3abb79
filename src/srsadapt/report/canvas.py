"""What all plots share: style, fonts, and the way to a file."""

import io
import re
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.progress import log

# Okabe and Ito's colours, which readers with any colour vision tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MAIN_FONT = "DejaVu Sans"
_MISSING_GLYPH = re.compile(r"Glyph (\d+)")

Drawing = Callable[[Figure], None]


def image_format(path: files.PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise InputError(f"{path}: a plot's name ends in .png or .svg.")
    return suffix[1:]


def render(draw: Drawing, format: str) -> bytes:
    """A plot with letters that the main font lacks is drawn again, with whichever installed fonts have them."""
    image, missing = _rendered(draw, format, [_MAIN_FONT])
    if missing:
        image, missing = _rendered(draw, format, [_MAIN_FONT, *_fonts_with(missing)])
    if missing:
        log.warning(
            "No installed font has all the letters of the plot's labels. Install the Noto font of their script."
        )
    return image


def _rendered(draw: Drawing, format: str, fonts: list[str]) -> tuple[bytes, set[int]]:
    """The image, and the code points that none of the fonts has."""
    style = {
        "font.family": fonts,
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
    missing = {int(code) for complaint in complaints for code in _MISSING_GLYPH.findall(str(complaint.message))}
    return image.getvalue(), missing


def _fonts_with(code_points: set[int]) -> list[str]:
    families, lacking = [], set(code_points)
    for font in sorted(fontManager.ttflist, key=_plainest_first):
        # The Last Resort font has a box for every letter.
        if lacking and font.name not in families and "Last Resort" not in font.name:
            found = lacking & _code_points_of(font)
            if found:
                families.append(font.name)
                lacking -= found
    return families


def _plainest_first(font: FontEntry) -> tuple[bool, bool, str]:
    return font.weight not in (400, "normal") or font.style != "normal", "Sans" not in font.name, font.name


def _code_points_of(font: FontEntry) -> set[int]:
    try:
        return set(FT2Font(font.fname).get_charmap())
    except (OSError, RuntimeError):  # it was removed or replaced since matplotlib listed the fonts
        return set()

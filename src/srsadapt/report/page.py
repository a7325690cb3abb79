"""The report: one HTML file that holds its own pictures."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, PackageLoader

from srsadapt import files
from srsadapt.report.canvas import Drawing, render
from srsadapt.report.table import Table
from srsadapt.version import __version__


@dataclass
class Section:
    title: str
    parts: list["Table | Picture | str"] = field(default_factory=list)  # a text is a paragraph
    folded: bool = False


@dataclass(frozen=True)
class Picture:
    description: str
    draw: Drawing

    def address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(render(self.draw, "png")).decode()


def write_page(path: files.PathLike, title: str, sections: Sequence[Section]) -> Path:
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = environment.get_template("report.html").render(title=title, sections=sections, version=__version__)
    files.write_atomically(Path(path), page)
    return Path(path)

"""The report: one HTML file that holds its own pictures."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.report.canvas import Drawing, render
from srsadapt.report.table import Figure, Table
from srsadapt.version import __version__


@dataclass(frozen=True)
class Picture:
    description: str
    png: str  # in base 64

    @classmethod
    def drawn(cls, description: str, draw: Drawing) -> "Picture":
        return cls(description, base64.b64encode(render(draw, "png")).decode())


@dataclass
class Section:
    title: str
    parts: list[Table | Picture | str] = field(default_factory=list)  # a text is a paragraph
    folded: bool = False

    def to_json(self) -> dict[str, Any]:
        """For a study, which keeps what it need not work out again."""

        def stored(part: Table | Picture | str) -> Any:
            if isinstance(part, Table):
                return vars(part) | {"rows": [[[c] if isinstance(c, Figure) else c for c in row] for row in part.rows]}
            return part if isinstance(part, str) else vars(part)

        return vars(self) | {"parts": list(map(stored, self.parts))}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Section":
        def restored(part: Any) -> Table | Picture | str:
            if isinstance(part, dict) and "rows" in part:
                rows = [[Figure(*c) if isinstance(c, list) else c for c in row] for row in part["rows"]]
                return Table(part["title"], part["header"], rows, part["note"])
            return part if isinstance(part, str) else Picture(**part)

        return cls(fields["title"], list(map(restored, fields["parts"])), fields["folded"])


def html_path(path: files.PathLike) -> Path:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report's name ends in .html.")
    return Path(path)


def write_page(path: files.PathLike, title: str, sections: Sequence[Section]) -> Path:
    files.write_atomically(Path(path), render_page(title, sections))
    return Path(path)


def render_page(title: str, sections: Sequence[Section]) -> str:
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("report.html").render(title=title, sections=sections, version=__version__)

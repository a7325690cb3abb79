"""A list of names: one a line, or a column of a table."""

import re
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.tables.encoding import decode
from srsadapt.tables.reading import Layout, is_workbook, read_bytes, read_table
from srsadapt.text import clean

_HEADINGS = (
    "commonname",
    "drug",
    "drugs",
    "drugname",
    "names",
    "term",
    "terms",
    "word",
    "words",
    "outlier",
    "outliers",
)
_TABLE = Layout("list", required=("name",), aliases={"name": _HEADINGS})
_TERMS = Layout(
    "list", required=("term",), aliases={"term": ("mention", "mentions", "span", "text", "name", *_HEADINGS)}
)
_EMPTY_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[ \t,;]*[\r\n]")
_SEPARATOR = re.compile(r"[\t;]|(?<!\d),|,(?!\d)")  # a comma between digits is part of a chemical name
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)]) ")
_PADDING = " \t,;"
_HEADER_WITHIN_LINES = 10


def read_names(path: files.PathLike) -> list[str]:
    """Each name once. A line that starts with # is a comment."""
    names = _read_list(path, _TABLE, None, is_prose=False)
    return list(dict.fromkeys(filter(None, names)))


def read_terms(path: files.PathLike, lang: Language | None = None) -> list[str]:
    """Every term in its place, repeats too. Clinicians write "# femur" and "pain, chest", so those marks are text."""
    return _read_list(path, _TERMS, lang, is_prose=True)


def _read_list(path: files.PathLike, layout: Layout, lang: Language | None, *, is_prose: bool) -> list[str]:
    data = read_bytes(Path(path))
    text = "" if is_workbook(data) else decode(data, path, lang)
    lines = [line for line in re.split("[\r\n]", text) if line.strip(_PADDING)]
    may_have_columns = not is_prose or "\t" in text or Path(path).suffix.lower() == ".csv"
    (column,) = layout.required
    if is_workbook(data) or _has_header(text, lines, layout):
        names = [row[column] for row in read_table(path, layout, data=data, lang=lang)]
    elif may_have_columns and len(lines) > 1 and all(map(_has_columns, lines)):
        raise InputError(f'{path} has several columns. Put "{column}" above the one that holds the {column}s.')
    else:
        names = [clean(line.strip(_PADDING).strip('"')) for line in lines if is_prose or not line.startswith("#")]
        if len(names) > 1 and all(map(_BULLET.match, names)):
            names = [_BULLET.sub("", name) for name in names]
    if not any(names):
        raise InputError(f"{path} holds no {column}s. Write one a line.")
    return names


def _has_header(text: str, lines: list[str], layout: Layout) -> bool:
    """A header is at the top, or under a title and an empty line. Further down, "drug" is a word like any other."""
    blocks = [block.strip() for block in _EMPTY_LINE.split(text.strip(), maxsplit=1)]
    candidates = [block.splitlines()[0] for block in blocks if block]
    candidates += filter(_has_columns, lines[:_HEADER_WITHIN_LINES])
    return any(layout.locate(re.split("[\t,;]", line)) for line in candidates)


def _has_columns(line: str) -> bool:
    return bool(_SEPARATOR.search(line.strip(_PADDING)))

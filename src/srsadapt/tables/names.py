"""A list of names: one a line, or a column of a table."""

import re
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.tables.encoding import decode
from srsadapt.tables.reading import Layout, read_bytes, read_table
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


def _columns(line: str) -> int:
    """A comma between digits is part of a chemical name."""
    return len(re.split(r"[\t;]|(?<!\d),|,(?!\d)", line.strip(" \t,;")))


def read_names(path: files.PathLike) -> list[str]:
    data = read_bytes(Path(path))
    is_workbook = data.startswith(files.ZIP_MAGIC)
    text = "" if is_workbook else decode(data, path)
    lines = [line for line in re.split("[\r\n]", text) if line.strip(" \t,;")]
    # A header is at the top, or under a title and an empty line. Further down, "drug" is a word like any other.
    starts = re.split(r"(?:\r\n|\n|\r(?!\n))[ \t,;]*[\r\n]", text.strip(), maxsplit=1)
    tops = [
        *(start.strip().splitlines()[0] for start in starts if start.strip()),
        *(line for line in lines[:10] if _columns(line) > 1),
    ]
    if is_workbook or any(_TABLE.locate(re.split("[\t,;]", line)) for line in tops):
        names = [row["name"] for row in read_table(path, _TABLE, data=data)]
    elif len(lines) > 1 and min(map(_columns, lines)) > 1:
        raise InputError(f'{path} has several columns. Put "name" above the one that holds the names.')
    else:
        names = [clean(line.strip(" \t,;").strip('"')) for line in lines if not line.startswith("#")]
    if not any(names):
        raise InputError(f"{path} holds no names. Write one a line.")
    return list(dict.fromkeys(filter(None, names)))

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


def read_names(path: files.PathLike) -> list[str]:
    data = read_bytes(Path(path))
    is_workbook = data.startswith(files.ZIP_MAGIC)
    lines = [] if is_workbook else [line for line in re.split("[\r\n]", decode(data, path)) if line.strip(" \t,;")]
    # Only the top can be a header: further down, "drug" and "name" are words like any other.
    has_header = any(_TABLE.locate(re.split("[\t,;]", line)) for line in lines[:1]) or any(
        len(cells := re.split("[\t,;]", line)) > 1 and _TABLE.locate(cells) for line in lines[:10]
    )
    if is_workbook or has_header:
        names = [row["name"] for row in read_table(path, _TABLE, data=data)]
    elif any("\t" in line.strip() for line in lines):
        raise InputError(f'{path} has several columns. Put "name" above the one that holds the names.')
    else:
        names = [clean(line.strip(" \t,;").strip('"')) for line in lines if not line.startswith("#")]
    if not any(names):
        raise InputError(f"{path} holds no names. Write one a line.")
    return list(dict.fromkeys(filter(None, names)))

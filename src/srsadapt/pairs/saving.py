"""Writing pair sets as files that `load_pairs` and other tools read."""

from collections.abc import Sequence
from pathlib import Path

from srsadapt import outputs
from srsadapt.outputs import Output
from srsadapt.pairs.model import Edition, PairSet
from srsadapt.tables import delimited


def save_sets(sets: Sequence[PairSet], folder: Path, *, force: bool) -> list[Path]:
    """A file for each set, none of which may be empty. A draft's name says that it is one."""
    contents = {}
    for pairs in sets:
        name = f"{pairs.name}-draft" if pairs.edition is Edition.DRAFT else pairs.name
        rows = pairs.rows
        contents[folder / f"{name}.tsv"] = delimited([list(rows[0]), *(list(row.values()) for row in rows)])
    outputs.claim(contents, Output.PAIRS, force=force)
    outputs.write(contents, Output.PAIRS)
    return list(contents)

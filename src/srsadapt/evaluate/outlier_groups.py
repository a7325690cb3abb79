"""Groups of drugs with one word that does not belong: making, saving and reading them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import language
from srsadapt.tables import Layout, read_table, to_tsv
from srsadapt.text import fold
from srsadapt.vectors import Model, WordModel

GROUP_DRUGS = range(4, 9)
_POOL = 5_000
_LAYOUT = Layout("file of groups", required=("outlier", "members"), optional=("set",))


class Group(NamedTuple):
    set: str  # D-Rand, D-Manu, or the user's own name
    outlier: str
    members: tuple[str, ...]


def curated_outliers(lang: str) -> list[str]:
    """The built-in, model-labelled words that are no drugs, or none if there is no list in this language."""
    code = language(lang).code
    rows = read_table(files.bundled("datasets/starter/outliers.tsv"), Layout("list", ("en",), optional=(code,)))
    return [row[code] for row in rows if row[code]]


def random_words(models: Sequence[Model], chance: random.Random) -> list[str]:
    """A uniform sample of the first vocabulary's words, leaving out numbers, marks and words under three letters."""
    model = next((model for model in models if isinstance(model, WordModel)), None)
    pool: list[tuple[float, str]] = []
    for block in model.blocks() if model else ():
        pool += [(chance.random(), word) for word in block.labels.split("\0") if len(word) > 2 and word.isalpha()]
        if len(pool) > 10 * _POOL:
            pool = sorted(pool)[:_POOL]
    return [word for _, word in sorted(pool)[:_POOL]]


def make_groups(name: str, drugs: Sequence[str], others: Sequence[str], count: int, seed: int) -> list[Group]:
    """As many groups of each size as of any other."""
    chance = random.Random(f"{name} {seed}")
    sizes = [size for size in GROUP_DRUGS if size <= len(drugs)]
    return [
        Group(name, chance.choice(others), tuple(chance.sample(drugs, sizes[n % len(sizes)]))) for n in range(count)
    ]


def write_groups(path: files.PathLike, groups: Sequence[Group]) -> None:
    rows = ((group.set, group.outlier, " | ".join(group.members)) for group in groups)
    files.write_atomically(Path(path), to_tsv(("set", "outlier", "members"), rows))


def read_groups(path: files.PathLike) -> list[Group]:
    groups, problems = [], []
    for row in read_table(path, _LAYOUT):
        members = tuple(filter(None, map(str.strip, row["members"].split("|"))))
        if not row["outlier"] or len(members) < 2 or fold(row["outlier"]) in map(fold, members):
            problems.append(f"{path}:{row.line}: a group is an outlier and two or more other members, split by |.")
        groups.append(Group(row["set"] or Path(path).stem, row["outlier"], members))
    if problems:
        raise RowErrors(problems)
    if not groups:
        raise InputError(f"{path} has a header and no groups below it.")
    return groups

"""Groups of drugs with one word that does not belong: making, saving and reading them."""

import heapq
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from srsadapt import files, outputs
from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import language
from srsadapt.outputs import Output
from srsadapt.tables import Layout, read_table, to_tsv
from srsadapt.text import fold
from srsadapt.vectors import Model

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


def random_words(models: Sequence[Model], seed: int) -> list[str]:
    """A uniform sample of the vocabularies, leaving out numbers, marks and words under three letters.

    A word's hash decides, so the sample does not depend on the order of the models or of their rows.
    """
    sample: set[str] = set()
    for model in models:
        blocks = model.vocabulary.blocks() if model.vocabulary else ()
        words = (word for block in blocks for word in block.labels.split("\0") if len(word) > 2 and word.isalpha())
        sample.update(heapq.nsmallest(_POOL, words, key=lambda word: xxh3_64_intdigest(word.encode(), seed % 2**64)))
    return sorted(sample)


def make_groups(name: str, drugs: Sequence[str], others: Sequence[str], count: int, seed: int) -> list[Group]:
    """As many groups of each size as of any other."""
    chance = random.Random(f"{name} {seed}")
    sizes = [size for size in GROUP_DRUGS if size <= len(drugs)]
    return [
        Group(name, chance.choice(others), tuple(chance.sample(drugs, sizes[n % len(sizes)]))) for n in range(count)
    ]


def write_groups(path: files.PathLike, groups: Sequence[Group]) -> None:
    rows = ((group.set, group.outlier, " | ".join(group.members)) for group in groups)
    outputs.write({Path(path): to_tsv(("set", "outlier", "members"), rows)}, Output.OUTLIER_GROUPS)


def read_groups(path: files.PathLike) -> list[Group]:
    groups, problems = [], []
    for row in read_table(path, _LAYOUT):
        members = tuple(filter(None, map(str.strip, row["members"].split("|"))))
        if not row["outlier"] or not 2 <= len(members) == len(set(map(fold, members)) - {fold(row["outlier"])}):
            problems.append(f"{path}:{row.line}: a group is an outlier and two or more different members, split by |.")
        groups.append(Group(row["set"] or Path(path).stem, row["outlier"], members))
    if problems:
        raise RowErrors(problems)
    if not groups:
        raise InputError(f"{path} has a header and no groups below it.")
    return groups

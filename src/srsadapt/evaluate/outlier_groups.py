"""Groups of drugs with one word that does not belong: making, saving and reading them."""

import heapq
import random
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from srsadapt import files, outputs
from srsadapt.errors import InputError, RowErrors
from srsadapt.outputs import Output
from srsadapt.tables import Layout, read_table, to_tsv
from srsadapt.text import fold

GROUP_DRUGS = range(4, 9)
_LAYOUT = Layout("file of groups", required=("outlier", "members"), optional=("set",))


class Group(NamedTuple):
    set: str  # D-Rand, D-Manu, or the user's own name
    outlier: str
    members: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        return self.outlier, *self.members


def sample_of(words: Iterable[str], size: int, seed: int) -> list[str]:
    """A uniform sample. A word's hash decides, so it does not depend on the order of the words."""
    return heapq.nsmallest(size, words, key=lambda word: xxh3_64_intdigest(word.encode(errors="replace"), seed % 2**64))


def make_groups(name: str, drugs: Sequence[str], others: Sequence[str], count: int, seed: int) -> list[Group]:
    """As many groups of each size as of any other."""
    rng = random.Random(f"{name} {seed}")
    sizes = islice(cycle(GROUP_DRUGS), count)
    return [Group(name, rng.choice(others), tuple(rng.sample(drugs, size))) for size in sizes]


def write_groups(path: files.PathLike, groups: Sequence[Group]) -> None:
    rows = ((group.set, group.outlier, " | ".join(group.members)) for group in groups)
    outputs.write({Path(path): to_tsv(("set", "outlier", "members"), rows)}, Output.OUTLIER_GROUPS)


def read_groups(path: files.PathLike) -> list[Group]:
    groups, problems = [], []
    for row in read_table(path, _LAYOUT):
        members = tuple(filter(None, map(str.strip, row["members"].split("|"))))
        all_differ = len({fold(word) for word in (row["outlier"], *members)}) == len(members) + 1
        if not row["outlier"] or len(members) < 2 or not all_differ:
            problems.append(f"{path}:{row.line}: a group is an outlier and two or more different members, split by |.")
        groups.append(Group(row["set"] or Path(path).stem, row["outlier"], members))
    if problems:
        raise RowErrors(problems)
    if not groups:
        raise InputError(f"{path} has a header and no groups below it.")
    return groups

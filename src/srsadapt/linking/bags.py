"""Texts as counts of their parts. A million names have far fewer words, so each word is worked on only once."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy.sparse import csr_array


def count_parts(texts: Iterable[Iterable[str]], known: Iterable[str] = ()) -> tuple[list[str], csr_array]:
    """The distinct parts, and a matrix with a row for each text and a column for each part.

    Args:
        texts: Each as its parts: a name's words, or a word's n-grams.
        known: The parts that take the first columns.
    """
    columns: dict[str, int] = dict(zip(known, count()))
    columns = defaultdict(count(len(columns)).__next__, columns)
    found, ends = array("i"), array("i", [0])
    for parts in texts:
        found.extend(map(columns.__getitem__, parts))
        ends.append(len(found))
    ones = np.ones(len(found), np.float32)
    return list(columns), csr_array((ones, np.array(found), np.array(ends)), shape=(len(ends) - 1, len(columns)))

"""Which input rows make up each word.

fastText keeps two million n-gram rows and touches some 25 for each word. But rows that belong to just the same
words get just the same updates, so one row can stand for them all: a word's own row and its private n-grams become
one. The mathematics is unchanged, with about half the memory traffic and a small share of the memory.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srsadapt.training.settings import Settings
from srsadapt.vectors.ngrams import ngram_buckets


class Parts(NamedTuple):
    first: np.ndarray  # by word, and one more
    row: np.ndarray
    weight: np.ndarray
    gain: np.ndarray
    members: np.ndarray  # by row: how many of fastText's rows it stands for
    row_of_bucket: np.ndarray  # -1 for a bucket that no word uses


def word_parts(words: Sequence[str], settings: Settings) -> Parts:
    owners, buckets = ngram_buckets([word.encode() for word in words], settings.min_n, settings.max_n, settings.buckets)
    owners = np.concatenate([np.arange(len(words)), owners])
    used, original = np.unique(np.concatenate([np.arange(len(words)), len(words) + buckets]), return_inverse=True)
    # Two rows have the same words if the sums of those words' random numbers are equal.
    signatures = np.zeros(len(used), np.uint64)
    np.add.at(
        signatures, original, np.random.default_rng(0).integers(1 << 63, size=len(words), dtype=np.uint64)[owners]
    )
    _, merged, members = np.unique(signatures, return_inverse=True, return_counts=True)
    keys, uses = np.unique(owners * len(members) + merged[original], return_counts=True)
    word, row = np.divmod(keys, len(members))
    row_of_bucket = np.full(settings.buckets, -1, np.int32)
    row_of_bucket[used[len(words) :] - len(words)] = merged[len(words) :]
    weight, gain = uses / np.bincount(owners)[word], uses / members[row]
    first = np.searchsorted(word, np.arange(len(words) + 1))
    return Parts(first, row, weight.astype(np.float32), gain.astype(np.float32), members, row_of_bucket)

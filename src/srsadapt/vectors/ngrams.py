"""fastText's character n-grams and their hashes, for many words at once."""

from collections.abc import Sequence

import numpy as np

END_OF_SENTENCE = b"</s>"  # fastText's own token, which has no n-grams
_FNV_OFFSET = 2166136261
_FNV_PRIME = np.uint32(16777619)


def ngram_buckets(words: Sequence[bytes], shortest: int, longest: int, buckets: int) -> tuple[np.ndarray, np.ndarray]:
    """For every n-gram of every word: the word's index, and the n-gram's bucket. Sorted by word."""
    if not (words and buckets and 0 < longest >= shortest):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    marked = [b"" if word == END_OF_SENTENCE else b"<%b>" % word for word in words]
    data = np.frombuffer(b"".join(marked), np.uint8)
    # fastText reads bytes as signed chars, so its FNV-1a differs from the textbook one beyond ASCII.
    signed = data.view(np.int8).astype(np.uint32)
    starts = np.flatnonzero(data & 0xC0 != 0x80)  # of characters
    sizes = np.diff(starts, append=len(data))
    word_of = np.searchsorted(np.cumsum([len(word) for word in marked]), starts, side="right")
    following = np.searchsorted(word_of, word_of, side="right") - np.arange(len(starts))  # characters to the word's end

    # All n-grams grow together, a character at a time. `first` holds the first character of each that still fits.
    first = np.arange(len(starts))
    hashes = np.full(len(starts), _FNV_OFFSET, np.uint32)
    owners, found = [np.empty(0, np.int64)], [np.empty(0, np.uint32)]
    for length in range(1, min(longest, int(following.max(initial=0))) + 1):
        fits = following[first] >= length
        first, hashes = first[fits], hashes[fits]
        last = first + length - 1
        for byte in range(int(sizes[last].max())):
            with_byte = np.flatnonzero(sizes[last] > byte) if byte else slice(None)
            hashes[with_byte] = (hashes[with_byte] ^ signed[starts[last[with_byte]] + byte]) * _FNV_PRIME
        if length >= shortest:
            keep = np.ones(len(first), bool)
            if length == 1:  # a lone < or > is no n-gram
                keep = (following[first] > 1) & (following[first - 1] > 1)
            owners.append(word_of[first[keep]])
            found.append(hashes[keep])
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    return owner[order], np.concatenate(found)[order].astype(np.int64) % buckets

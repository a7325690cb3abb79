"""Stochastic gradient descent with negative sampling.

A word's input vector is built once as it enters the window, and what it learnt is written back once as it leaves.
All of a window's words share one set of negatives, so those few output rows stay in the first-level cache.
Threads share the matrices with no locks, as in word2vec.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from srsadapt.training.native.simd import LINE, STRIDE, load, multiply_add, prefetch, splat, store, total

OUTPUTS = 6  # rows that one step holds in registers: the word and five negatives
END, UNKNOWN = -1, -2  # in `Tables.word_of`
SIGMOID_RANGE, SIGMOID_STEPS = 8, 1024
_SPARE_ROWS = 3  # a zero row, and CBOW's mean before and after a step


class Tables(NamedTuple):
    """What the kernel only reads."""

    word_of: np.ndarray  # by a token's id
    keep: np.ndarray  # by word: the chance of surviving subsampling, out of 2**32
    alias: np.ndarray  # by word: Walker's threshold out of 2**32, and the other word
    first_part: np.ndarray  # by word: where its rows start in the next three; empty without n-grams
    part_row: np.ndarray
    part_weight: np.ndarray  # the row's share in the word's vector
    part_gain: np.ndarray  # how many times the word's update is added to the row
    sigmoid: np.ndarray


def scratch_rows(window: int) -> int:
    return _SPARE_ROWS + 2 * (2 * window + 1)


@njit(inline="always")
def _next(state: int) -> int:
    return state * 6364136223846793005 + 1442695040888963407


@njit(inline="always")
def _bits(state: int) -> int:
    return (state >> 32) & 0xFFFFFFFF


@njit("void(intp, float32, intp, float32, intp)", cache=True)
def _blend(target: int, kept: float, source: int, added: float, size: int) -> None:
    """target = kept * target + added * source"""
    a, b, zero = splat(kept), splat(added), splat(0)
    for at in range(0, size, STRIDE):
        store(target + at, multiply_add(b, load(source + at), multiply_add(a, load(target + at), zero)))


@njit(inline="always")
def _prefetch_row(row: int, size: int) -> None:
    for at in range(0, size, LINE):
        prefetch(row + at)


@njit(inline="always")
def _chance(sigmoid: np.ndarray, score: float) -> float:
    place = (score + np.float32(SIGMOID_RANGE)) * np.float32(SIGMOID_STEPS / (2 * SIGMOID_RANGE))
    return sigmoid[np.uint32(min(place, np.float32(SIGMOID_STEPS)) if place > 0 else np.float32(0))]  # type: ignore[no-any-return]


@njit(inline="always")
def _step(h: int, rows: np.ndarray, rates: np.ndarray, at: int, label: float, size: int, sigmoid: np.ndarray) -> None:
    """Move the input vector at `h` and six output rows down the gradient. Only the first can have the label 1."""
    r0, r1, r2, r3, r4, r5 = rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], rows[at + 5]
    s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
    for i in range(0, size, STRIDE):
        x = load(h + i)
        s0, s1 = multiply_add(x, load(r0 + i), s0), multiply_add(x, load(r1 + i), s1)
        s2, s3 = multiply_add(x, load(r2 + i), s2), multiply_add(x, load(r3 + i), s3)
        s4, s5 = multiply_add(x, load(r4 + i), s4), multiply_add(x, load(r5 + i), s5)
    g0 = splat(rates[at] * (label - _chance(sigmoid, total(s0))))
    g1 = splat(-rates[at + 1] * _chance(sigmoid, total(s1)))
    g2 = splat(-rates[at + 2] * _chance(sigmoid, total(s2)))
    g3 = splat(-rates[at + 3] * _chance(sigmoid, total(s3)))
    g4 = splat(-rates[at + 4] * _chance(sigmoid, total(s4)))
    g5 = splat(-rates[at + 5] * _chance(sigmoid, total(s5)))
    for i in range(0, size, STRIDE):
        x = load(h + i)
        o0, o1, o2, o3, o4, o5 = load(r0 + i), load(r1 + i), load(r2 + i), load(r3 + i), load(r4 + i), load(r5 + i)
        moved = multiply_add(g2, o2, multiply_add(g1, o1, multiply_add(g0, o0, x)))
        store(h + i, multiply_add(g5, o5, multiply_add(g4, o4, multiply_add(g3, o3, moved))))
        store(r0 + i, multiply_add(g0, x, o0))
        store(r1 + i, multiply_add(g1, x, o1))
        store(r2 + i, multiply_add(g2, x, o2))
        store(r3 + i, multiply_add(g3, x, o3))
        store(r4 + i, multiply_add(g4, x, o4))
        store(r5 + i, multiply_add(g5, x, o5))


@njit(nogil=True, cache=True, error_model="numpy")
def train_chunk(
    ids: np.ndarray,
    tables: Tables,
    inputs: np.ndarray,
    outputs: np.ndarray,
    scratch: np.ndarray,
    window: int,
    negatives: int,
    cbow: bool,
    first_rate: float,
    last_rate: float,
    state: int,
) -> None:
    word_of, keep, alias, first_part, part_row, part_weight, part_gain, sigmoid = tables
    size, slots = 4 * inputs.shape[1], 2 * window + 1
    input_0, output_0, zero_row = (
        np.intp(inputs.ctypes.data),
        np.intp(outputs.ctypes.data),
        np.intp(scratch.ctypes.data),
    )
    mean, mean_before, ring = zero_row + size, zero_row + 2 * size, zero_row + _SPARE_ROWS * size
    has_parts = len(first_part) > 0

    words, line_of, vector_of = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32), np.empty(len(ids), np.intp)
    count = line = 0
    for token in ids:
        word, state = word_of[token], _next(state)
        line += word == END
        if word >= 0 and _bits(state) <= keep[word]:
            words[count], line_of[count] = word, line
            vector_of[count] = ring + 2 * (count % slots) * size if has_parts else input_0 + word * size
            count += 1

    width = -(-(negatives + 1) // OUTPUTS) * OUTPUTS
    rows, rates = np.empty(width, np.intp), np.zeros(width, np.float32)
    coming = np.empty(width, np.intp)
    for k in range(width):
        rows[k] = coming[k] = zero_row
    for centre in range(-window - 1, count + window):
        # The next step's rows are drawn now, so that they are in the cache by then.
        rows, coming = coming, rows
        if 0 <= centre + 1 < count:
            for k in range(negatives + 1):
                state = _next(state)
                drawn = _bits(state) * len(keep) >> 32
                state = _next(state)
                drawn = drawn if _bits(state) <= alias[drawn, 0] else alias[drawn, 1]
                coming[k] = output_0 + (drawn if k else words[centre + 1]) * size
                _prefetch_row(coming[k], size)

        entering, leaving = centre + window, centre - window
        if entering + 1 < count and not has_parts:
            _prefetch_row(vector_of[entering + 1], size)
        if has_parts and 0 <= entering < count:
            vector, first = vector_of[entering], first_part[words[entering]]
            for part in range(first, first_part[words[entering] + 1]):
                _blend(vector, part > first, input_0 + part_row[part] * size, part_weight[part], size)
            _blend(vector + size, 0, vector, 1, size)  # a copy, to tell later what was learnt

        if 0 <= centre < count:
            rate = first_rate + (last_rate - first_rate) * centre / count
            for k in range(negatives + 1):
                rates[k] = rate
                if k and rows[k] == rows[0]:  # the word is no negative of itself
                    rows[k], rates[k] = zero_row, 0
            state = _next(state)
            reach = 1 + (_bits(state) * window >> 32)
            low, high = max(0, centre - reach), min(count - 1, centre + reach)
            while line_of[low] != line_of[centre]:
                low += 1
            while line_of[high] != line_of[centre]:
                high -= 1
            if cbow and high > low:
                for other in range(low, high + 1):
                    if other != centre:
                        _blend(mean, other > low + (low == centre), vector_of[other], 1 / (high - low), size)
                _blend(mean_before, 0, mean, 1, size)
            for other in range(low, high + 1):
                # Skip-gram takes a step for each neighbour, and CBOW one for their mean.
                if high > low and (other == centre) == cbow:
                    for at in range(0, width, OUTPUTS):
                        _step(mean if cbow else vector_of[other], rows, rates, at, np.float32(at == 0), size, sigmoid)
            if cbow and high > low:
                _blend(mean, 1, mean_before, -1, size)
                for other in range(low, high + 1):
                    if other != centre:
                        _blend(vector_of[other], 1, mean, 1, size)

        if has_parts and 0 <= leaving < count:
            vector = vector_of[leaving]
            _blend(vector, 1, vector + size, -1, size)
            for part in range(first_part[words[leaving]], first_part[words[leaving] + 1]):
                _blend(input_0 + part_row[part] * size, 1, vector, part_gain[part], size)

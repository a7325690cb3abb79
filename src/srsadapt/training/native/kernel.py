"""Stochastic gradient descent with negative sampling.

A word's input vector is built once as it enters the window, and what it learnt is written back once as it leaves.
All of a window's words share one set of negatives, so those few output rows stay in the first-level cache. CBOW has
one step a window, and gets the same saving by drawing most of its negatives from those of recent windows.

Threads share the matrices with no locks, as in word2vec. The commonest rows would then spend their time moving
between the cores' caches, so each thread keeps its own copies of the commonest words' vectors, and merges a copy
after every few uses. With n-grams, that also spares building those vectors each time.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from srsadapt.compiling import compiled
from srsadapt.training.native.simd import STRIDE, load, multiply_add, prefetch, splat, store, total

OUTPUTS = 6  # rows that one step holds in registers: the word and five negatives
END, UNKNOWN = -1, -2  # in `Tables.word_of`
SIGMOID_RANGE, SIGMOID_STEPS = 8, 1024
_POOL = 64  # recent negatives
_FRESH_IN_CBOW = 3  # one negative in so many is newly drawn
_PREFETCHED = 32  # of a word's n-gram rows
_SPARE_ROWS = 3  # a zero row, and CBOW's mean before and after a step


class Tables(NamedTuple):
    """What the kernel only reads."""

    word_of: np.ndarray  # by a token's id
    keep: np.ndarray  # by word: the probability of surviving subsampling, out of 2**32
    alias: np.ndarray  # by word: Walker's threshold out of 2**32, and the other word
    first_part: np.ndarray  # by word: where its rows start in the next three; empty without n-grams
    part_row: np.ndarray
    part_weight: np.ndarray  # the row's share in the word's vector
    part_gain: np.ndarray  # how many times the word's update is added to the row
    sigmoid: np.ndarray


class Copies(NamedTuple):
    """One thread's copies of the first words' input or output vectors."""

    rows: np.ndarray  # two for each: the copy, and the vector as it was at the last merge
    uses_left: np.ndarray  # before the next merge
    uses: int


def scratch_rows(window: int) -> int:
    return _SPARE_ROWS + 2 * (2 * window + 1)


@njit(inline="always")
def _next(state: int) -> int:
    """Knuth's linear congruential generator."""
    return state * 6364136223846793005 + 1442695040888963407


@njit(inline="always")
def _bits(state: int) -> int:
    """Its upper 32 bits, which are the random ones."""
    return (state >> 32) & 0xFFFFFFFF


@compiled("void(intp, float32, intp, float32, intp)")
def _blend(target: int, kept: float, source: int, added: float, size: int) -> None:
    """target = kept * target + added * source. To start a sum, `kept` is 0 or False."""
    a, b, zero = splat(kept), splat(added), splat(0)
    for at in range(0, size, STRIDE):
        store(target + at, multiply_add(b, load(source + at), multiply_add(a, load(target + at), zero)))


@compiled()
def _merge(shared: int, copy: int, size: int) -> None:
    """Add what a thread's copy has learnt to the shared row, and start the copy afresh from that."""
    one, minus_one = splat(1), splat(-1)
    for at in range(0, size, STRIDE):
        learnt = multiply_add(minus_one, load(copy + size + at), load(copy + at))
        merged = multiply_add(one, learnt, load(shared + at))
        store(shared + at, merged)
        store(copy + at, merged)
        store(copy + size + at, merged)


@njit(inline="always")
def _is_due(word: int, uses_left: np.ndarray, uses: int) -> bool:
    """Count one use of a word's copy, and say whether to merge it now."""
    due = uses_left[word] <= 0
    uses_left[word] = (uses if due else uses_left[word]) - 1
    return due  # type: ignore[no-any-return]


@njit(inline="always")
def _use(word: int, matrix: int, copies: int, uses_left: np.ndarray, uses: int, size: int) -> int:
    """The address at which this thread works on a vector that is one row."""
    if word >= len(uses_left):
        return matrix + word * size
    if _is_due(word, uses_left, uses):
        _merge(matrix + word * size, copies + 2 * word * size, size)
    return copies + 2 * word * size


@compiled()
def _write_back(
    vector: int, first: int, last: int, rows: np.ndarray, gains: np.ndarray, matrix: int, size: int
) -> None:
    """Add what a word's vector has learnt to each of its rows. The vector is used up."""
    _blend(vector, 1, vector + size, -1, size)
    for part in range(first, last):
        _blend(matrix + rows[part] * size, 1, vector, gains[part], size)


@njit(inline="always")
def _probability(sigmoid: np.ndarray, score: float) -> float:
    place = (score + np.float32(SIGMOID_RANGE)) * np.float32(SIGMOID_STEPS / (2 * SIGMOID_RANGE))
    place = min(place, np.float32(SIGMOID_STEPS)) if place > 0 else np.float32(0)  # NaN too becomes 0
    return sigmoid[np.uint32(place)]  # type: ignore[no-any-return]


@njit(inline="always")
def _step(
    h: int, rows: np.ndarray, rates: np.ndarray, at: int, size: int, sigmoid: np.ndarray, soon: np.ndarray, due: int
) -> None:
    """Move the input vector at `h` and the six output rows from `at` down the gradient. Row 0 is the true word.

    Meanwhile four rows of `soon` are fetched a line at a time. Asked for all at once, they would stall the processor.
    """
    p0, p1, p2, p3 = soon[due], soon[due + 1], soon[due + 2], soon[due + 3]
    r0, r1, r2, r3, r4, r5 = rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], rows[at + 5]
    s0 = s1 = s2 = s3 = s4 = s5 = splat(0)
    for i in range(0, size, STRIDE):
        prefetch(p0 + i)
        prefetch(p1 + i)
        x = load(h + i)
        s0, s1 = multiply_add(x, load(r0 + i), s0), multiply_add(x, load(r1 + i), s1)
        s2, s3 = multiply_add(x, load(r2 + i), s2), multiply_add(x, load(r3 + i), s3)
        s4, s5 = multiply_add(x, load(r4 + i), s4), multiply_add(x, load(r5 + i), s5)
    g0 = splat(rates[at] * (np.float32(at == 0) - _probability(sigmoid, total(s0))))
    g1 = splat(-rates[at + 1] * _probability(sigmoid, total(s1)))
    g2 = splat(-rates[at + 2] * _probability(sigmoid, total(s2)))
    g3 = splat(-rates[at + 3] * _probability(sigmoid, total(s3)))
    g4 = splat(-rates[at + 4] * _probability(sigmoid, total(s4)))
    g5 = splat(-rates[at + 5] * _probability(sigmoid, total(s5)))
    for i in range(0, size, STRIDE):
        prefetch(p2 + i)
        prefetch(p3 + i)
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


@compiled()
def _thinned(ids: np.ndarray, word_of: np.ndarray, keep: np.ndarray, state: int) -> tuple[np.ndarray, np.ndarray, int]:
    """The words that survive subsampling, the line of each, and the generator's new state."""
    words, line_of = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    count = line = 0
    for token in ids:
        word, state = word_of[token], _next(state)
        if word == END:
            line += 1
        if word >= 0 and _bits(state) <= keep[word]:
            words[count], line_of[count] = word, line
            count += 1
    return words[:count], line_of[:count], state


@compiled(nogil=True, error_model="numpy")
def train_chunk(
    ids: np.ndarray,
    tables: Tables,
    inputs: np.ndarray,
    outputs: np.ndarray,
    input_copies: Copies,
    output_copies: Copies,
    scratch: np.ndarray,
    window: int,
    negatives: int,
    cbow: bool,
    first_rate: float,
    last_rate: float,
    state: int,
) -> None:
    """Slide the window over some tokens. Rows are given by their addresses, and `size` is a row's in bytes."""
    word_of, keep, alias, first_part, part_row, part_weight, part_gain, sigmoid = tables
    size, slots, has_parts = 4 * inputs.shape[1], 2 * window + 1, len(first_part) > 0
    input_0, input_copy_0 = np.intp(inputs.ctypes.data), np.intp(input_copies.rows.ctypes.data)
    output_0, output_copy_0 = np.intp(outputs.ctypes.data), np.intp(output_copies.rows.ctypes.data)
    input_uses, output_uses, uses = input_copies.uses_left, output_copies.uses_left, input_copies.uses
    zero_row = np.intp(scratch.ctypes.data)
    mean, mean_before, ring = zero_row + size, zero_row + 2 * size, zero_row + _SPARE_ROWS * size

    words, line_of, state = _thinned(ids, word_of, keep, state)
    count = len(words)

    width = (negatives // OUTPUTS + 1) * OUTPUTS  # the word and its negatives, rounded up to whole steps
    rows, coming, rates = np.empty(width, np.intp), np.empty(width, np.intp), np.zeros(width, np.float32)
    pool, soon = np.empty(_POOL, np.intp), np.empty(width + _PREFETCHED + 8, np.intp)
    vector_of = np.empty(count, np.intp)
    for k in range(width):
        rows[k] = coming[k] = zero_row
    drawn, next_rebuilds = 0, False
    for centre in range(-window - 1, count + window):
        entering, leaving = centre + window, centre - window

        # The next position's rows are chosen now, so that they are in the cache by then.
        rows, coming = coming, rows
        queued = due = 0
        for k in range(negatives + 1 if 0 <= centre + 1 < count else 0):
            state = _next(state)
            if k and cbow and drawn >= _POOL and (centre + k) % _FRESH_IN_CBOW:
                coming[k] = pool[_bits(state) % _POOL]
                continue
            word, state = _bits(state) * len(keep) >> 32, _next(state)
            if k == 0:
                word = words[centre + 1]
            elif _bits(state) > alias[word, 0]:
                word = alias[word, 1]
            soon[queued] = coming[k] = _use(word, output_0, output_copy_0, output_uses, uses, size)
            queued += 1
            if k:
                pool[drawn % _POOL], drawn = coming[k], drawn + 1

        # So is the input vector of the word that enters the window next.
        rebuilds, next_rebuilds = next_rebuilds, False
        if entering + 1 < count and has_parts:
            word = words[entering + 1]
            is_copied = word < len(input_uses)
            vector = input_copy_0 + 2 * word * size if is_copied else ring + 2 * ((entering + 1) % slots) * size
            soon[queued] = vector_of[entering + 1] = vector
            queued += 1
            next_rebuilds = not is_copied or _is_due(word, input_uses, uses)
            for part in range(first_part[word], first_part[word + 1] if next_rebuilds else 0):
                soon[queued] = input_0 + part_row[part] * size
                queued = min(queued + 1, width + _PREFETCHED)
        elif entering + 1 < count:
            vector = _use(words[entering + 1], input_0, input_copy_0, input_uses, uses, size)
            soon[queued] = vector_of[entering + 1] = vector
            queued += 1
        for k in range(queued, queued + 4):
            soon[k] = mean

        # Build the entering word's vector from its n-grams.
        if rebuilds:
            word, vector = words[entering], vector_of[entering]
            if word < len(input_uses):
                _write_back(vector, first_part[word], first_part[word + 1], part_row, part_gain, input_0, size)
            for part in range(first_part[word], first_part[word + 1]):
                _blend(vector, part > first_part[word], input_0 + part_row[part] * size, part_weight[part], size)
            _blend(vector + size, 0, vector, 1, size)  # to tell later what was learnt

        # Train on the window, which is cut at random, and at the ends of the line.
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
                first_neighbour = low + 1 if low == centre else low
                for other in range(low, high + 1):
                    if other != centre:
                        _blend(mean, other > first_neighbour, vector_of[other], 1 / (high - low), size)
                _blend(mean_before, 0, mean, 1, size)
            for other in range(low, high + 1):
                # Skip-gram takes a step for each neighbour, and CBOW one for their mean.
                if high > low and (other == centre) == cbow:
                    for at in range(0, width, OUTPUTS):
                        _step(mean if cbow else vector_of[other], rows, rates, at, size, sigmoid, soon, due)
                        due = min(due + 4, queued)
            if cbow and high > low:
                _blend(mean, 1, mean_before, -1, size)
                for other in range(low, high + 1):
                    if other != centre:
                        _blend(vector_of[other], 1, mean, 1, size)

        # Hand what the leaving word has learnt to its n-grams. A copied word does that when it is next built.
        if has_parts and 0 <= leaving < count and words[leaving] >= len(input_uses):
            word = words[leaving]
            _write_back(vector_of[leaving], first_part[word], first_part[word + 1], part_row, part_gain, input_0, size)

"""Stochastic gradient descent with negative sampling.

A word's input vector is built once as it enters the window, and what it learnt is written back once as it leaves.
All of a window's words share one set of negatives, so those few output rows stay in the first-level cache. CBOW
draws most of them from those of recent windows, which are still in the second. Skip-gram would lose a little quality.

Threads share the matrices with no locks, as in word2vec. The commonest rows would then spend their time moving
between the cores' caches, so each thread keeps its own copies of the commonest words' vectors, and merges a copy
after every few uses. With n-grams, that also spares building those vectors each time.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from srsadapt.compiling import compiled
from srsadapt.training.native.simd import STRIDE, load, multiply_add, splat, store
from srsadapt.training.native.steps import AT_ONCE, OUTPUTS, Step, Workspace, cbow_step, skip_gram_step

END, UNKNOWN = -1, -2  # in `Tables.word_of`
_POOL = 64  # recent negatives
_FRESH = 3  # one negative in so many is newly drawn
_PREFETCHED = 32  # of a word's n-gram rows
_SPARE_ROWS = 2  # a zero row, and CBOW's mean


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


class _Lists(NamedTuple):
    """What one call works with, apart from the matrices. The window's loop can allocate nothing."""

    words: np.ndarray  # by place in the thinned text, as are the next two
    line_of: np.ndarray
    vector_of: np.ndarray
    near: np.ndarray  # the vectors of the centre's neighbours
    rows: np.ndarray  # the outputs of the centre and its negatives
    coming: np.ndarray  # those of the next centre
    rates: np.ndarray  # for each of `rows`
    pool: np.ndarray  # recent negatives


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
def _six(rows: np.ndarray, at: int) -> tuple:
    return rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], rows[at + 5]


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
    """Train on some tokens."""
    words, line_of, state = _thinned(ids, tables.word_of, tables.keep, state)
    width = (negatives // OUTPUTS + 1) * OUTPUTS  # the word and its negatives, rounded up to whole steps
    lists = _Lists(
        words=words,
        line_of=line_of,
        vector_of=np.empty(len(words), np.intp),
        near=np.empty(2 * window + 1, np.intp),
        rows=np.empty(width, np.intp),
        coming=np.empty(width, np.intp),
        rates=np.zeros(width, np.float32),
        pool=np.empty(_POOL, np.intp),
    )
    soon = np.empty(width + _PREFETCHED + 8, np.intp)
    workspace = Workspace(tables.sigmoid, np.empty((AT_ONCE, OUTPUTS), np.float32), soon)
    matrices = inputs, outputs, input_copies, output_copies, scratch
    _slide_window(lists, workspace, tables, matrices, window, negatives, cbow, first_rate, last_rate, state)


# With Numba's runtime, each use of an array would count a reference, in an atomic operation that stalls the processor.
@compiled(error_model="numpy", _nrt=False)
def _slide_window(
    lists: _Lists,
    workspace: Workspace,
    tables: Tables,
    matrices: tuple,
    window: int,
    negatives: int,
    cbow: bool,
    first_rate: float,
    last_rate: float,
    state: int,
) -> None:
    """Rows are given by their addresses, and `size` is a row's in bytes."""
    words, line_of, vector_of, near, rows, coming, rates, pool = lists
    _, keep, alias, first_part, part_row, part_weight, part_gain, _ = tables
    inputs, outputs, input_copies, output_copies, scratch = matrices
    size, slots, has_parts = 4 * inputs.shape[1], 2 * window + 1, len(first_part) > 0
    input_0, input_copy_0 = np.intp(inputs.ctypes.data), np.intp(input_copies.rows.ctypes.data)
    output_0, output_copy_0 = np.intp(outputs.ctypes.data), np.intp(output_copies.rows.ctypes.data)
    input_uses, output_uses, uses = input_copies.uses_left, output_copies.uses_left, input_copies.uses
    zero_row = np.intp(scratch.ctypes.data)
    mean, ring = zero_row + size, zero_row + _SPARE_ROWS * size
    count, width, soon = len(words), len(rows), workspace.soon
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
            if cbow and k and drawn >= _POOL and (centre + k) % _FRESH:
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
            neighbours = 0
            for other in range(low, high + 1):
                near[neighbours] = vector_of[other]
                neighbours += other != centre  # so the centre is written over
            for at in range(0, width if neighbours else 0, OUTPUTS):
                step = Step(_six(rows, at), _six(rates, at), at == 0, size, queued)
                if cbow:
                    due = cbow_step(near, neighbours, mean, step, workspace, due)
                else:
                    for first in range(0, neighbours, AT_ONCE):
                        due = skip_gram_step(near, first, min(neighbours, first + AT_ONCE), step, workspace, due)

        # Hand what the leaving word has learnt to its n-grams. A copied word does that when it is next built.
        if has_parts and 0 <= leaving < count and words[leaving] >= len(input_uses):
            word = words[leaving]
            _write_back(vector_of[leaving], first_part[word], first_part[word + 1], part_row, part_gain, input_0, size)

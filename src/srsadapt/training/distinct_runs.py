"""The distinct runs of non-space bytes in a block of text. They are a tenth of all, and only they go through Python."""

import numpy as np

from srsadapt.compiling import compiled

_SPACE, _TAB, _RETURN = b" \t\r"
_SLOTS = 1 << 16  # few enough for the cache. Once half are taken, a new run is listed each time that it occurs
_FNV_PRIME = np.uint32(16777619)


def distinct_runs(text: bytes) -> tuple[list[bytes], np.ndarray]:
    """The items of `text.split()` with few or no repeats, in their order, and each item's place among them."""
    joined, places = _number_runs(np.frombuffer(text + b" ", np.uint8))
    return joined.tobytes().split(), places


@compiled(nogil=True)
def _number_runs(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct runs, with a space after each, and every run's number. The text ends with a space."""
    table = np.zeros(_SLOTS, np.int32)  # a run's number, plus one
    joined, starts = np.empty(len(text), np.uint8), np.zeros(len(text) // 2 + 2, np.int32)
    places = np.empty(len(text) // 2 + 1, np.int32)
    count = distinct = length = 0
    hashed = np.uint32(0)
    for byte in text:
        # Each run is written after the known ones, and stays there if it proves to be new.
        start = starts[distinct]
        if byte > _SPACE or not (byte == _SPACE or _TAB <= byte <= _RETURN):
            joined[np.uint64(start + length)] = byte
            hashed = np.uint32((hashed ^ byte) * _FNV_PRIME)
            length += 1
            continue
        if not length:
            continue
        joined[start + length] = _SPACE
        slot = (hashed ^ hashed >> 15) & (_SLOTS - 1)
        while table[slot]:
            known, same = starts[table[slot] - 1], 0
            while same <= length and joined[np.uint64(known + same)] == joined[np.uint64(start + same)]:
                same += 1
            if same > length:
                break
            slot = (slot + 1) & (_SLOTS - 1)
        places[count] = table[slot] - 1
        if not table[slot]:
            places[count] = distinct
            distinct += 1
            starts[distinct] = start + length + 1
            if distinct <= _SLOTS // 2:
                table[slot] = distinct
        count += 1
        length, hashed = 0, np.uint32(0)
    return joined[: starts[distinct]], places[:count]


@compiled(nogil=True)
def ids_in_order(ids: np.ndarray, sizes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The ids of all the runs, from those of the distinct ones, of which each has `sizes` many."""
    ends = np.cumsum(sizes)
    result, at = np.empty(sizes[places].sum(), np.int32), 0
    for place in places:
        for source in range(ends[place] - sizes[place], ends[place]):
            result[at] = ids[source]
            at += 1
    return result

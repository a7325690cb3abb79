"""Short names for a model's weights, so that a result says which model gave it."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from xxhash import xxh3_64

_PIECE_BYTES = 1 << 16
_PIECES = 512


def file_digest(paths: Iterable[Path]) -> str:
    """Of a file's size and bytes. Past 32 MB, evenly spread pieces stand for it: a look-up does not read it all."""
    state = xxh3_64()
    for path in paths:
        size = path.stat().st_size
        state.update(b"%d" % size)
        with path.open("rb") as file:
            for start in range(0, size, max(_PIECE_BYTES, size // _PIECES)):
                file.seek(start)
                state.update(file.read(_PIECE_BYTES))
    return state.hexdigest()


def array_digest(arrays: Iterable[np.ndarray], keys: Iterable[str] = ()) -> str:
    state = xxh3_64("\0".join(keys).encode(errors="surrogatepass"))
    for array in arrays:
        state.update(np.ascontiguousarray(array).data)
    return state.hexdigest()

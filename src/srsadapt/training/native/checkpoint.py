"""The matrices after the last finished epoch, so that a killed run goes on from there."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import xxhash

from srsadapt import files

_HEADER = struct.Struct("<32sqQ")  # the run's key, epochs done, checksum


class Checkpoint:
    """Two files take turns, and a checksum shows which are whole. Syncing to disk could take an epoch's time."""

    def __init__(self, output: Path, key: str) -> None:
        self._folder = output.with_name(f"{output.name}.checkpoint")
        self._key = key.encode().ljust(32)[:32]

    def save(self, epochs_done: int, matrices: Sequence[np.ndarray]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{epochs_done % 2}.state"
        try:
            with files.naming_failure(path), path.open("r+b" if path.exists() else "wb") as file:
                file.write(_HEADER.pack(self._key, epochs_done, _checksum(matrices)))
                file.writelines(matrix.data for matrix in matrices)
        except OSError:
            path.unlink(missing_ok=True)  # it may be what has filled the disk
            raise

    def restore(self, matrices: Sequence[np.ndarray]) -> int:
        """The epochs done. If that is 0, the matrices hold nothing of use."""
        headers: list[tuple] = []
        for path in self._folder.glob("[01].state"):
            with path.open("rb") as file:
                headers.append((*_HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size)), path))
        for _, epochs_done, checksum, path in sorted((h for h in headers if h[0] == self._key), reverse=True):
            with path.open("rb") as file:
                file.seek(_HEADER.size)
                for matrix in matrices:
                    file.readinto(matrix.data)
            if _checksum(matrices) == checksum:
                return int(epochs_done)
            for matrix in matrices:
                matrix.fill(0)
        return 0

    def remove(self) -> None:
        for path in self._folder.glob("[01].state"):
            path.unlink()
        with suppress(OSError):
            self._folder.rmdir()


def _checksum(matrices: Sequence[np.ndarray]) -> int:
    digest = xxhash.xxh3_64()
    for matrix in matrices:
        digest.update(matrix.data)
    return digest.intdigest()

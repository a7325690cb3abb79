"""The matrices after the last finished epoch, so that a killed run goes on from there."""

import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import xxhash

from srsadapt import files

_HEADER = struct.Struct("<32sqQ")  # the run's key in hexadecimal, epochs done, checksum


class Checkpoint:
    """Two files take turns, and a checksum shows which are whole. Syncing to disk could take an epoch's time."""

    def __init__(self, output: Path, key: str) -> None:
        self._folder = checkpoint_folder(output)
        self._paths = state_files(output)
        self._key = key.encode()

    def save(self, epochs_done: int, matrices: Sequence[np.ndarray]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._paths[epochs_done % 2]
        try:
            with files.naming_failure(path), path.open("r+b" if path.exists() else "wb") as file:
                file.write(_HEADER.pack(self._key, epochs_done, _checksum(matrices)))
                file.writelines(matrix.data for matrix in matrices)
        except OSError:
            path.unlink(missing_ok=True)  # it may be what has filled the disk
            raise

    def restore(self, matrices: Sequence[np.ndarray]) -> int:
        """The epochs done. If that is 0, the matrices hold nothing of use."""
        saved = []
        for path in self._paths:
            key, epochs_done, checksum = _header(path)
            if key == self._key:
                saved.append((epochs_done, checksum, path))
        for epochs_done, checksum, path in sorted(saved, reverse=True):
            with path.open("rb") as file:
                file.seek(_HEADER.size)
                for matrix in matrices:
                    file.readinto(matrix.data)
            if _checksum(matrices) == checksum:
                return epochs_done
            for matrix in matrices:
                matrix.fill(0)
        return 0

    def remove(self) -> None:
        for path in self._paths:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self._folder.rmdir()


def checkpoint_folder(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint")


def state_files(output: Path) -> list[Path]:
    return [checkpoint_folder(output) / f"{turn}.state" for turn in (0, 1)]


def is_state_file(path: Path) -> bool:
    """Whether it is the state of some run, whole or not."""
    key, _, _ = _header(path)
    return bool(re.fullmatch(rb"[0-9a-f]{32}", key))


def _header(path: Path) -> tuple[bytes, int, int]:
    """A file that is missing or cut short has the key of no run."""
    start = b""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(_HEADER.size)
    return _HEADER.unpack(start.ljust(_HEADER.size))


def _checksum(matrices: Sequence[np.ndarray]) -> int:
    digest = xxhash.xxh3_64()
    for matrix in matrices:
        digest.update(matrix.data)
    return digest.intdigest()

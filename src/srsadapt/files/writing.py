"""Writing a file whole or not at all."""

import glob
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from srsadapt.errors import InputError


@contextmanager
def atomic_path(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """A path beside `path` to write to. It takes `path`'s place only if the block ends well."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}.{secrets.token_hex(4)}-{path.name}")
    try:
        yield partial
        if sync:  # so that it outlives a power cut too
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write the whole file or nothing. A file that already holds these bytes is left alone."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    with atomic_path(path) as partial:
        partial.write_bytes(data)


def _remove_leftovers(path: Path) -> None:
    """A process that was killed may have left gigabytes of this file."""
    for leftover in path.parent.glob(f".partial-*.*-{glob.escape(path.name)}"):
        import psutil

        writer = leftover.name.removeprefix(".partial-").partition(".")[0]
        if writer.isdecimal() and not psutil.pid_exists(int(writer)):
            leftover.unlink(missing_ok=True)


@contextmanager
def create_bytes(path: Path, *, sweep: bool = True) -> Iterator[IO[bytes]]:
    """Write a file atomically, compressed if its name says so. Equal content gives equal bytes.

    It is for corpora and models, which can be made again, so it does not wait for the disk.
    """
    from xopen import xopen

    if sweep:
        _remove_leftovers(path)
    with atomic_path(path, sync=False) as partial, xopen(partial, "wb", threads=0) as file:
        yield file


def writable_folder(folder: Path) -> None:
    """Make it now, so that a path that cannot be written to does not cost a long run."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the name of a folder to write to.")
    with scratch_beside(folder / "file"):
        pass


@contextmanager
def scratch_beside(path: Path) -> Iterator[IO[bytes]]:
    """A file that is gone when the process is, on the disk that the output must fit on: /tmp is often small."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as file:
        yield file

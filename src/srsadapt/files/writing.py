"""Writing a file whole or not at all."""

import glob
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from srsadapt.errors import InputError

_WORTH_SWEEPING_BYTES = 100_000  # to look for leftovers is to list the folder, and some hold many small files


@contextmanager
def naming_failure(path: Path) -> Iterator[None]:
    """A full disk names no file, and a temporary one's name would mean nothing to the user."""
    try:
        yield
    except OSError as error:
        named = Path(os.fsdecode(error.filename)).name if error.filename else ""
        if error.errno and (not error.filename or named.startswith(".partial-")):
            error.filename = str(path)
        raise


@contextmanager
def partial_path(path: Path, *, sweep: bool = True) -> Iterator[Path]:
    """A hidden name beside `path`, whose file goes when the block ends. `sweep` removes those of killed processes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if sweep:
        _remove_leftovers(path)
    partial = path.with_name(f".partial-{os.getpid()}.{secrets.token_hex(4)}-{path.name}")
    with naming_failure(path):
        try:
            yield partial
        finally:
            partial.unlink(missing_ok=True)


def _remove_leftovers(path: Path) -> None:
    for leftover in path.parent.glob(f".partial-*.*-{glob.escape(path.name)}"):
        import psutil  # here, as there is seldom one

        writer_pid = leftover.name.removeprefix(".partial-").partition(".")[0]
        if writer_pid.isdecimal() and not psutil.pid_exists(int(writer_pid)):
            leftover.unlink(missing_ok=True)


@contextmanager
def atomic_path(path: Path, *, sync: bool = True, sweep: bool = True) -> Iterator[Path]:
    """A path beside `path` to write to. It takes `path`'s place only if the block ends well."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file to write.")
    with partial_path(path, sweep=sweep) as partial:
        yield partial
        if sync:  # so that it outlives a power cut too
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
        partial.replace(path)


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Write all the files, and only then put them in place, in order. An unchanged one is left alone."""
    with ExitStack() as stack:
        for path, content in reversed(list(contents.items())):
            data = content.encode() if isinstance(content, str) else content
            is_unchanged = path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
            if not is_unchanged:
                partial = stack.enter_context(atomic_path(path, sweep=len(data) > _WORTH_SWEEPING_BYTES))
                partial.write_bytes(data)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write one file, whole or not at all."""
    write_together({path: content})


@contextmanager
def create_bytes(path: Path, *, sweep: bool = True) -> Iterator[IO[bytes]]:
    """Write a file atomically, compressed if its name says so.

    It is for models and harvested replies, which can be made again, so it does not wait for the disk.
    """
    with atomic_path(path, sync=False, sweep=sweep) as partial, compressed_by_name(partial) as file:
        yield file


def compressed_by_name(path: Path) -> IO[bytes]:
    """Open a file for writing, compressed if its name says so. Equal content gives equal bytes."""
    from xopen import xopen

    return xopen(path, "wb", threads=0)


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
    with naming_failure(path.parent), tempfile.TemporaryFile(prefix=".partial-", dir=path.parent) as file:
        yield file

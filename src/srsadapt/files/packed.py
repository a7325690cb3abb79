"""Reading files that may be compressed or zipped."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from srsadapt.errors import InputError

ZIP_MAGIC = b"PK\x03\x04"
_ZIP_NOTES = re.compile(r"__MACOSX|(^|/)(\.|readme|licen[cs]e)|\.(json|md|pdf)$", re.IGNORECASE)
_COMPRESSION = {
    b"\x1f\x8b": "gz",
    **{b"BZh%d" % n: "bz2" for n in range(1, 10)},
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
}


def starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def is_packed(path: Path) -> bool:
    return any(starts_with(path, magic) for magic in (ZIP_MAGIC, *_COMPRESSION))


@contextmanager
def naming_damage(name: object) -> Iterator[None]:
    """Turn a decompressor's complaint into an error that names the file."""
    try:
        yield
    except Exception as error:
        damaged = (
            isinstance(error, EOFError | zlib.error | lzma.LZMAError | zipfile.BadZipFile)
            or type(error).__module__.startswith(("isal", "igzip", "zlib_ng", "backports.zstd", "compression", "_zstd"))
            or (isinstance(error, OSError) and error.errno is None)  # how gzip and bz2 report bad data
        )
        if not damaged:
            raise
        raise InputError(f"{name} is cut short or damaged ({error}). Download or copy it again.") from error


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """The content of a plain, gzip, bzip2, xz or zstd stream, told apart by its first bytes."""
    head = file.read(8)
    file.seek(0)
    for magic, kind in _COMPRESSION.items():
        if head.startswith(magic):
            from xopen import xopen

            return cast(IO[bytes], xopen(file, "rb", format=kind, threads=0))  # type: ignore[call-overload]
    return file


def _main_member(archive: zipfile.ZipFile, path: Path) -> IO[bytes]:
    """Beside it there may be notes, or the same thing in a poorer format (model.vec beside model.bin)."""
    members = [m for m in archive.infolist() if not m.is_dir() and not _ZIP_NOTES.search(m.filename)]
    is_one_model = len({Path(m.filename).stem for m in members}) == 1 and any(
        m.filename.endswith(".bin") for m in members
    )
    if len(members) != 1 and not is_one_model:
        names = ", ".join(member.filename for member in members[:5])
        raise InputError(f"{path} holds {len(members)} files ({names}). Unzip it, and name those that you mean.")
    try:
        return archive.open(max(members, key=lambda member: member.file_size))
    except RuntimeError as error:  # a password, or Windows' own compression method
        raise InputError(f"{path} cannot be read as it is ({str(error)[:80]}). Unzip it first.") from None


@contextmanager
def open_measured(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    """`open_bytes`, and a function that tells how many of the bytes on disk have been read."""
    with ExitStack() as stack, naming_damage(path):
        on_disk = stack.enter_context(path.open("rb", buffering=1 << 20))
        file: IO[bytes] = on_disk
        if starts_with(path, ZIP_MAGIC):
            archive = stack.enter_context(zipfile.ZipFile(file))
            file = stack.enter_context(_main_member(archive, path))
        yield stack.enter_context(decompressed(file)), on_disk.tell


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Read a file that may be compressed. A zip must hold just the one."""
    with open_measured(path) as (file, _):
        yield file

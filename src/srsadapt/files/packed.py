"""Reading files that may be compressed or zipped."""

import io
import lzma
import re
import traceback
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from srsadapt.errors import InputError

ZIP_MAGIC = b"PK\x03\x04"
MAX_EXPANSION = 200  # real text and XML stay under a tenth of this
_ALWAYS_ALLOWED_BYTES = 1 << 25
_ZIP_NOTES = re.compile(r"__MACOSX|(^|/)(\.|readme|licen[cs]e)|\.(json|md|pdf)$", re.IGNORECASE)
_FAST_DECOMPRESSORS = ("isal", "igzip", "zlib_ng", "backports.zstd", "compression", "_zstd")  # those that xopen uses
_COMPRESSION = {
    b"\x1f\x8b": "gz",
    **{b"BZh%d" % n: "bz2" for n in range(1, 10)},
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
}


def starts_with(path: Path, magic: bytes) -> bool:
    """Whether a file's first bytes are these."""
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def is_packed(path: Path) -> bool:
    """Whether a file is compressed or zipped, whatever its name."""
    return any(starts_with(path, magic) for magic in (ZIP_MAGIC, *_COMPRESSION))


def _module_that_raised(error: Exception) -> str:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return str(frames[-1].f_globals.get("__name__"))


def _is_damage(error: Exception) -> bool:
    if isinstance(error, EOFError | zlib.error | lzma.LZMAError | zipfile.BadZipFile):
        return True
    if type(error).__module__.startswith(_FAST_DECOMPRESSORS):
        return True
    if isinstance(error, OSError) and error.errno is None:  # how gzip and bz2 report bad data
        return True
    return _module_that_raised(error) in ("zipfile", "tarfile")  # they meet a bad index with errors of many kinds


@contextmanager
def naming_damage(name: object) -> Iterator[None]:
    """Turn a decompressor's complaint into an error that names the file."""
    try:
        yield
    except Exception as error:
        if not _is_damage(error):
            raise
        if isinstance(error, RuntimeError):  # a password, or Windows' own compression method
            raise InputError(f"{name} cannot be read as it is ({str(error)[:80]}). Unzip it first.") from None
        raise InputError(f"{name} is cut short or damaged ({error}). Download or copy it again.") from error


def check_expansion(name: object, packed: int, unpacked: int) -> None:
    """Refuse a decompression bomb, given its size in bytes before and after."""
    if unpacked > _ALWAYS_ALLOWED_BYTES + MAX_EXPANSION * packed:
        raise InputError(f"{name} unpacks to over {MAX_EXPANSION} times its size. If you trust it, unpack it first.")


class _Bounded(io.RawIOBase):
    """Stops a decompression bomb as it goes off."""

    def __init__(self, unpacked: IO[bytes], packed: IO[bytes]) -> None:
        self._unpacked = unpacked
        self._packed = packed
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._unpacked.readinto(buffer)  # type: ignore[attr-defined]
        self._count += count
        check_expansion(getattr(self._packed, "name", "The file"), self._packed.tell(), self._count)
        return count

    def close(self) -> None:
        self._unpacked.close()
        super().close()


def decompressed(file: IO[bytes], *, bounded: bool = True) -> IO[bytes]:
    """The content of a plain, gzip, bzip2, xz or zstd stream, told apart by its first bytes."""
    head = file.read(8)
    file.seek(0)
    for magic, kind in _COMPRESSION.items():
        if head.startswith(magic):
            from xopen import xopen

            unpacked = cast(IO[bytes], xopen(file, "rb", format=kind, threads=0))  # type: ignore[call-overload]
            return io.BufferedReader(_Bounded(unpacked, file)) if bounded else unpacked
    return file


def _main_member(archive: zipfile.ZipFile, path: Path, bounded: bool) -> IO[bytes]:
    """Beside it there may be notes, or the same thing in a poorer format (model.vec beside model.bin)."""
    members = [member for member in archive.infolist() if not (member.is_dir() or _ZIP_NOTES.search(member.filename))]
    paths = [Path(member.filename) for member in members]
    is_one_model = len({path.stem for path in paths}) == 1 and any(path.suffix == ".bin" for path in paths)
    if len(members) != 1 and not is_one_model:
        names = ", ".join(member.filename for member in members[:5])
        raise InputError(f"{path} holds {len(members)} files ({names}). Unzip it, and name those that you mean.")
    largest = max(members, key=lambda member: member.file_size)
    if bounded:
        check_expansion(path, largest.compress_size, largest.file_size)
    return archive.open(largest)


@contextmanager
def open_measured(path: Path, *, bounded: bool = True) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    """`open_bytes`, and a function that tells how many bytes on disk were read since it was last called."""
    told = 0

    def newly_read() -> int:
        nonlocal told
        before = told
        told = max(told, on_disk.tell())
        return told - before

    with ExitStack() as stack, naming_damage(path):
        on_disk = stack.enter_context(path.open("rb", buffering=1 << 20))
        file: IO[bytes] = on_disk
        if starts_with(path, ZIP_MAGIC):
            archive = stack.enter_context(zipfile.ZipFile(file))
            file = stack.enter_context(_main_member(archive, path, bounded))
        yield stack.enter_context(decompressed(file, bounded=bounded)), newly_read


@contextmanager
def open_bytes(path: Path, *, bounded: bool = True) -> Iterator[IO[bytes]]:
    """Read a file that may be compressed. A zip must hold just the one. Only an unbounded one can seek."""
    with open_measured(path, bounded=bounded) as (file, _):
        yield file

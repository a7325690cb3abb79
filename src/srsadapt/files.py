"""Files on disk: atomic writes, compressed reads, the cache and the built-in data."""

import glob
import hashlib
import json
import logging
import lzma
import os
import re
import secrets
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from srsadapt.errors import InputError
from srsadapt.version import __version__

T = TypeVar("T")
PathLike = str | os.PathLike[str]

ZIP_MAGIC = b"PK\x03\x04"
_ZIP_NOTES = re.compile(r"__MACOSX|(^|/)(\.|readme|licen[cs]e)|\.(json|md|pdf)$", re.IGNORECASE)
_COMPRESSION = {
    b"\x1f\x8b": "gz",
    **{b"BZh%d" % n: "bz2" for n in range(1, 10)},
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
}


def bundled(relative: str) -> Path:
    """A file that ships with srsadapt: inside an installed wheel, at the top of a checkout."""
    package = Path(__file__).resolve().parent
    return (package / "bundled" if (package / "bundled").is_dir() else package.parents[1]) / relative


def existing_file(path: PathLike) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder, not a file' if path.is_dir() else 'no such file'}. Check the path.")
    return path


def _remove_leftovers(path: Path) -> None:
    """A process that was killed may have left gigabytes of this file."""
    for leftover in path.parent.glob(f".partial-*.*-{glob.escape(path.name)}"):
        import psutil

        writer = leftover.name.removeprefix(".partial-").partition(".")[0]
        if writer.isdecimal() and not psutil.pid_exists(int(writer)):
            leftover.unlink(missing_ok=True)


@contextmanager
def atomic_path(path: Path, *, sync: bool = True) -> Iterator[Path]:
    """A path beside `path` to write to. It takes `path`'s place only if the block ends well."""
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


@contextmanager
def scratch_beside(path: Path) -> Iterator[IO[bytes]]:
    """A file that is gone when the process is, on the disk that the output must fit on: /tmp is often small."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as file:
        yield file


def files_under(paths: PathLike | Iterable[PathLike], pattern: str, is_input: Callable[[Path], bool]) -> list[Path]:
    """The files named, and those in the folders named whose names match `pattern` and that pass `is_input`."""
    found = []
    for path in (Path(name).expanduser() for name in listed(paths)):
        seen = [p for p in sorted(path.rglob("*")) if p.is_file() and "/." not in f"/{p.relative_to(path).as_posix()}"]
        inside = [p for p in seen if re.search(pattern, p.name, re.IGNORECASE) and is_input(p)]
        if inside and (others := [p.name for p in sorted({*seen} - {*inside}) if p.suffix not in (".md5", ".json")]):
            logging.getLogger("srsadapt").info("Not read from %s: %d files, such as %s.", path, len(others), others[0])
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no file of the kind expected. Name the files themselves.")
        found += inside or [existing_file(path)]
    return list(dict.fromkeys(found))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*parts: object, length: int = 10) -> str:
    """A short, stable name for some values."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode(errors="surrogatepass")).hexdigest()[:length]


def fingerprint(path: Path) -> tuple[str, int, int]:
    """What changes when a file does, without reading it."""
    stat = path.stat()
    return str(path.resolve()), stat.st_size, stat.st_mtime_ns


def cache_folder() -> Path:
    if chosen := os.environ.get("SRSADAPT_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("srsadapt")


def cached(topic: str, key: object, compute: Callable[[], T], max_age: float = float("inf")) -> T:
    """The JSON value that `compute` gave for this key before, else a new one. Failures are never stored."""
    path = cache_folder() / topic / f"{digest(__version__, key, length=32)}.json"
    with suppress(OSError, ValueError):
        if time.time() - path.stat().st_mtime < max_age:
            return cast(T, json.loads(path.read_bytes()))
    value = compute()
    with suppress(OSError):  # a read-only cache only costs time
        write_atomically(path, json.dumps(value))
    return value


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n"


def check_format(path: Path, found: object, known: int) -> None:
    """Refuse stored data whose format version this srsadapt cannot read whole."""
    if not isinstance(found, int) or not 1 <= found <= known:
        raise InputError(f"{path} has format {found!r}, and this srsadapt reads format {known}. Upgrade srsadapt.")


def listed(values: PathLike | Iterable[PathLike]) -> list[str]:
    """One name or path, or several, as a list of texts with none twice."""
    return list(dict.fromkeys(map(str, [values] if isinstance(values, str | os.PathLike) else values)))

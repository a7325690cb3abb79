"""Files on disk: atomic writes, compressed reads, the cache and the built-in data."""

import hashlib
import json
import lzma
import os
import secrets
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
_COMPRESSION = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\xfd7zXZ": "xz"}


def bundled(relative: str) -> Path:
    """A file that ships with srsadapt: inside an installed wheel, at the top of a checkout."""
    package = Path(__file__).resolve().parent
    return (package / "bundled" if (package / "bundled").is_dir() else package.parents[1]) / relative


def existing_file(path: PathLike) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder, not a file' if path.is_dir() else 'no such file'}. Check the path.")
    return path


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A path beside `path` to write to. It takes `path`'s place only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{secrets.token_hex(4)}-{path.name}")
    try:
        yield partial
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
            or type(error).__module__.startswith(("isal", "igzip", "zlib_ng"))
            or (isinstance(error, OSError) and error.errno is None)  # how gzip and bz2 report bad data
        )
        if not damaged:
            raise
        raise InputError(f"{name} is cut short or damaged ({error}). Download or copy it again.") from error


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """The content of a plain, gzip, bzip2 or xz stream, told apart by its first bytes."""
    head = file.read(8)
    file.seek(0)
    for magic, kind in _COMPRESSION.items():
        if head.startswith(magic):
            from xopen import xopen

            return cast(IO[bytes], xopen(file, "rb", format=kind, threads=0))  # type: ignore[call-overload]
    return file


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Read a file that may be compressed. Of a zip, the largest member is read: the others are READMEs."""
    with ExitStack() as stack, naming_damage(path):
        file: IO[bytes] = stack.enter_context(path.open("rb", buffering=1 << 20))
        if starts_with(path, ZIP_MAGIC):
            archive = stack.enter_context(zipfile.ZipFile(file))
            file = stack.enter_context(archive.open(max(archive.infolist(), key=lambda member: member.file_size)))
        yield stack.enter_context(decompressed(file))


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

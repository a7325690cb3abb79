"""The files of a corpus, whether it is a folder, a zip, a tar or one file."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from srsadapt import files
from srsadapt.errors import InputError

MAX_BYTES = 200_000_000
MAX_FILES = 500_000
_SUFFIXES = r"xml|ann|txt|jsonl?|ndjson|pubtator|conll(\d*|u)|[ct]sv|iob2?|bio(es)?|bmes|train|dev|test[ab]?"
_READ = re.compile(rf"(?i)(\.({_SUFFIXES})|^[^.]+)$")
_PACKED = re.compile(r"(?i)\.(gz|bz2|xz|zst)$")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX)")
_OWN_OUTPUT = re.compile(r"(^|/)(tagger|run-[0-9a-f]+)\.json$")
_TAR = re.compile(r"(?i)\.(tar(\.\w+)?|tgz)$")
OpenFiles = Iterator[tuple[str, IO[bytes]]]  # each with its path inside the corpus


def read_archive(path: Path) -> dict[str, bytes]:
    """The files' contents, unpacked, by their paths inside it."""
    found: dict[str, bytes] = {}
    room = MAX_BYTES
    for name, file in _files_in(path):
        with files.naming_damage(name):
            data = files.decompressed(file).read(room + 1)
        found[_PACKED.sub("", name)] = data
        room -= len(data)
        if room < 0 or len(found) > MAX_FILES:
            raise InputError(
                f"{path} is over the limit of {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files. Use a part of it."
            )
    return dict(sorted(found.items()))


def is_bare(path: Path) -> bool:
    """Whether it is a folder with no file that could be a corpus's."""
    return path.is_dir() and not any(inside.is_file() and _is_wanted(inside.name) for inside in path.rglob("*"))


def _is_wanted(name: str) -> bool:
    is_read = _READ.search(_PACKED.sub("", name.rpartition("/")[2]))
    return bool(is_read) and not _HIDDEN.search(name) and not _OWN_OUTPUT.search(name)


def _files_in(path: Path) -> OpenFiles:
    if path.is_dir():
        yield from _in_folder(path)
    elif files.starts_with(path, files.ZIP_MAGIC):
        yield from _in_zip(path)
    elif _TAR.search(path.name):
        yield from _in_tar(path)
    else:
        with path.open("rb") as file:
            yield path.name, file


def _in_folder(folder: Path) -> OpenFiles:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and _is_wanted(name):
            with path.open("rb") as file:
                yield name, file


def _in_zip(path: Path) -> OpenFiles:
    with files.naming_damage(path), zipfile.ZipFile(path) as archive:
        for name in filter(_is_wanted, archive.namelist()):
            with archive.open(name) as file:
                yield name, file


def _in_tar(path: Path) -> OpenFiles:
    with files.naming_damage(path), tarfile.open(path) as archive:
        for entry in archive:
            if entry.offset_data + entry.size > 10 * MAX_BYTES:  # even to skip it would take long
                raise InputError(f"{path} holds too much that is no corpus. Unpack it, and name the folder.")
            file = archive.extractfile(entry) if entry.isfile() and _is_wanted(entry.name) else None
            if file:
                yield entry.name, file

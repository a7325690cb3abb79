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
_READ = re.compile(r"(?i)(\.(xml|ann|txt|pubtator|conll\d*|tsv|iob2?|bio|train|dev|test[ab]?)|^[^.]+)$")
_PACKED = re.compile(r"(?i)\.(gz|bz2|xz|zst)$")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX)")


def read_archive(path: Path) -> dict[str, bytes]:
    """Unpacked, by their paths inside it."""
    found: dict[str, bytes] = {}
    room = MAX_BYTES
    for name, file in _members(path):
        with files.naming_damage(name):
            found[_PACKED.sub("", name)] = data = files.decompressed(file).read(room + 1)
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
    return bool(_READ.search(_PACKED.sub("", name.rpartition("/")[2]))) and not _HIDDEN.search(name)


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if path.is_dir():
        for inside in path.rglob("*"):
            if inside.is_file() and _is_wanted(name := inside.relative_to(path).as_posix()):
                with inside.open("rb") as file:
                    yield name, file
    elif files.starts_with(path, files.ZIP_MAGIC):
        with files.naming_damage(path), zipfile.ZipFile(path) as archive:
            for name in filter(_is_wanted, archive.namelist()):
                with archive.open(name) as packed:
                    yield name, packed
    elif re.search(r"(?i)\.(tar(\.\w+)?|tgz)$", path.name):
        with files.naming_damage(path), tarfile.open(path) as tar:
            for member in tar:
                if member.offset_data + member.size > 10 * MAX_BYTES:  # even to skip it would take long
                    raise InputError(f"{path} holds too much that is no corpus. Unpack it, and name the folder.")
                if member.isfile() and _is_wanted(member.name) and (content := tar.extractfile(member)):
                    yield member.name, content
    else:
        with path.open("rb") as file:
            yield path.name, file

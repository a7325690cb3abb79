"""Finding the files that users name, and those that ship with srsadapt."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from srsadapt.errors import InputError

PathLike = str | os.PathLike[str]
Paths = Sequence[PathLike] | PathLike  # one name or path, or several


def bundled(relative: str) -> Path:
    """A file that ships with srsadapt: inside an installed wheel, at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package / "bundled" if (package / "bundled").is_dir() else package.parents[1]) / relative


def existing_file(path: PathLike) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder, not a file' if path.is_dir() else 'no such file'}. Check the path.")
    return path


def listed(values: PathLike | Iterable[PathLike]) -> list[str]:
    """One name or path, or several, as a list of texts with none twice."""
    return list(dict.fromkeys(map(str, [values] if isinstance(values, str | os.PathLike) else values)))


def files_under(paths: PathLike | Iterable[PathLike], pattern: str, is_input: Callable[[Path], bool]) -> list[Path]:
    """The files named, and those in the folders named whose names match `pattern` and that pass `is_input`."""
    found = []
    for path in (Path(name).expanduser() for name in listed(paths)):
        seen = [p for p in sorted(path.rglob("*")) if p.is_file() and "/." not in f"/{p.relative_to(path).as_posix()}"]
        inside = [p for p in seen if re.search(pattern, p.name, re.IGNORECASE) and is_input(p)]
        inside = [p for p in inside if not p.name.endswith(".manifest.json")]
        if inside and (others := [p.name for p in sorted({*seen} - {*inside}) if p.suffix not in (".md5", ".json")]):
            logging.getLogger("srsadapt").info("Not read from %s: %d files, such as %s.", path, len(others), others[0])
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no file of the kind expected. Name the files themselves.")
        found += inside or [existing_file(path)]
    return list(dict.fromkeys(found))

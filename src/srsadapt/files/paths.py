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
    in_wheel = package / "bundled"
    root = in_wheel if in_wheel.is_dir() else package.parents[1]
    return root / relative


def existing_file(path: PathLike) -> Path:
    """The path of a file that the user named, or an error that says why it is none."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path}: is a folder, not a file. Check the path.")
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    return path


def listed(values: PathLike | Iterable[PathLike]) -> list[str]:
    """One name or path, or several, as a list of texts with none twice."""
    if isinstance(values, str | os.PathLike):
        return [str(values)]
    return list(dict.fromkeys(map(str, values)))


def files_under(paths: PathLike | Iterable[PathLike], pattern: str, is_input: Callable[[Path], bool]) -> list[Path]:
    """The files named, and those in the folders named whose names match `pattern` and that pass `is_input`."""
    found = []
    for name in listed(paths):
        path = Path(name).expanduser()
        if path.is_dir():
            found += _inputs_in(path, pattern, is_input)
        else:
            found.append(existing_file(path))
    return list(dict.fromkeys(found))


def _inputs_in(folder: Path, pattern: str, is_input: Callable[[Path], bool]) -> list[Path]:
    inputs, passed_over = [], []
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if is_hidden or not path.is_file() or path.name.endswith(".manifest.json"):
            continue
        if re.search(pattern, path.name, re.IGNORECASE) and is_input(path):
            inputs.append(path)
        elif path.suffix not in (".md5", ".json"):
            passed_over.append(path)
    if not inputs:
        raise InputError(f"{folder} holds no file of the kind expected. Name the files themselves.")
    if passed_over:
        log = logging.getLogger("srsadapt")
        log.info("Not read from %s: %d files, such as %s.", folder, len(passed_over), passed_over[0].name)
    return inputs

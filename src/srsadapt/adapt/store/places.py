"""Where a workspace's input files lie, in words that mean the same in every clone and give away no machine's folders.

A file inside the workspace is `./inputs/glossary.csv`. One outside it is `.../glossary.csv`, and only `local.json`,
which git ignores, knows the rest of its path. An object that was handed over in Python is `python:NAME`.
"""

import json
import os
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath

from srsadapt import files
from srsadapt.errors import InputError

INSIDE, OUTSIDE, PYTHON = "./", ".../", "python:"


def is_absolute(text: str) -> bool:
    """On any system, since a workspace may have been made on another."""
    return PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()


class Places:
    def __init__(self, workspace: Path, folder: Path) -> None:
        self._workspace = _full(workspace)
        self._path = folder / "local.json"
        try:
            self._outside: dict[str, str] = json.loads(self._path.read_bytes()) if self._path.exists() else {}
        except ValueError:
            raise InputError(f"{self._path} is damaged. Delete it, and name the input files again.") from None

    def remember(self, path: files.PathLike) -> str:
        full = Path(path) if is_absolute(str(path)) and not Path(path).is_absolute() else _full(path)
        if full.is_relative_to(self._workspace):
            return INSIDE + full.relative_to(self._workspace).as_posix()
        for name, known in self._outside.items():
            if known == str(full):
                return name
        name = self._free_name(PureWindowsPath(full).name)  # which knows both kinds of slash
        self._outside[name] = str(full)
        return name

    def recall(self, remembered: str) -> str:
        """The way back from `remember`. Anything else, such as a catalog name, is returned as it is."""
        if remembered.startswith(INSIDE):
            return str(self._workspace / remembered)
        return self._outside.get(remembered, remembered)

    def is_missing(self, remembered: str) -> bool:
        """Whether it stands for a file or an object that this copy of the workspace does not have."""
        if remembered.startswith(PYTHON):
            return True
        is_path = remembered.startswith((INSIDE, OUTSIDE)) or is_absolute(remembered)
        return is_path and not Path(self.recall(remembered)).exists()

    def save(self) -> None:
        if self._outside:
            files.write_atomically(self._path, files.to_json(self._outside))

    def _free_name(self, file_name: str) -> str:
        """A file that has moved keeps its name, and a second file of that name gets a number."""
        names = (f"{OUTSIDE}{number}/{file_name}" if number > 1 else OUTSIDE + file_name for number in count(1))
        return next(name for name in names if self.is_missing(name))


def _full(path: files.PathLike) -> Path:
    # Links are not followed: one that lies in the workspace counts as inside it.
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100

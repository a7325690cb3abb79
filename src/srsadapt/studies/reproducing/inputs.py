"""Finding the files that a study names."""

import glob
import os
from pathlib import Path

from srsadapt import catalog, files
from srsadapt.annotated.archive import is_bare
from srsadapt.errors import InputError
from srsadapt.pairs import PairFileSpec


class StudyInputs:
    """A name or pattern is tried beside the study's file, and then at any depth in the data folder."""

    def __init__(self, home: Path | None, data: files.PathLike | None) -> None:
        self._home = home or Path()
        folder = data or os.environ.get("SRSADAPT_MIRROR")
        self._data = Path(folder).expanduser() if folder else None
        if data and not Path(data).expanduser().is_dir():
            raise InputError(f"{data} is not a folder. Check --data.")
        self.places = " or ".join(str(place.absolute()) for place in (self._home, self._data) if place)

    def find(self, pattern: str) -> list[Path]:
        """The files of a name or a pattern, from the first place that has any."""
        written = str(Path(pattern).expanduser())
        tries = [(self._home, glob.escape(written)), (self._home, written)]
        if self._data and not Path(written).is_absolute():
            tries.append((self._data, f"**/{written}"))
        for root, wanted in tries:
            found = sorted(glob.glob(wanted, root_dir=root, recursive=True))  # noqa: PTH207
            paths = [(root / name).absolute() for name in found if not name.endswith(".manifest.json")]
            if paths:
                return paths
        return []

    def annotated(self, spec: str) -> Path | str:
        """A corpus that cannot be downloaded may lie among the data, in a folder of its name."""
        entry = catalog.of_kind("ner").get(spec.lower())
        if not entry:
            return self._resolved(spec)
        found = [] if entry.urls else self.find(entry.name)
        return next((path for path in found if path.is_dir() and not is_bare(path)), entry.name)

    def resolve(self, specs: files.Paths) -> list[Path | str]:
        """Each is a path beside the study's file or, if there is none, a name such as `open` or `mayosrs`."""
        return list(map(self._resolved, files.listed(specs)))

    def _resolved(self, spec: str) -> Path | str:
        kind, colon, rest = spec.partition(":")
        if colon and kind in ("file", "set"):  # a translator
            return f"{kind}:{self._resolved(rest)}"
        pair_file = PairFileSpec.parse(spec)
        if pair_file.chosen:
            return str(pair_file._replace(path=str(self._resolved(pair_file.path))))
        path = self._home / Path(spec).expanduser()
        return path.absolute() if path.exists() else spec

"""One language's folder in a workspace, and the lock that lets one command at a time change it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from srsadapt import files
from srsadapt.adapt.store.project import Project, read_project, write_project
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.progress import log

_GIT_FILES = {
    ".gitignore": (
        "# These may hold UMLS names, which its licence forbids passing on.\n"
        "/suggestions.tsv\n/exports/\n/review*\n/conflicts*\n/rating-*\n.lock\n.partial-*\n"
    ),
    ".gitattributes": "proposals.tsv merge=union\ndecisions/*.tsv merge=union\nratings/*.tsv merge=union\n",
}


class Curation:
    def __init__(self, workspace: files.PathLike, lang: str) -> None:
        self.workspace = Path(workspace).expanduser()
        self.lang = language(lang)
        self.folder = self.workspace / "curation" / self.lang.tag
        self._project_path = self.folder / "project.toml"

    def exists(self) -> bool:
        return self._project_path.is_file()

    def project(self) -> Project:
        if not self.exists():
            raise InputError(
                f"{self.folder} holds no translation yet. Start with `srsadapt translate --lang {self.lang.tag}`, "
                "or name the right folder with --workspace."
            )
        return read_project(self._project_path)

    def save(self, project: Project) -> None:
        for name, content in _GIT_FILES.items():
            if not (self.folder / name).exists():
                files.write_atomically(self.folder / name, content)
        if not self.exists() or project != self.project():  # so that the user's comments outlive a plain re-run
            write_project(self._project_path, project)

    @contextmanager
    def locked(self, *, create: bool = False) -> Iterator[None]:
        """The system frees the lock when its holder dies, so a kill never leaves the folder locked."""
        if create:
            self.folder.mkdir(parents=True, exist_ok=True)
        else:
            self.project()
        lock = FileLock(self.folder / ".lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            log.info("Waiting for another srsadapt command to finish with %s.", self.folder)
            lock.acquire()
        try:
            for leftover in self.folder.rglob(".partial-*"):
                leftover.unlink()
            yield
        finally:
            lock.release()

    def remember(self, path: files.PathLike) -> str:
        """A path as `project.toml` keeps it: from the workspace if it lies inside, so that the folder can move."""
        full, root = Path(os.path.abspath(Path(path).expanduser())), Path(os.path.abspath(self.workspace))  # noqa: PTH100
        return f"./{full.relative_to(root).as_posix()}" if full.is_relative_to(root) else str(full)

    def recall(self, remembered: str) -> str:
        """The way back from `remember`. Anything else, such as a catalog name, is returned as it is."""
        if remembered.startswith("./"):
            return str(self.workspace.absolute() / remembered)
        return remembered

"""One language's folder in a workspace, and the lock that lets one command at a time change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from srsadapt import files
from srsadapt.adapt.store.places import Places
from srsadapt.adapt.store.project import Project, read_project, write_project
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.progress import log

_GIT_FILES = {
    ".gitignore": (
        "# These may hold UMLS names, which its licence forbids passing on.",
        "/suggestions.tsv",
        "/exports/",
        "/review*",
        "/conflicts*",
        "/rating-*",
        "# These are of use on one machine only.",
        "/local.json",
        ".lock",
        ".partial-*",
    ),
    ".gitattributes": (
        "proposals.tsv merge=union",
        "decisions/*.tsv merge=union",
        "ratings/*.tsv merge=union",
        "sheets/*/*.tsv merge=union",
    ),
}


class Curation:
    def __init__(self, workspace: files.PathLike, lang: str) -> None:
        self.workspace = Path(workspace).expanduser()
        self.lang = language(lang)
        self.folder = self.workspace / "curation" / self.lang.tag
        self.project_path = self.folder / "project.toml"

    def exists(self) -> bool:
        return self.project_path.is_file()

    def project(self) -> Project:
        if not self.exists():
            raise InputError(
                f"{self.folder} holds no translation yet. Start with `srsadapt translate --lang {self.lang.tag}`, "
                "or name the right folder with --workspace."
            )
        return read_project(self.project_path)

    def places(self) -> Places:
        return Places(self.workspace, self.folder)

    def save(self, project: Project, places: Places) -> None:
        for name, lines in _GIT_FILES.items():
            _add_lines(self.folder / name, lines)
        places.save()
        write_project(self.project_path, project)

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


def _add_lines(path: Path, lines: tuple[str, ...]) -> None:
    """The user's own lines stay."""
    present = path.read_bytes().splitlines() if path.exists() else []
    missing = [line.encode() for line in lines if line.encode() not in present]
    if missing:
        files.write_atomically(path, b"\n".join([*present, *missing, b""]))

"""A transformer's files, in its folder or in the hub's cache, as far as they can be known without loading it."""

import glob
from dataclasses import dataclass
from pathlib import Path

from srsadapt.errors import import_extra
from srsadapt.vectors.specs import ParsedSpec

FileState = tuple[str, int, int, int]  # path, size, and the times of its last writing and its last change of any kind


@dataclass(frozen=True)
class TransformerFiles:
    spec: ParsedSpec

    def find(self, name: str) -> Path | None:
        return next((folder / name for folder in self._folders().values() if (folder / name).is_file()), None)

    def commit(self) -> str:
        """The hub's cache keeps a model's files in a folder that is named for their commit."""
        config = self.find("config.json")
        return config.parent.name if config and config.parent.parent.name == "snapshots" else ""

    def state(self) -> list[FileState]:
        """What changes whenever the model does. Empty if that cannot be told, as for an adapter of another model."""
        if self.find("adapter_config.json"):
            return []
        names = (name for folder in self._folders().values() for name in _everything_in(folder))
        stats = {name: Path(name).stat() for name in sorted(names) if Path(name).is_file()}
        return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items()]

    def follow_the_hub(self) -> None:
        """Ask which commit the revision names now, as loading would. With no answer, the last one known stands."""
        from srsadapt import net

        if self.spec.folder or net.offline():
            return
        hub = import_extra("huggingface_hub", "hf")
        for repository in self._folders():
            hub.hf_hub_download(repository, "config.json", revision=self.spec.options.get("revision"))

    def _folders(self) -> dict[str, Path]:
        """By the model's whole name. sentence-transformers takes a name with no owner for one of its own."""
        source = self.spec.source
        if self.spec.folder:
            return {source: self.spec.folder}
        hub, folders = import_extra("huggingface_hub", "hf"), {}
        for repository in [source] if "/" in source else [source, f"sentence-transformers/{source}"]:
            for name in ("config.json", "modules.json"):
                found = hub.try_to_load_from_cache(repository, name, revision=self.spec.options.get("revision"))
                if isinstance(found, str):
                    folders[repository] = Path(found).parent
        return folders


def _everything_in(folder: Path) -> list[str]:
    return glob.glob(f"{glob.escape(str(folder))}/**", recursive=True)  # noqa: PTH207 (Path.glob skips linked folders)

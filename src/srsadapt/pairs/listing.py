"""The catalog's pair sets, and this workspace's releases."""

from dataclasses import dataclass
from pathlib import Path

from srsadapt import catalog, files
from srsadapt.pairs.manifest import MANIFEST_NAME, read_manifest
from srsadapt.records import Record


@dataclass(frozen=True)
class Dataset:
    name: str
    lang: str
    pairs: int
    scale: tuple[float, ...]
    title: str
    licence: str
    citation: str
    addresses: tuple[str, ...]
    sha256: str


@dataclass(frozen=True)
class DatasetList(Record):
    """The pair sets that can be named. `to_frame()` has a row for each."""

    rows_field = "datasets"
    datasets: list[Dataset]


def list_datasets(name: str | None = None, *, workspace: files.PathLike = ".") -> DatasetList:
    """List the pair sets that can be named: the catalog's, and this workspace's releases and drafts.

    Args:
        name: List only the sets of this name.
        workspace: The folder that holds `datasets/`.

    Returns:
        Each set's size, scale, licence, citation and checksum.

    Example:
        >>> list_datasets("mayosrs").datasets[0].pairs
        101
    """
    found = [_catalogued(entry) for entry in catalog.of_kind("pairs").values()]
    root = Path(workspace, "datasets")
    for path in sorted([*root.glob(f"*/{MANIFEST_NAME}"), *root.glob(f"*/draft/{MANIFEST_NAME}")]):
        found += _released(path.parent)
    if name:
        found = [dataset for dataset in found if dataset.name.lower() == name.lower()]
        if not found:
            catalog.find(name, "pairs")  # raises, with the nearest name
    return DatasetList(found)


def _catalogued(entry: catalog.CatalogEntry) -> Dataset:
    return Dataset(
        name=entry.name,
        lang=entry.lang,
        pairs=entry.pairs,
        scale=entry.scale,
        title=entry.title,
        licence=entry.licence,
        citation=entry.citation,
        addresses=entry.urls,
        sha256=entry.sha256,
    )


def _released(folder: Path) -> list[Dataset]:
    manifest = read_manifest(folder)
    if manifest is None:
        return []
    edition = "Draft" if manifest.draft else "Release"
    return [
        Dataset(
            name=name,
            lang=manifest.lang,
            pairs=facts["pairs"],
            scale=tuple(facts["scale"]),
            title=f"{edition} {manifest.version}, {manifest.scores} scores",
            licence=facts["licence"],
            citation=facts["citation"],
            addresses=(str(folder / f"{name}.tsv"),),
            sha256=manifest.sha256[f"{name}.tsv"],
        )
        for name, facts in manifest.sets.items()
    ]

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
    rows_field = "datasets"
    datasets: list[Dataset]


def list_datasets(name: str | None = None, *, workspace: files.PathLike = ".") -> DatasetList:
    """Every set that can be named, or those called `name`."""
    found = [
        Dataset(e.name, e.lang, e.pairs, e.scale, e.title, e.licence, e.citation, e.urls, e.sha256)
        for e in catalog.of_kind("pairs").values()
    ]
    root = Path(workspace, "datasets")
    for path in sorted([*root.glob(f"*/{MANIFEST_NAME}"), *root.glob(f"*/draft/{MANIFEST_NAME}")]):
        if manifest := read_manifest(path.parent):
            title = f"{'Draft' if manifest.draft else 'Release'} {manifest.version}, {manifest.scores} scores"
            for key, facts in manifest.sets.items():
                credit = (facts["licence"], facts["citation"])
                where = ((str(path.parent / f"{key}.tsv"),), manifest.sha256[f"{key}.tsv"])
                found.append(Dataset(key, manifest.lang, facts["pairs"], tuple(facts["scale"]), title, *credit, *where))
    if name and not (found := [dataset for dataset in found if dataset.name.lower() == name.lower()]):
        catalog.find(name, "pairs")  # raises, with the nearest name
    return DatasetList(found)

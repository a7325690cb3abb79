"""Which pairs to score a model on: a language's release, else its draft, else its published translation."""

from collections.abc import Sequence
from pathlib import Path

from srsadapt import catalog, files
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.pairs.loading import DEFAULT_SETS, is_catalog_name, load_all
from srsadapt.pairs.manifest import MANIFEST_NAME, read_manifest, release_folder
from srsadapt.pairs.model import PairSet
from srsadapt.progress import log

_EDITIONS = {
    "release": "this workspace's release",
    "draft": "a draft, which lacks the pairs that await review",
    "published": "the published translation",
    "original": "the original English",
}


def choose_sets(datasets: Sequence[files.PathLike], lang: str | None, workspace: files.PathLike) -> list[PairSet]:
    tag = language(lang).tag if lang else _only_language(workspace, count_drafts=not datasets)
    editions = [_released(workspace, tag, draft=False), _released(workspace, tag, draft=True), _in_catalog(tag)]
    if datasets:
        specs = [_resolve(str(name), editions, tag if lang else "en") for name in datasets]
    elif tag == "en":
        specs = list(DEFAULT_SETS)
    elif not (specs := list(next(filter(None, editions), {}).values())):
        raise InputError(
            f"There are no pairs in {language(tag).name} yet. Make them with `srsadapt translate --lang {tag}` "
            "and `srsadapt finalize`, or name a file with --dataset."
        )
    sets = load_all(dict.fromkeys(specs))
    for edition, meaning in _EDITIONS.items():
        if names := [f"{s.name} ({s.lang})" for s in sets if s.edition == edition]:
            log.info("%s: %s.", ", ".join(names), meaning)
    return sets


def _resolve(name: str, editions: Sequence[dict[str, str]], tag: str) -> str:
    if Path(name).is_file():
        return name
    for edition in editions:
        if found := edition.get(name.lower()):
            return found
    if tag != "en" and is_catalog_name(name) and catalog.find(name, "pairs").lang == "en":
        raise InputError(
            f"{name} has no release, draft or published translation in {language(tag).name}. "
            f"Make one with `srsadapt translate --lang {tag} --dataset {name}`, or use --lang en."
        )
    return name


def _only_language(workspace: files.PathLike, *, count_drafts: bool) -> str:
    root = Path(workspace, "datasets")
    tags = [path.parent.name for path in root.glob(f"*/{MANIFEST_NAME}")]
    if not tags and count_drafts:
        tags = [path.parents[1].name for path in root.glob(f"*/draft/{MANIFEST_NAME}")]
    return tags[0] if len(tags) == 1 else "en"


def _released(workspace: files.PathLike, tag: str, *, draft: bool) -> dict[str, str]:
    folder = release_folder(workspace, tag, draft=draft)
    manifest = read_manifest(folder)
    return {name.lower(): str(folder / f"{name}.tsv") for name in manifest.sets} if manifest else {}


def _in_catalog(tag: str) -> dict[str, str]:
    translations = (entry for entry in catalog.of_kind("pairs").values() if entry.adapted_from)
    return {entry.adapted_from: entry.name for entry in translations if entry.lang == tag.split("-")[0]}

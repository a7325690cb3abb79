"""A catalog name or a path, as a pair set."""

from collections.abc import Iterable
from pathlib import Path

from srsadapt import catalog, files
from srsadapt.errors import InputError, SourceError
from srsadapt.pairs.manifest import read_manifest
from srsadapt.pairs.model import PairSet
from srsadapt.pairs.pair_file import read_pair_file

DEFAULT_SETS = ("umnsrs-sim", "umnsrs-rel", "mayosrs")


def is_catalog_name(spec: files.PathLike) -> bool:
    return str(spec).lower() in catalog.of_kind("pairs")


def load_pairs(spec: files.PathLike) -> PairSet:
    path = Path(spec).expanduser()
    if not is_catalog_name(spec) and (path.exists() or path.suffix or len(path.parts) > 1):
        return _from_file(files.existing_file(path))
    entry = catalog.find(str(spec), "pairs")
    return PairSet(
        entry.name,
        read_pair_file(catalog.fetch(entry), "utf-8"),
        edition="published" if entry.adapted_from else "original",
        lang=entry.lang,
        scores="inherited" if entry.adapted_from else "original",
        scale=entry.scale,
        measures=entry.measures,
        licence=entry.licence,
        citation=entry.citation,
        adapted_from=entry.adapted_from,
    )


def load_all(specs: Iterable[files.PathLike]) -> list[PairSet]:
    """Load several sets. If some cannot be fetched, all of those are named at once."""
    sets, failures = [], []
    for spec in specs:
        try:
            sets.append(load_pairs(spec))
        except SourceError as error:
            failures.append(str(error))
    if failures:
        meanwhile = "To try the tool meanwhile, use --dataset starter, or run `srsadapt demo`."
        raise SourceError("\n".join([*failures, meanwhile]))
    return sets


def _from_file(path: Path) -> PairSet:
    """A user's file. One that lies in a release keeps the release's labels, however it is named to us."""
    manifest = read_manifest(path.parent)
    if not manifest or path.name not in manifest.sha256 or path.stem not in manifest.sets:
        return PairSet(path.stem, read_pair_file(path))
    if files.sha256(path) != manifest.sha256[path.name]:
        raise InputError(
            f"{path} is not the file that was released: it was edited, or `finalize` was interrupted. "
            "Run `srsadapt finalize` again, or copy the file elsewhere to use it as it is."
        )
    facts = manifest.sets[path.stem]
    return PairSet(
        path.stem,
        read_pair_file(path, "utf-8") if facts["pairs"] else (),
        edition="draft" if manifest.draft else "release",
        lang=manifest.lang,
        scores=manifest.scores,
        scale=tuple(facts["scale"]),
        measures=facts["measures"],
        licence=facts["licence"],
        citation=facts["citation"],
    )

"""`inputs.tsv`: what each input file held when the terms were last checked, so that a change is noticed."""

from pathlib import Path

from srsadapt import files, outputs
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.places import INSIDE, OUTSIDE, PYTHON, Places
from srsadapt.adapt.store.project import Project
from srsadapt.tables import read_stored, to_tsv
from srsadapt.translators import TranslatorSpec

_COLUMNS = ("input", "content")
_LARGEST_DIGESTED = 20_000_000  # a corpus or a UMLS release goes by its size


def read_inputs(curation: Curation) -> dict[str, str]:
    return {row[0]: row[1] for row in read_stored(curation.folder / "inputs.tsv", _COLUMNS)}


def write_inputs(curation: Curation, project: Project, places: Places, *, read: Project) -> None:
    """`read` has the sources that this run took in. What is on record of any other stays, as of a missing file."""
    earlier = read_inputs(curation)
    now = {name: _content(places, name) for name in _inputs_of(curation, read)}
    rows = [(name, now.get(name) or earlier.get(name, "")) for name in _inputs_of(curation, project)]
    files.write_atomically(curation.folder / "inputs.tsv", to_tsv(_COLUMNS, rows))


def changed_inputs(curation: Curation, project: Project, places: Places) -> list[str]:
    """The paths of those that are here, and are not what they were."""
    recorded, changed = read_inputs(curation), []
    for name in _inputs_of(curation, project):
        content = _content(places, name)
        if content and recorded.get(name) and content != recorded[name]:
            changed.append(places.recall(name))
    return changed


def _inputs_of(curation: Curation, project: Project) -> list[str]:
    names = [
        *(info.source for info in project.sets.values()),
        *(f"{INSIDE}curation/{curation.lang.tag}/sources/{name}.tsv" for name in project.sets),
        *(TranslatorSpec.parse(text).argument for text in project.translators),
        *project.terminologies,
        *project.corpora,
    ]
    return sorted({name for name in names if name.startswith((INSIDE, OUTSIDE, PYTHON))})


def _content(places: Places, name: str) -> str:
    path = Path(places.recall(name))
    if places.is_missing(name):
        return ""
    if path.is_dir():
        return f"{sum(inside.stat().st_size for inside in path.rglob('[!.]*') if inside.is_file())} bytes"
    if path.stat().st_size > _LARGEST_DIGESTED:
        return f"{path.stat().st_size} bytes"
    return outputs.text_digest(path)[:16]

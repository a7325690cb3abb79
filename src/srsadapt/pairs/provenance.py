"""`provenance.json`: how a release was made and whom to cite, in a form that a paper can be written from."""

from pathlib import Path

import msgspec

from srsadapt import catalog, files
from srsadapt.bibliography import Passage, cited, references_for
from srsadapt.errors import InputError

PROVENANCE_NAME = "provenance.json"


class Provenance(msgspec.Struct, frozen=True):
    method: Passage = Passage()
    sets: dict[str, Passage] = {}  # by name: what a paper calls each

    def to_json(self) -> str:
        return files.to_json(msgspec.to_builtins(self))


def read_provenance(folder: Path) -> Provenance:
    """Empty for a release of 0.2.0, which has none."""
    path = folder / PROVENANCE_NAME
    if not path.is_file():
        return Provenance()
    try:
        return msgspec.json.decode(path.read_bytes(), type=Provenance)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged ({error}). Delete it, or run `srsadapt finalize --force`.") from None


def set_citation(name: str, source: str, credit: str) -> Passage:
    """A set's name with the works of its source in the catalog, or else with the credit that its maker gave."""
    references = references_for(source) if source in catalog.of_kind("pairs") else ()
    if credit and not references:
        return Passage(f"{name} ({credit})")
    return cited(name, references)

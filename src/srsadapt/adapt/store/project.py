"""`project.toml`: the sets, the sources and the policy of one language."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from srsadapt import files
from srsadapt.adapt.domain import BrandPolicy, EvidencePolicy
from srsadapt.adapt.store.publication import Publication, read_publication
from srsadapt.errors import InputError
from srsadapt.settings import checked
from srsadapt.tables import parse_toml, toml_text
from srsadapt.text import slug

WORKSPACE_FORMAT = 2


class SetInfo(msgspec.Struct, frozen=True, kw_only=True):
    source: Annotated[str, Meta(description="The catalog name or the file that the set came from.")]
    columns: Annotated[
        tuple[str, ...], Meta(description='Those that were named after its path, such as ["score=relatedness"].')
    ] = ()
    scale: Annotated[tuple[int | float, ...], Meta(description="Its lowest and highest score, such as [0, 10].")] = ()
    measures: Annotated[str, Meta(description="similarity or relatedness: what raters are asked.")] = ""
    licence: Annotated[str, Meta(description="Its licence, for the dataset card.")] = ""
    citation: Annotated[str, Meta(description="Whom to credit, for the dataset card.")] = ""

    def __post_init__(self) -> None:
        if len(self.scale) not in (0, 2):
            raise InputError(f"a set's scale is two numbers, such as [0, 10], not {list(self.scale)}.")


class Policy(msgspec.Struct, frozen=True, kw_only=True):
    opinions: Annotated[int, Meta(ge=1, description="How many reviewers must agree on a term.")] = 1
    brands: Annotated[BrandPolicy, Meta(description="Drop brands, or put their ingredient in their place.")] = (
        BrandPolicy.DROP
    )
    evidence: Annotated[
        EvidencePolicy, Meta(description="What validates a term: every kind of evidence, or only an approved name.")
    ] = EvidencePolicy.ALL
    spot_checks: Annotated[
        int, Meta(ge=0, description="How many validated terms are mixed into the sheets, to measure their error rate.")
    ] = 0

    def changed(self, **given: object) -> "Policy":
        """With those of the user's options that are not None."""
        changes = {name: value for name, value in given.items() if value is not None}
        return checked(Policy, msgspec.structs.asdict(self) | changes, "The policy")


class Project(msgspec.Struct, frozen=True, kw_only=True):
    translators: Annotated[tuple[str, ...], Meta(description="As for --translator.")] = ()
    terminologies: Annotated[tuple[str, ...], Meta(description="As for --terminology.")] = ()
    corpora: Annotated[tuple[str, ...], Meta(description="As for --corpus.")] = ()
    defaults: Annotated[
        tuple[str, ...], Meta(description="The sources that srsadapt chose. A run succeeds though they do not answer.")
    ] = ()
    policy: Annotated[Policy, Meta(description="When a term is settled, and what becomes of brands.")] = Policy()
    sets: Annotated[dict[str, SetInfo], Meta(description="A table for each pair set, under its name.")] = {}
    credits: Annotated[dict[str, str], Meta(description="By translator or terminology: whose work it is.")] = {}
    licences: Annotated[dict[str, str], Meta(description="By translator or terminology: its licence.")] = {}
    release: Annotated[Publication, Meta(description="The release's authors, date, DOI and licence.")] = Publication()

    def __post_init__(self) -> None:
        for name in self.sets:
            if name != set_name(name):
                raise InputError(f'"{name}" cannot be the name of a set: use letters, digits and hyphens.')


def set_name(name: str) -> str:
    """A set's name, safe as a file name in a release."""
    letters = (letter if letter.isalnum() or letter in "-_." else "-" for letter in name)
    safe = "".join(letters).strip("-.") or "pairs"
    return f"{safe}-pairs" if slug(safe) == "dropped" else safe


def stored_format(path: Path) -> object:
    return _table(path).get("format")


def read_project(path: Path) -> Project:
    fields = _table(path)
    files.check_format(path, fields.pop("format", None), WORKSPACE_FORMAT)
    try:
        if isinstance(fields.get("sets"), dict):
            fields["sets"] = {name: checked(SetInfo, info, f"[sets.{name}]") for name, info in fields["sets"].items()}
        release = read_publication(fields.pop("release", {}))
        return msgspec.structs.replace(checked(Project, fields, "the file"), release=release)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_project(path: Path, project: Project) -> None:
    """Only what changed is touched, so that the user's comments and layout stay."""
    import tomlkit

    document = tomlkit.parse(toml_text(path)) if path.exists() else tomlkit.document()
    wanted = {"format": WORKSPACE_FORMAT, **msgspec.json.decode(msgspec.json.encode(project))}
    if "release" in document:
        wanted["release"] = document["release"]  # no command changes it, so it stays in the user's own spelling
    _update(document, wanted)
    files.write_atomically(path, tomlkit.dumps(document))


def _table(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(toml_text(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _update(table: MutableMapping[str, Any], wanted: Mapping[str, Any]) -> None:
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if key in table and table[key] == value:
            continue
        if key in table and isinstance(value, dict):
            _update(table[key], value)
        elif isinstance(table.get(key), list):
            _update_list(table[key], value)
        else:
            table[key] = value


def _update_list(items: list[Any], wanted: list[Any]) -> None:
    """Item by item, as each may have a comment beside it."""
    for position, value in enumerate(wanted):
        if value in items[position:]:
            while items[position] != value:
                del items[position]
        elif position < len(items) and items[position] not in wanted:
            items[position] = value
        else:
            items.insert(position, value)
    while len(items) > len(wanted):
        items.pop()

"""`project.toml`: the sets, the sources and the policy of one language."""

import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import tomlkit

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.tables import decode
from srsadapt.text import slug

WORKSPACE_FORMAT = 1
BRAND_POLICIES = ("drop", "generic")


@dataclass(frozen=True)
class SetInfo:
    source: str  # a catalog name or a path
    scale: list[float] = field(default_factory=list)
    measures: str = ""
    licence: str = ""
    citation: str = ""

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.source, self.measures, self.licence, self.citation)):
            raise InputError("a set's source, measures, licence and citation are texts in quotes.")
        is_range = isinstance(self.scale, list) and len(self.scale) == 2
        if self.scale and not (is_range and all(isinstance(end, int | float) for end in self.scale)):
            raise InputError(f"a set's scale is two numbers, such as [0, 10], not {self.scale!r}.")


@dataclass(frozen=True)
class Policy:
    opinions: int = 1
    brands: str = "drop"

    def __post_init__(self) -> None:
        if type(self.opinions) is not int or self.opinions < 1:
            raise InputError(f"opinions must be a whole number from 1 up, not {self.opinions!r}.")
        if self.brands not in BRAND_POLICIES:
            raise InputError(f'brands must be "drop" or "generic", not {self.brands!r}.')


@dataclass(frozen=True)
class Project:
    translators: list[str] = field(default_factory=list)
    terminologies: list[str] = field(default_factory=list)
    corpora: list[str] = field(default_factory=list)
    policy: Policy = field(default_factory=Policy)
    sets: dict[str, SetInfo] = field(default_factory=dict)
    credits: dict[str, str] = field(default_factory=dict)  # for translators that are someone's published work

    def __post_init__(self) -> None:
        for name in ("translators", "terminologies", "corpora"):
            value = getattr(self, name)
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise InputError(f'{name} must be a list of texts, such as ["a", "b"].')
        for name in self.sets:
            if name != set_name(name):
                raise InputError(f'"{name}" cannot be the name of a set: use letters, digits and hyphens.')


def set_name(name: str) -> str:
    """A set's name, safe as a file name in a release."""
    safe = "".join(c if c.isalnum() or c in "-_." else "-" for c in name).strip("-.") or "pairs"
    return f"{safe}-pairs" if slug(safe) == "dropped" else safe


def read_project(path: Path) -> Project:
    try:
        fields = tomllib.loads(decode(path.read_bytes(), path))
        files.check_format(path, fields.pop("format", None), WORKSPACE_FORMAT)
        policy = Policy(**fields.pop("policy", {}))
        sets = {name: SetInfo(**info) for name, info in fields.pop("sets", {}).items()}
        return Project(**fields, policy=policy, sets=sets)
    except (tomllib.TOMLDecodeError, TypeError, AttributeError, InputError) as error:
        problem = str(error).rpartition("__init__() ")[2].replace("keyword argument", "setting")
        raise InputError(problem if str(path) in problem else f"{path}: {problem}") from None


def write_project(path: Path, project: Project) -> None:
    files.write_atomically(path, tomlkit.dumps({"format": WORKSPACE_FORMAT, **asdict(project)}))

"""A study's TOML file, checked whole before any of its hours of work begin."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from msgspec import Struct

from srsadapt import files
from srsadapt.corpora.settings import CorpusSettings, check_options
from srsadapt.corpora.sources import SOURCES
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.ner.settings import TaggerSettings, tagger_settings
from srsadapt.settings import SettingsT, check_names, checked, checked_in_part, describe
from srsadapt.studies.reproducing.schema import (
    STUDY_FORMAT,
    ComparisonPlan,
    CorpusPlan,
    GivenModelPlan,
    PairsPlan,
    ReleasePlan,
    StudyFile,
    TomlTable,
    TrainedModelPlan,
)
from srsadapt.tables import parse_toml, toml_text
from srsadapt.training.settings import VectorSettings, vector_settings

_BUILT_IN = Path(__file__).with_name("papers")
_FILE_NAME = re.compile(r"\w[\w .+-]{0,60}")


@dataclass(frozen=True)
class StudyTable(Generic[SettingsT]):
    """A table that also holds settings of its job. Those stay as they were written, so that a preset fills the rest."""

    plan: SettingsT
    settings: TomlTable


@dataclass(frozen=True)
class Study:
    name: str
    home: Path | None  # the folder of a user's file, which its paths start from
    title: str
    lang: str
    note: str
    corpora: dict[str, StudyTable[CorpusPlan]]
    models: dict[str, StudyTable[TrainedModelPlan] | GivenModelPlan]
    release: ReleasePlan | None
    pairs: PairsPlan
    ner: list[StudyTable[ComparisonPlan]]


def study_file(spec: files.PathLike) -> Path:
    """A file of a built-in study's name takes that study's place."""
    built_in = {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}
    path = Path(spec).expanduser()
    if path.is_file():
        return path
    if str(spec).lower() in built_in:
        return built_in[str(spec).lower()]
    if not path.suffix:
        raise InputError(f'The study is {", ".join(built_in)} or a TOML file, not "{spec}".')
    return files.existing_file(path)


def read_study(spec: files.PathLike) -> Study:
    path = study_file(spec)
    try:
        data = parse_toml(toml_text(path))
        files.check_format(path, data.get("format", STUDY_FORMAT), STUDY_FORMAT)
        return _study(path, checked(StudyFile, data, "The study"))
    except (RecursionError, InputError) as error:
        raise InputError(f"Nothing was run. Mend {path}: {error}") from None


def _study(path: Path, top: StudyFile) -> Study:
    _check_file_names(top.corpora)
    _check_file_names(top.models)
    return Study(
        name=path.stem,
        home=None if path.parent == _BUILT_IN else path.parent,
        title=top.title or path.stem,
        lang=language(top.lang).tag,
        note=top.note,
        corpora={name: _corpus(table, f"[corpora.{name}]") for name, table in top.corpora.items()},
        models={name: _model(table, f"[models.{name}]", top.corpora) for name, table in top.models.items()},
        release=top.release,
        pairs=top.pairs,
        ner=[_comparison(table, top.models) for table in top.ner],
    )


def _check_file_names(names: Collection[str]) -> None:
    for name in names:
        if not _FILE_NAME.fullmatch(name):
            raise InputError(f'"{name}" names a file, so it may hold only letters, digits, spaces, ".", "+" and "-".')
    if len(set(map(str.casefold, names))) < len(names):
        raise InputError(f"Two of {', '.join(names)} differ only in letter case.")


def _corpus(table: object, where: str) -> StudyTable[CorpusPlan]:
    models: list[type[Struct]] = [CorpusSettings, *(source.options_model for source in SOURCES.values())]
    plan, settings = checked_in_part(CorpusPlan, table, where, [name for model in models for name in describe(model)])
    if plan.files:
        check_options(plan.source, settings, where)
    for harvest in plan.harvest:
        options = settings | harvest
        if not isinstance(options.get("source"), str):
            raise InputError(f'The harvest of {where} needs "source".')
        check_options(options.pop("source"), options, f"The harvest of {where}")
    return StudyTable(plan, settings)


def _model(table: object, where: str, corpora: Collection[str]) -> StudyTable[TrainedModelPlan] | GivenModelPlan:
    if isinstance(table, dict) and "path" in table:
        return checked(GivenModelPlan, table, where)
    plan, settings = checked_in_part(TrainedModelPlan, table, where, describe(VectorSettings))
    vector_settings(plan.preset, settings, where)
    check_names(plan.corpora, corpora, "[corpora]")
    return StudyTable(plan, settings)


def _comparison(table: object, models: Collection[str]) -> StudyTable[ComparisonPlan]:
    plan, settings = checked_in_part(ComparisonPlan, table, "[[ner]]", describe(TaggerSettings))
    tagger_settings(plan.preset, settings, "[[ner]]")
    check_names(plan.models or (), models, "[models]")
    return StudyTable(plan, settings)

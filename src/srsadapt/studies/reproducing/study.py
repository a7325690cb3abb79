"""A study's TOML file, checked whole before any of its hours of work begin."""

import inspect
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.corpora.building import build_corpus
from srsadapt.errors import InputError
from srsadapt.languages import language
from srsadapt.ner.settings import TaggerSettings, check_seeds, tagger_settings
from srsadapt.records import KINDS, check_names
from srsadapt.tables import decode
from srsadapt.training.settings import Settings, settings_from
from srsadapt.vectors import folds

STUDY_FORMAT = 1
_BUILT_IN = Path(__file__).with_name("papers")
Options = dict[str, Any]


def _keywords(function: Callable[..., Any]) -> Options:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


# Each table's keys, with a value of the type that each takes. None takes text, and a tuple takes text or a list of it.
_TOP = {"format": 1, "title": "", "lang": "", "note": ""}
_CLEANING = {k: v for k, v in _keywords(build_corpus).items() if k not in ("workers", "scheduler", "workspace")}
_CORPUS = _CLEANING | {"source": "", "files": (), "harvest": [], "optional": False}
_GIVEN_MODEL = {"path": "", "optional": False}
_TRAINED_MODEL = {"corpora": (), "preset": "", "terminologies": ()}
_RELEASE = {"datasets": (), "translators": (), "terminologies": (), "reviewed_by": ""}
_PAIRS = {"datasets": (), "oov": "", "case": "", "drugs": "", "terminologies": (), "seed": 0}
_COMPARISON = {
    "corpus": "",
    "models": (),
    "preset": "",
    "seeds": 0,
    "embeddings": (),
    "resplit": False,
    "split_seed": 0,
}


@dataclass(frozen=True)
class Study:
    name: str
    home: Path | None  # the folder of a user's file, which its paths start from
    title: str
    lang: str
    note: str
    corpora: dict[str, Options]
    models: dict[str, Options]
    release: Options | None
    pairs: Options
    ner: list[Options]


def study_file(spec: files.PathLike) -> Path:
    built_in = {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}
    path = Path(spec).expanduser()
    if not path.is_file() and not path.suffix and str(spec).lower() not in built_in:
        raise InputError(f'The study is {", ".join(built_in)} or a TOML file, not "{spec}".')
    return path if path.is_file() else built_in.get(str(spec).lower()) or files.existing_file(path)


def read_study(spec: files.PathLike) -> Study:
    path = study_file(spec)
    try:
        data = tomllib.loads(decode(path.read_bytes(), path))
        files.check_format(path, data.get("format", STUDY_FORMAT), STUDY_FORMAT)
        _check(data, _TOP | {"corpora": {}, "models": {}, "release": {}, "pairs": {}, "ner": []}, "the top")
        study = Study(
            path.stem,
            None if path.parent == _BUILT_IN else path.parent,
            data.get("title", path.stem),
            language(data.get("lang", "en")).tag,
            data.get("note", ""),
            data.get("corpora", {}),
            data.get("models", {}),
            data.get("release"),
            data.get("pairs", {}),
            data.get("ner", []),
        )
        _check_steps(study)
    except (tomllib.TOMLDecodeError, RecursionError, InputError) as error:
        raise InputError(f"Nothing was run. Mend {path}: {error}") from None
    return study


def _check_steps(study: Study) -> None:
    for names in (study.corpora, study.models):
        if odd := [name for name in names if not re.fullmatch(r"\w[\w .+-]{0,60}", name)]:
            raise InputError(f'"{odd[0]}" names a file, so it may hold only letters, digits, spaces, ".", "+" and "-"')
        if len(set(map(str.casefold, names))) < len(names):
            raise InputError(f"two of {', '.join(names)} differ only in letter case")
    for name, corpus in study.corpora.items():
        _check(corpus, _CORPUS, f"[corpora.{name}]")
        for harvest in corpus.get("harvest", []):
            _check(harvest, _CLEANING | {"source": ""}, f"the harvest of [corpora.{name}]", needs="source")
    if not study.models:
        raise InputError("a study needs a [models.NAME] table")
    for name, model in study.models.items():
        if isinstance(model, dict) and "path" in model:
            _check(model, _GIVEN_MODEL, f"[models.{name}]")
        else:
            own = _check(model, _TRAINED_MODEL, f"[models.{name}]", needs="corpora", settings=Settings)
            settings_from(model.get("preset"), own)
            check_names(files.listed(model["corpora"]), [*study.corpora], "[corpora]")
    _check(study.release or {}, _RELEASE, "[release]")
    _check(study.pairs, _PAIRS, "[pairs]")
    if study.pairs.get("oov", "skip") not in ("skip", "subword") or study.pairs.get("seed", 0) < 0:
        raise InputError('in [pairs], oov is "skip" or "subword", and seed is 0 or more')
    folds(study.pairs.get("case", "fold"))
    for comparison in study.ner:
        own = _check(comparison, _COMPARISON, "[[ner]]", needs="corpus", settings=TaggerSettings)
        check_seeds(comparison.get("seeds", 1))
        for mode in files.listed(comparison.get("embeddings", "fixed")):
            tagger_settings(comparison.get("preset", "best"), own | {"embeddings": mode})
        check_names(files.listed(comparison.get("models", ())), [*study.models], "[models]")


def _check(table: Any, known: Options, where: str, needs: str = "", settings: Any = None) -> Options:
    """The result is the table's fields of `settings`, which check themselves."""
    if not isinstance(table, dict):
        raise InputError(f"{where} must be a table")
    more = [field.name for field in fields(settings)] if settings else []
    check_names(table, [*known, *more], where)
    for key in table.keys() & known:
        if not _is_like(table[key], example := "" if known[key] is None else known[key]):
            raise InputError(f"{key} in {where} cannot be {table[key]!r}. Give {KINDS[type(example)]}")
    if needs and not table.get(needs):
        raise InputError(f'{where} needs "{needs}"')
    return {key: value for key, value in table.items() if key not in known}


def _is_like(value: Any, example: Any) -> bool:
    if isinstance(example, tuple):
        return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))
    return type(value) is type(example)

"""A study's corpora and models."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from srsadapt import files
from srsadapt.corpora.building import build_corpus
from srsadapt.errors import InputError
from srsadapt.progress import log
from srsadapt.report.table import Table, figure
from srsadapt.studies.reproducing.inputs import Inputs
from srsadapt.studies.reproducing.steps import Steps
from srsadapt.studies.reproducing.study import Options, Study
from srsadapt.training.run import train
from srsadapt.vectors import open_model


class Part(NamedTuple):
    """What one call of `build_corpus` makes."""

    name: str
    inputs: list[Path]
    options: Options


class Building:
    """Every file is looked for when this is made, so that a missing one is known before the work begins."""

    def __init__(self, study: Study, inputs: Inputs) -> None:
        self._inputs = inputs
        self.left_out: list[str] = []
        self._corpora = {name: self._parts(name, dict(table), study.lang) for name, table in study.corpora.items()}
        self._given: dict[str, Path | str] = {}
        self._trained: dict[str, Options] = {}
        for name, table in study.models.items():
            if "path" in table:
                self._find_model(name, table)
            elif any(self._corpora[corpus] for corpus in files.listed(table["corpora"])):
                self._trained[name] = table
            else:
                self.left_out.append(f"The model {name} is left out, as it has no corpus.")
        self.names = [name for name in study.models if name in self._given | self._trained]
        if not self.names:
            raise InputError(" ".join([*self.left_out, "No model is left. Name the files' folder with --data."]))

    def _parts(self, name: str, table: Options, lang: str) -> list[Part]:
        patterns, harvests = files.listed(table.pop("files", ())), table.pop("harvest", [])
        is_optional = table.pop("optional", False)
        found = {pattern: self._inputs.find(pattern) for pattern in patterns}
        missing = [pattern for pattern, paths in found.items() if not paths]
        if patterns and not missing:
            return [Part(name, [path for paths in found.values() for path in paths], {"source": "text"} | table)]
        if harvests and missing == patterns:
            log.info("The corpus %s has no file in %s, so it is harvested.", name, self._inputs.places)
            return [Part(f"{name}-{n}", [], {"lang": lang} | table | each) for n, each in enumerate(harvests, 1)]
        self._lacking(f"The corpus {name}", ", ".join(missing) or "its files", is_optional and missing == patterns)
        return []

    def _find_model(self, name: str, table: Options) -> None:
        found: list[Any] = [table["path"]] if table["path"].startswith("hf:") else self._inputs.find(table["path"])
        if len(found) > 1:
            raise InputError(f"The model {name} could be {found[0]} or {found[1]}. Give its whole path in the study.")
        if found:
            open_model(found[0])
            self._given[name] = found[0]
        else:
            self._lacking(f"The model {name}", table["path"], table.get("optional", False))

    def _lacking(self, what: str, pattern: str, is_optional: bool) -> None:
        if not is_optional:
            raise InputError(
                f"{what} needs {pattern}, not found in {self._inputs.places}. Name its folder with --data."
            )
        self.left_out.append(f"{what} is left out: {pattern} was not found.")

    def build(self, folder: Path, steps: Steps, scheduler: str | None) -> tuple[dict[str, Path | str], list[Table]]:
        """The models by name, and tables of what went into them."""
        used = {corpus for table in self._trained.values() for corpus in files.listed(table["corpora"])}
        texts, corpus_rows = {}, []
        for part in (part for name, parts in self._corpora.items() if name in used for part in parts):
            texts[part.name] = path = folder / "corpora" / f"{part.name}.txt"
            work = partial(_build_corpus, part, path, scheduler)
            tokens = steps.run(f"Corpus {part.name}", [part.inputs, part.options], [path], work)
            origin = ", ".join(path.name for path in part.inputs) or f"harvested from {part.options['source']}"
            corpus_rows.append((part.name, figure(tokens, ","), origin))
        models = dict(self._given)
        model_rows = {name: (name, figure(None), f"given: {Path(path).name}") for name, path in self._given.items()}
        for name, table in self._trained.items():
            models[name] = path = folder / "models" / f"{name}.bin"
            corpora = [texts[part.name] for corpus in files.listed(table["corpora"]) for part in self._corpora[corpus]]
            options = table | {
                "corpora": corpora,
                "terminologies": self._inputs.resolve(table.get("terminologies", ())),
            }
            words, settings = steps.run(f"Model {name}", options, [path], partial(_train, options, path))
            model_rows[name] = (name, figure(words, ","), f"{settings}, on {', '.join(p.stem for p in corpora)}")
        tables = [
            Table("Corpora", ("Corpus", "Tokens", "From"), corpus_rows),
            Table("Models", ("Model", "Words", "Made"), [model_rows[name] for name in self.names]),
        ]
        return {name: models[name] for name in self.names}, [table for table in tables if table.rows]


def _build_corpus(part: Part, path: Path, scheduler: str | None) -> int:
    return build_corpus(inputs=part.inputs, output=path, scheduler=scheduler, **part.options).tokens["out"]


def _train(options: Options, path: Path) -> tuple[int, str]:
    trained = train(output=path, **options)
    chosen = trained.settings
    shape = f"{chosen.dim} dimensions, window {chosen.window}, minimum count {chosen.min_count}, {chosen.epochs} epochs"
    return trained.vocabulary, f"{chosen.algorithm} {'CBOW' if chosen.cbow else 'skip-gram'}, {shape}"

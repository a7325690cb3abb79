"""A study's corpora and models."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from srsadapt import files
from srsadapt.corpora.building import build_corpus
from srsadapt.errors import InputError
from srsadapt.manifests import read_manifest
from srsadapt.progress import log
from srsadapt.studies.reproducing.inputs import StudyInputs
from srsadapt.studies.reproducing.schema import CorpusPlan, GivenModelPlan, TomlTable, TrainedModelPlan
from srsadapt.studies.reproducing.steps import Steps
from srsadapt.studies.reproducing.study import Study, StudyTable
from srsadapt.training.run import train
from srsadapt.training.settings import VectorSettings, vector_settings
from srsadapt.vectors import load_model
from srsadapt.vectors.specs import ParsedSpec


@dataclass(frozen=True)
class CorpusFile:
    """What one call of `build_corpus` makes. A corpus that is harvested from several sources has one for each."""

    path: Path
    inputs: list[Path]
    options: TomlTable  # with the source

    @property
    def step(self) -> str:
        return f"Corpus {self.path.stem}"


@dataclass(frozen=True)
class ModelFile:
    """What one call of `train` makes."""

    path: Path
    corpora: list[CorpusFile]
    options: TomlTable
    settings: VectorSettings

    @property
    def step(self) -> str:
        return f"Model {self.path.stem}"


@dataclass(frozen=True)
class StudySizes:
    tokens: dict[Path, int]  # of each corpus
    words: dict[Path, int | None]  # of each model that was trained


class StudyFiles:
    """The corpora and models of a study. Every input is looked for when this is made, before the work begins."""

    def __init__(self, study: Study, inputs: StudyInputs, folder: Path) -> None:
        self._inputs = inputs
        self._folder = folder
        self.left_out: list[str] = []
        by_corpus = {name: self._find_corpus(name, table, study.lang) for name, table in study.corpora.items()}
        self.models: dict[str, Path | str] = {}  # in the study's order
        self.to_train: dict[str, ModelFile] = {}
        for name, table in study.models.items():
            if isinstance(table, GivenModelPlan):
                self._find_model(name, table)
            else:
                self._plan_model(name, table, by_corpus)
        if not self.models:
            raise InputError(" ".join([*self.left_out, "No model is left. Name the files' folder with --data."]))
        used = [corpus for model in self.to_train.values() for corpus in model.corpora]
        self.corpora = [corpus for own in by_corpus.values() for corpus in own if corpus in used]

    def claim(self, steps: Steps) -> None:
        made: list[CorpusFile | ModelFile] = [*self.corpora, *self.to_train.values()]
        for file in made:
            steps.claim(file.step, [file.path])

    def build(self, steps: Steps, scheduler: str | None, force: bool) -> StudySizes:
        sizes = StudySizes({}, {})
        for corpus in self.corpora:
            work = partial(_build_corpus, corpus, scheduler, force)
            sizes.tokens[corpus.path] = steps.run(
                corpus.step, [corpus.inputs, corpus.options], [corpus.path], work, int
            )
        for model in self.to_train.values():
            # What 0.2.0 made of a terminology was not retrofitted, so such a model is trained again.
            read = [model.options, "retrofitted"] if model.options["terminologies"] else model.options
            steps.run(model.step, read, [model.path], partial(_train, model, force), object)
            sizes.words[model.path] = read_manifest(model.path).get("vocabulary")
        return sizes

    def _find_corpus(self, name: str, table: StudyTable[CorpusPlan], lang: str) -> list[CorpusFile]:
        plan, folder = table.plan, self._folder / "corpora"
        found = {pattern: self._inputs.find(pattern) for pattern in plan.files}
        missing = [pattern for pattern, paths in found.items() if not paths]
        if found and not missing:
            paths = [path for own in found.values() for path in own]
            return [CorpusFile(folder / f"{name}.txt", paths, {"source": plan.source} | table.settings)]
        has_no_file = len(missing) == len(found)
        if plan.harvest and has_no_file:
            log.info("The corpus %s has no file in %s, so it is harvested.", name, self._inputs.places)
            return [
                CorpusFile(folder / f"{name}-{number}.txt", [], {"lang": lang} | table.settings | harvest)
                for number, harvest in enumerate(plan.harvest, 1)
            ]
        self._go_without(f"The corpus {name}", ", ".join(missing) or "its files", plan.optional and has_no_file)
        return []

    def _find_model(self, name: str, plan: GivenModelPlan) -> None:
        found = [plan.path] if ParsedSpec.parse(plan.path).scheme else self._inputs.find(plan.path)
        if len(found) > 1:
            raise InputError(f"The model {name} could be {found[0]} or {found[1]}. Give its whole path in the study.")
        if found:
            load_model(found[0])
            self.models[name] = found[0]
        else:
            self._go_without(f"The model {name}", plan.path, plan.optional)

    def _plan_model(
        self, name: str, table: StudyTable[TrainedModelPlan], by_corpus: dict[str, list[CorpusFile]]
    ) -> None:
        plan = table.plan
        corpora = [file for corpus in files.listed(plan.corpora) for file in by_corpus[corpus]]
        if not corpora:
            self.left_out.append(f"The model {name} is left out, as it has no corpus.")
            return
        options = table.settings | {
            "corpora": [corpus.path for corpus in corpora],
            "terminologies": self._inputs.resolve(plan.terminologies),
        }
        if plan.preset:
            options["preset"] = plan.preset
        path = self._folder / "models" / f"{name}.bin"
        self.models[name] = path
        self.to_train[name] = ModelFile(path, corpora, options, vector_settings(plan.preset, table.settings))

    def _go_without(self, what: str, pattern: str, is_optional: bool) -> None:
        if not is_optional:
            raise InputError(
                f"{what} needs {pattern}, not found in {self._inputs.places}. Name its folder with --data."
            )
        self.left_out.append(f"{what} is left out: {pattern} was not found.")


def _build_corpus(corpus: CorpusFile, scheduler: str | None, force: bool) -> int:
    built = build_corpus(inputs=corpus.inputs, output=corpus.path, scheduler=scheduler, force=force, **corpus.options)
    return built.tokens["out"]


def _train(model: ModelFile, force: bool) -> None:
    train(output=model.path, force=force, **model.options)

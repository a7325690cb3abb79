"""The order of a study: pairs, corpora, models, evaluations, report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.errors import SourceError
from srsadapt.languages import language
from srsadapt.ner.corpus.loading import load_corpus
from srsadapt.ner.results import TaggerComparison
from srsadapt.pairs import PairSet, choose_sets
from srsadapt.pairs.manifest import read_manifest, release_folder
from srsadapt.progress import log
from srsadapt.records import NOT_IN_JSON, Record
from srsadapt.report.ner_page import ner_section
from srsadapt.report.page import Section, write_page
from srsadapt.report.table import Table
from srsadapt.studies.reporting import evaluate_all
from srsadapt.studies.reproducing.building import Building
from srsadapt.studies.reproducing.inputs import Inputs
from srsadapt.studies.reproducing.releasing import make_release
from srsadapt.studies.reproducing.steps import Step, Steps
from srsadapt.studies.reproducing.study import Options, Study, read_study
from srsadapt.terminology import open_terminologies
from srsadapt.vectors import open_models


@dataclass(frozen=True)
class Reproduction(Record):
    rows_field = "results"
    report: Path
    steps: list[Step]
    left_out: list[str]
    results: list[dict[str, Any]]  # as in `benchmark`
    ner: list[TaggerComparison]
    tables: list[Table] = field(metadata=NOT_IN_JSON, repr=False)


def reproduce(
    study: files.PathLike,
    output: files.PathLike | None = None,
    *,
    data: files.PathLike | None = None,
    ner: bool = True,
    scheduler: str | None = None,
    workspace: files.PathLike = ".",
) -> Reproduction:
    """Run drug-names, spanish-health or a TOML file of your own. Steps whose inputs have not changed are skipped.

    The study's files are looked for beside it, and then in `data`, by default the mirror.
    """
    plan = read_study(study)
    inputs = Inputs(plan.home, data)
    building = Building(plan, inputs)
    for notice in building.left_out:
        log.warning(notice)
    comparisons = [_comparison(table, inputs, building.names) for table in (plan.ner if ner else ())]
    folder = (Path(output).expanduser() if output else Path(workspace, "studies", plan.name)).absolute()
    files.writable_folder(folder)
    steps = Steps(folder)

    pairs = _pair_options(plan, inputs, folder, Path(workspace))
    sets = choose_sets(files.listed(pairs["datasets"]), plan.lang, pairs["workspace"])
    models, made = building.build(folder, steps, scheduler)
    results, intrinsic = _intrinsic(models, pairs, sets, steps)
    compared = [
        compare(vectors={name: models[name] for name in names}, folder=folder / "ner", scheduler=scheduler)
        for names, compare in comparisons
        if names
    ]
    setting = Section("The study", [*filter(None, [plan.note]), *made, *building.left_out])
    *main, details, sources = intrinsic
    sections = [setting, *main, *map(ner_section, compared)]
    report = write_page(folder / "report.html", plan.title, [*sections, details, sources])
    tables = [part for section in sections for part in section.parts if isinstance(part, Table)]
    return Reproduction(report, steps.done, building.left_out, results, compared, tables)


def _comparison(
    table: Options, inputs: Inputs, available: list[str]
) -> tuple[list[str], Callable[..., TaggerComparison]]:
    """Its models, and the call that makes it. PyTorch and the corpus are tried now, not after hours of other work."""
    from srsadapt.ner.comparing import compare_taggers, require_test_split

    options: Options = table | {"corpus": inputs.annotated(table["corpus"])}
    try:
        require_test_split(load_corpus(options["corpus"], options.get("resplit", False)))
    except SourceError as error:
        advice = f'In a study, call that folder "{table["corpus"]}" and put it under --data; or use --no-ner.'
        raise SourceError(f"{error}\n  {advice}") from None
    names = [name for name in files.listed(options.pop("models", available)) if name in available]
    return names, partial(compare_taggers, **options)


def _pair_options(plan: Study, inputs: Inputs, folder: Path, workspace: Path) -> Options:
    """The user's own release if there is one. Else the study makes one in its folder, which is a workspace too."""
    if plan.release is not None and not read_manifest(release_folder(workspace, plan.lang, draft=False)):
        workspace = folder
        make_release(plan.lang, plan.release, inputs, folder)
    paths = {key: inputs.resolve(plan.pairs.get(key, ())) for key in ("datasets", "terminologies")}
    open_terminologies(files.listed(paths["terminologies"]), language(plan.lang))  # a slip should not cost hours
    drugs = {"drugs": files.existing_file(inputs.resolve(plan.pairs["drugs"])[0])} if "drugs" in plan.pairs else {}
    return plan.pairs | paths | drugs | {"lang": plan.lang, "workspace": workspace}


def _intrinsic(
    models: dict[str, Path | str], options: Options, sets: list[PairSet], steps: Steps
) -> tuple[list[dict[str, Any]], list[Section]]:
    name, identities = "Intrinsic evaluations", [(model.name, model.identity) for model in open_models(models)]
    chosen = options | {"workspace": "", "datasets": [(s.label, s.edition, s.digest) for s in sets]}
    results, stored = steps.run(name, [identities, chosen], [], partial(_evaluate, models, options))
    sections = list(map(Section.from_json, stored))
    if any(isinstance(part, str) for section in sections for part in section.parts):
        steps.forget(name)  # an evaluation was left out, perhaps for a download that will work next time
    return results, sections


def _evaluate(models: dict[str, Path | str], options: Options) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    result, sections = evaluate_all(open_models(models), **options)
    rows = [row | {"details": None} for row in result.to_dict()["results"]]
    return rows, [section.to_json() for section in sections]

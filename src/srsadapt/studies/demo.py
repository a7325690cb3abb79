"""`demo`: the whole job on the starter data, through the same functions as the commands."""

from dataclasses import dataclass
from pathlib import Path

from srsadapt import files, outputs
from srsadapt.adapt.release.finalizing import Release, finalize
from srsadapt.adapt.review.exporting import export_review
from srsadapt.adapt.review.importing import import_review
from srsadapt.adapt.status import StatusReport
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.translation import translate
from srsadapt.errors import InputError
from srsadapt.evaluate.results import Benchmark, Result
from srsadapt.outputs import Output
from srsadapt.pairs import choose_sets
from srsadapt.pairs.manifest import release_folder
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.studies.reporting import write_report
from srsadapt.term_types import TermType
from srsadapt.training.run import train

_LANG = "es"
_REVIEWER = "starter sheet (model-labelled)"
_TRANSLATOR = "starter/translations-es.tsv"  # workspace format 1 has its whole path
_EPOCHS = (150, 10)


@dataclass(frozen=True)
class Demo(Record):
    """What the demo made. `to_frame()` has the benchmark's results."""

    rows_field = "results"
    before_review: StatusReport
    release: Release
    benchmark: Benchmark
    review_page: Path
    report: Path

    @property
    def results(self) -> list[Result]:
        return self.benchmark.results


def demo(folder: files.PathLike = "srsadapt-demo", *, force: bool = False) -> Demo:
    """Translate, review, release, train and benchmark in a workspace of its own. It needs no network and no key.

    Args:
        folder: Where the workspace goes.
        force: Replace files there that are not an earlier demo's. A translation of your own is kept even so.

    Returns:
        The status before review, the release, the scores, and the paths of the review page and the report.

    Example:
        >>> srsadapt.demo().report
    """
    workspace = Path(folder).expanduser()
    curation, starter, report = Curation(workspace, _LANG), workspace / "starter", workspace / "report.html"
    models = {epochs: workspace / "models" / f"{epochs}-epochs.vec" for epochs in _EPOCHS}
    bundled = [*files.bundled("datasets/starter").iterdir(), files.bundled("curation/starter/review-es.csv")]
    inputs = {starter / source.name: source.read_bytes() for source in bundled}
    _claim(curation, inputs, [report, *models.values()], force)
    outputs.write(inputs, Output.DEMO)

    log.info("1/5 Translating the starter pairs, and checking them against a glossary")
    translation = translate(
        _LANG,
        datasets="starter",
        translators=f"file:{starter / 'translations-es.tsv'}",
        terminologies=[starter / "glossary-es.tsv", starter / "brands.tsv"],
        corpora=starter / "text-es.txt",
        workspace=workspace,
    )
    log.info("2/5 Writing the review page, and importing a filled-in sheet")
    page = curation.folder / "review.html"
    if not page.exists():
        export_review(_LANG, page, workspace=workspace)
    import_review(starter / "review-es.csv", _LANG, _REVIEWER, workspace=workspace)
    log.info("3/5 Releasing")
    release = finalize(_LANG, force=force, workspace=workspace)
    log.info("4/5 Training two small models")
    for epochs, path in models.items():
        text = starter / "text-es.txt"
        train(text, path, epochs=epochs, dim=32, window=10, min_count=1, sample=5e-3, threads=1, force=force)
        outputs.adopt([path], Output.DEMO)
    log.info("5/5 Evaluating them")
    # The default list of drugs would have to be downloaded.
    sides = [side for pairs in choose_sets((), _LANG, workspace) for side in pairs.sides]
    drugs = [side.text for side in sides if side.type == TermType.DRUG]
    benchmark = write_report(list(models.values()), report, lang=_LANG, drugs=drugs, force=force, workspace=workspace)
    outputs.adopt([report], Output.DEMO)
    return Demo(translation.status, release, benchmark, page, report)


def _claim(curation: Curation, inputs: dict[Path, bytes], results: list[Path], force: bool) -> None:
    """A report or a model that srsadapt made for the user is no demo's, so those are claimed as the demo's own."""
    if curation.exists():
        project = curation.project()
        translators = project.translators
        has_demos_translator = len(translators) == 1 and Path(translators[0]).match(f"*{_TRANSLATOR}")
        if not has_demos_translator or list(project.sets) != ["starter"]:
            raise InputError(f"{curation.workspace} holds a translation of your own. Give the demo another folder.")
    differing = [path for path, content in inputs.items() if path.is_file() and path.read_bytes() != content]
    # A release with no demo's workspace beside it was made from someone's own.
    released = [] if curation.exists() else release_folder(curation.workspace, _LANG, draft=False).rglob("*")
    outputs.claim([*differing, *results, *released], Output.DEMO, force=force)

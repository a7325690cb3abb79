"""`demo`: the whole job on the starter data, through the same functions as the commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.adapt.release.finalizing import Release, finalize
from srsadapt.adapt.review.exporting import export_review
from srsadapt.adapt.review.importing import import_review
from srsadapt.adapt.status import Status
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.translation import translate
from srsadapt.errors import InputError
from srsadapt.evaluate.results import Benchmark, Result
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.studies.reporting import write_report
from srsadapt.training.run import train

_LANG = "es"
_REVIEWER = "starter sheet (model-labelled)"


@dataclass(frozen=True)
class Demo(Record):
    rows_field = "results"
    before_review: Status
    release: Release
    benchmark: Benchmark
    review_page: Path
    report: Path

    @property
    def results(self) -> list[Result]:
        return self.benchmark.results


def demo(folder: files.PathLike = "srsadapt-demo") -> Demo:
    """Translate, review, release, train and benchmark in a workspace of its own. It needs no network and no key."""
    workspace = Path(folder).expanduser()
    curation = Curation(workspace, _LANG)
    if curation.exists() and curation.project().translators != ["file:./starter/translations-es.tsv"]:
        raise InputError(f"{workspace} holds a translation of your own. Give the demo another folder.")
    starter = workspace / "starter"
    for source in (*files.bundled("datasets/starter").iterdir(), files.bundled("curation/starter/review-es.csv")):
        files.write_atomically(starter / source.name, source.read_bytes())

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
    release = finalize(_LANG, workspace=workspace)
    log.info("4/5 Training two small models")
    settings: dict[str, Any] = {"dim": 32, "window": 10, "min_count": 1, "sample": 5e-3, "threads": 1}
    models = [
        train(starter / "text-es.txt", workspace / "models" / f"{n}-epochs.vec", epochs=n, **settings).path
        for n in (150, 10)
    ]
    log.info("5/5 Evaluating them")
    report = workspace / "report.html"
    return Demo(
        translation.status, release, write_report(models, report, lang=_LANG, workspace=workspace), page, report
    )

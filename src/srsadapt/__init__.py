"""Translate clinician-scored word pairs into any language, and judge medical embeddings with them.

Each command of `srsadapt` is one of these functions. They are imported on first use, so that starting is quick.
"""

import importlib
from typing import TYPE_CHECKING, Any

from srsadapt.errors import InputError as InputError
from srsadapt.errors import SourceError as SourceError
from srsadapt.errors import SrsadaptError as SrsadaptError
from srsadapt.version import __version__ as __version__

if TYPE_CHECKING:
    from srsadapt.adapt.auditing import audit as audit
    from srsadapt.adapt.rating import export_ratings as export_ratings
    from srsadapt.adapt.rating import import_ratings as import_ratings
    from srsadapt.adapt.rating import undo_ratings as undo_ratings
    from srsadapt.adapt.rating_agreement import rating_agreement as rating_agreement
    from srsadapt.adapt.release.finalizing import finalize as finalize
    from srsadapt.adapt.review.exporting import export_review as export_review
    from srsadapt.adapt.review.history import review_agreement as review_agreement
    from srsadapt.adapt.review.history import review_history as review_history
    from srsadapt.adapt.review.history import undo_review as undo_review
    from srsadapt.adapt.review.importing import import_review as import_review
    from srsadapt.adapt.status import status as status
    from srsadapt.adapt.translation import translate as translate
    from srsadapt.adapt.translation import validate as validate
    from srsadapt.cli.terminal import show_progress as show_progress
    from srsadapt.evaluate.neighbourhoods import coherence as coherence
    from srsadapt.evaluate.neighbourhoods import neighbors as neighbors
    from srsadapt.evaluate.outlier_detection import outliers as outliers
    from srsadapt.evaluate.word_pairs import benchmark as benchmark
    from srsadapt.ner.comparing import compare_taggers as compare_taggers
    from srsadapt.ner.evaluating import evaluate_tagger as evaluate_tagger
    from srsadapt.ner.tagging import tag as tag
    from srsadapt.ner.training import train_tagger as train_tagger
    from srsadapt.pairs import list_datasets as list_datasets
    from srsadapt.report.ner_page import write_ner_report as write_ner_report
    from srsadapt.studies.demo import demo as demo
    from srsadapt.studies.plotting import plot as plot
    from srsadapt.studies.reporting import write_report as write_report
    from srsadapt.studies.reproducing.running import reproduce as reproduce
    from srsadapt.studies.tuning import tune as tune
    from srsadapt.training.corpus import build_corpus as build_corpus
    from srsadapt.training.coverage import corpus_stats as corpus_stats
    from srsadapt.training.run import train as train

_MODULES = {
    "adapt.auditing": ["audit"],
    "adapt.rating": ["export_ratings", "import_ratings", "undo_ratings"],
    "adapt.rating_agreement": ["rating_agreement"],
    "adapt.release.finalizing": ["finalize"],
    "adapt.review.exporting": ["export_review"],
    "adapt.review.history": ["review_agreement", "review_history", "undo_review"],
    "adapt.review.importing": ["import_review"],
    "adapt.status": ["status"],
    "adapt.translation": ["translate", "validate"],
    "training.corpus": ["build_corpus"],
    "training.coverage": ["corpus_stats"],
    "evaluate.neighbourhoods": ["coherence", "neighbors"],
    "evaluate.outlier_detection": ["outliers"],
    "evaluate.word_pairs": ["benchmark"],
    "ner.comparing": ["compare_taggers"],
    "ner.evaluating": ["evaluate_tagger"],
    "ner.tagging": ["tag"],
    "ner.training": ["train_tagger"],
    "report.ner_page": ["write_ner_report"],
    "cli.terminal": ["show_progress"],
    "pairs": ["list_datasets"],
    "studies.demo": ["demo"],
    "studies.plotting": ["plot"],
    "studies.reporting": ["write_report"],
    "studies.reproducing.running": ["reproduce"],
    "studies.tuning": ["tune"],
    "training.run": ["train"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'srsadapt' has no attribute '{name}'")
    try:
        return getattr(importlib.import_module(f"srsadapt.{_HOMES[name]}"), name)
    except SourceError as error:
        missing = str(error)

    def needs_an_extra(*_arguments: Any, **_options: Any) -> Any:
        """It fails when it is called, not when it is looked at, so that help(srsadapt) works."""
        raise SourceError(missing)

    return needs_an_extra


def __dir__() -> list[str]:
    return sorted([*_HOMES, "InputError", "SourceError", "SrsadaptError"])

"""The pairs that a study translates for itself."""

import shlex
from pathlib import Path

from srsadapt import files
from srsadapt.adapt.release.finalizing import finalize
from srsadapt.adapt.review.importing import import_review
from srsadapt.adapt.state import OPEN, State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.translation import translate
from srsadapt.progress import log
from srsadapt.studies.reproducing.inputs import StudyInputs
from srsadapt.studies.reproducing.schema import ReleasePlan
from srsadapt.tables import to_tsv


def make_release(lang: str, plan: ReleasePlan, inputs: StudyInputs, workspace: Path, force: bool) -> None:
    """Each command keeps what it has, so a clinician's decisions, imported in the meantime, count."""
    translate(
        lang,
        datasets=inputs.resolve(plan.datasets),
        translators=inputs.resolve(plan.translators),
        terminologies=inputs.resolve(plan.terminologies),
        workspace=workspace,
    )
    curation = Curation(workspace, lang)
    if plan.reviewed_by:
        _accept_published(curation, plan.reviewed_by)
    waiting = sum(term.status in OPEN for term in State(curation).terms.values())
    if waiting:
        command = f"srsadapt --workspace {shlex.quote(str(workspace))} review export --lang {lang}"
        log.info("%d terms await a clinician, so the release is a draft. To finish it: %s", waiting, command)
    finalize(lang, draft=bool(waiting), workspace=workspace)


def _accept_published(curation: Curation, reviewer: str) -> None:
    """Take a published set's wording as its authors' decision, where they give just one. No machine's is taken so."""
    state, rows = State(curation), []
    for key, term in state.terms.items():
        wordings = {p.translation for p in state.proposals.get(key, ()) if p.translator.startswith("set:")} - {""}
        if term.status == "pending" and not term.opinions and len(wordings) == 1:
            rows.append((key, "accept", *wordings, "as published"))
    if rows:
        sheet = curation.folder / "review-published.tsv"
        files.write_atomically(sheet, to_tsv(("id", "decision", "correction", "note"), rows))
        import_review(sheet, curation.lang.tag, reviewer, workspace=curation.workspace)

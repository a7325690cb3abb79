"""The pairs that a study translates for itself."""

import shlex
import tempfile
from pathlib import Path

from srsadapt.adapt.domain import Status
from srsadapt.adapt.release.finalizing import finalize
from srsadapt.adapt.review.importing import import_review
from srsadapt.adapt.state import State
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
    waiting = sum(term.status.is_open for term in State(curation).terms.values())
    if waiting:
        command = f"srsadapt --workspace {shlex.quote(str(workspace))} review export --lang {lang}"
        log.info("%d terms await a clinician, so the release is a draft. To finish it: %s", waiting, command)
    finalize(lang, draft=bool(waiting), workspace=workspace, force=force)


def _accept_published(curation: Curation, reviewer: str) -> None:
    """Take a published set's wording as its authors' decision, where they give just one. No machine's is taken so."""
    state = State(curation)
    rows = []
    for term_id, term in state.terms.items():
        published = [
            proposal for proposal in state.proposals.get(term_id, ()) if proposal.translator.startswith("set:")
        ]
        wordings = {proposal.translation for proposal in published if proposal.translation}
        if term.status is Status.PENDING and not term.opinions and len(wordings) == 1:
            rows.append((term_id, "accept", wordings.pop(), "as published"))
    if not rows:
        return
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "review-published.tsv")
        sheet.write_text(to_tsv(("id", "decision", "correction", "note"), rows), "utf-8")
        import_review(sheet, curation.lang.tag, reviewer, workspace=curation.workspace)

"""The imports so far, taking one back, and how far the reviewers agree."""

from dataclasses import dataclass

from srsadapt import files
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports
from srsadapt.adapt.store.journal import ADJUDICATOR, Import, Journal
from srsadapt.records import Record
from srsadapt.stats.agreement import nominal_alpha
from srsadapt.text import fold


@dataclass(frozen=True)
class Imports(Record):
    rows_field = "imports"
    imports: list[Import]


@dataclass(frozen=True)
class ReviewAgreement(Record):
    rows_field = "disagreements"
    reviewers: list[str]
    terms: int  # with two opinions or more
    agreed: int
    alpha: float | None  # Krippendorff's, nominal; None if it is undefined
    disagreements: list[dict[str, str]]


def review_history(lang: str, *, workspace: files.PathLike = ".") -> Imports:
    """Every import of decisions and of ratings, oldest first."""
    curation = Curation(workspace, lang)
    curation.project()
    imports = [found for folder in ("decisions", "ratings") for found in Journal(curation.folder / folder).imports()]
    return Imports(sorted(imports, key=lambda found: found.id))


def undo_review(lang: str, reviewer: str, import_id: str | None = None, *, workspace: files.PathLike = ".") -> Import:
    """Take back a reviewer's latest import, or the one named. The history keeps it."""
    return take_back(Curation(workspace, lang), "decisions", reviewer, import_id)


def take_back(curation: Curation, journal: str, person: str, import_id: str | None) -> Import:
    with curation.locked():
        undone = Journal(curation.folder / journal).undo(person, import_id)
        Exports(curation).forget_imports()
        return undone


def review_agreement(lang: str, *, workspace: files.PathLike = ".") -> ReviewAgreement:
    return agreement_of(State(Curation(workspace, lang)))


def agreement_of(state: State) -> ReviewAgreement:
    """Taking the proposal is one category over all terms, since that is where reviewers agree by chance."""
    units, disagreements, reviewers = [], [], {}
    for term in state.terms.values():
        opinions = [o for o in term.opinions if o.role != ADJUDICATOR and o.verdict != "unsure"]
        reviewers.update({state.journal.key(opinion): opinion.person for opinion in opinions})
        if len(opinions) > 1:
            answers = [(o.verdict, fold(o.value) if o.verdict == "accept" else "") for o in opinions]
            units.append([("proposal", "") if a == ("accept", fold(term.proposal)) else a for a in answers])
            if len(set(answers)) > 1:
                said = " | ".join(f"{o.person}: {o.verdict} {o.value}".strip() for o in opinions)
                disagreements.append({"id": term.term.id, "term": term.term.text, "opinions": said})
    agreed = len(units) - len(disagreements)
    return ReviewAgreement(sorted(reviewers.values()), len(units), agreed, nominal_alpha(units), disagreements)

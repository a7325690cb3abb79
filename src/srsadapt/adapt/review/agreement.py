"""`review agreement`: how far the reviewers agree."""

from dataclasses import dataclass

from srsadapt import files
from srsadapt.adapt.domain import Role, Verdict
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.journal import Entry
from srsadapt.records import Record
from srsadapt.stats.agreement import nominal_alpha
from srsadapt.text import fold


@dataclass(frozen=True)
class ReviewAgreement(Record):
    """`to_frame()` has a row for each term on which the reviewers differ."""

    rows_field = "disagreements"
    reviewers: list[str]
    terms: int  # with two opinions or more
    agreed: int
    alpha: float | None  # Krippendorff's, nominal; None if it is undefined
    disagreements: list[dict[str, str]]


def review_agreement(lang: str, *, workspace: files.PathLike = ".") -> ReviewAgreement:
    """Measure how far the reviewers agree.

    Args:
        lang: The target language.
        workspace: The folder that holds `curation/`.

    Returns:
        Krippendorff's alpha, and the terms on which they differ.

    Example:
        >>> srsadapt.review_agreement("es").alpha
    """
    return agreement_of(State(Curation(workspace, lang)))


def agreement_of(state: State) -> ReviewAgreement:
    units, disagreements = [], []
    reviewers: dict[str, str] = {}
    for term in state.terms.values():
        opinions = [
            opinion
            for opinion in term.opinions
            if opinion.role is not Role.ADJUDICATOR and opinion.verdict is not Verdict.UNSURE
        ]
        reviewers |= {state.journal.author(opinion): opinion.person for opinion in opinions}
        if len(opinions) < 2:
            continue
        categories = [_category(opinion, term.proposal) for opinion in opinions]
        units.append(categories)
        if len(set(categories)) > 1:
            said = " | ".join(f"{opinion.person}: {opinion.verdict} {opinion.value}".strip() for opinion in opinions)
            disagreements.append({"id": term.term.id, "term": term.term.text, "opinions": said})
    agreed = len(units) - len(disagreements)
    return ReviewAgreement(sorted(reviewers.values()), len(units), agreed, nominal_alpha(units), disagreements)


def _category(opinion: Entry, proposal: str) -> tuple[str, str]:
    """Taking the proposal is one category over all terms, since that is where reviewers agree by chance."""
    if opinion.verdict is not Verdict.ACCEPT:
        return opinion.verdict, ""
    if fold(opinion.value) == fold(proposal):
        return "proposal", ""
    return opinion.verdict, fold(opinion.value)

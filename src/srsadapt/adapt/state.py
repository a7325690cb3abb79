"""Each term's status, computed from the evidence and the decisions. Status is never stored."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from srsadapt.adapt.findings import Evidence, Finding, Suggestion
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.evidence import read_findings
from srsadapt.adapt.store.journal import ADJUDICATOR, Entry, Journal
from srsadapt.adapt.store.project import Policy
from srsadapt.adapt.store.proposals import Proposal, Proposals
from srsadapt.adapt.store.sources import SourcePair, Sources, Term, read_source
from srsadapt.text import fold, match_key

STATUSES = ("validated", "reviewed", "pending", "conflict", "brand", "excluded")
OPEN = ("pending", "conflict")
_STATUS_OF_VERDICT = {"accept": "reviewed", "exclude": "excluded", "brand": "brand", "unsure": "pending"}


@dataclass(frozen=True)
class TermState:
    term: Term
    finding: Finding
    opinions: Sequence[Entry]
    status: str
    settled: str  # the words that count; for a brand, its ingredient's

    @property
    def proposal(self) -> str:
        """The machines' best wording for the term itself."""
        suggestions = self.finding.suggestions
        return suggestions[0].text if suggestions and self.finding.evidence.brand != "yes" else ""

    @property
    def translation(self) -> str:
        return self.proposal if self.status in OPEN else "" if self.status == "brand" else self.settled

    def wording(self, brands: str) -> str:
        """What a release under this brand policy holds for the term, or nothing."""
        return "" if self.status == "brand" and brands == "drop" else self.settled


def status_of(evidence: Evidence, opinions: Sequence[Entry], required: int) -> tuple[str, str]:
    """The status and the settled words, by the first rule that applies."""
    generic = evidence.validated if evidence.brand == "yes" else ""
    if not opinions:
        return (
            "brand" if evidence.brand == "yes" else "validated" if evidence.validated else "pending"
        ), evidence.validated
    rulings = [opinion for opinion in opinions if opinion.role == ADJUDICATOR][-1:]
    firm = sorted(rulings or [o for o in opinions if o.verdict != "unsure"], key=lambda opinion: opinion.person)
    worded = [opinion.value for opinion in firm if opinion.value]
    if len({opinion.verdict for opinion in firm}) > 1 or len(set(map(fold, worded))) > 1:
        return "conflict", ""
    if not rulings and (len(firm) < len(opinions) or len(firm) < required):
        return "pending", ""
    status = _STATUS_OF_VERDICT[firm[0].verdict]
    return status, "" if status == "pending" else worded[0] if worded else generic if status == "brand" else ""


class State:
    """A language's workspace as it stands."""

    def __init__(self, curation: Curation, *, brands: str | None = None) -> None:
        self.curation = curation
        self.project = curation.project()
        self.policy: Policy = replace(self.project.policy, brands=brands) if brands else self.project.policy
        self.sources = Sources({name: read_source(curation, name) for name in self.project.sets})
        self.journal = Journal(curation.folder / "decisions")
        findings, opinions = read_findings(curation), self.journal.opinions()
        has_suggestions = (curation.folder / "suggestions.tsv").exists()
        self.terms: dict[str, TermState] = {}
        for term in self.sources.terms.values():
            finding = findings.get(term.id)
            if not (finding and has_suggestions):
                finding = self._with_bare_proposals(term, finding or Finding())
            said = opinions.get(term.id, ())
            self.terms[term.id] = TermState(
                term, finding, said, *status_of(finding.evidence, said, self.policy.opinions)
            )

    @cached_property
    def proposals(self) -> dict[str, list[Proposal]]:
        return Proposals(self.curation).by_term(self.project.translators)

    def _with_bare_proposals(self, term: Term, finding: Finding) -> Finding:
        """For a fresh clone, which has no ranked suggestions, and for a run that was killed before its checks."""
        wordings = {finding.evidence.validated: finding.evidence.source}
        for proposal in self.proposals.get(term.id, ()):
            wordings.setdefault(proposal.translation, proposal.translator)
        return finding._replace(
            suggestions=tuple(Suggestion(text, source) for text, source in wordings.items() if text)
        )

    def sides(self, source: SourcePair) -> tuple[TermState, TermState]:
        return self.terms[source.terms[0].id], self.terms[source.terms[1].id]

    @cached_property
    def collapsed(self) -> list[SourcePair]:
        """The pairs whose two sides differ in English, and now stand as one word."""
        found = []
        for source in self.sources.pairs:
            first, second = (side.wording(self.policy.brands) or side.translation for side in self.sides(source))
            if made_equal(source, first, second):
                found.append(source)
        return found

    @cached_property
    def twins(self) -> dict[str, list[str]]:
        """For each term of a collapsed pair, the English terms that it collapsed with."""
        twins = defaultdict(list)
        for source in self.collapsed:
            for term, other in (source.terms, source.terms[::-1]):
                twins[term.id].append(other.text)
        return twins


def made_equal(source: SourcePair, first: str, second: str) -> bool:
    english = source.pair.sides
    return bool(first) and fold(first) == fold(second) and match_key(english[0].text) != match_key(english[1].text)

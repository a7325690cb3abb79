"""The rule for what is validated, and the finding that is stored for each term."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from srsadapt import progress
from srsadapt.adapt.domain import Grounds, IsBrand
from srsadapt.adapt.findings import SUGGESTIONS, Evidence, Finding, Suggestion
from srsadapt.adapt.judge.candidates import Candidate, Ranker, concepts_of, gather
from srsadapt.adapt.judge.lookup import Dossier
from srsadapt.adapt.judge.repair import singular
from srsadapt.adapt.judge.usage import measure_usage
from srsadapt.adapt.store.proposals import Proposal
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.languages import Language
from srsadapt.terminology import kind_of
from srsadapt.text import fold

_RIVALS_NAMED = 3


def judge(
    dossiers: Sequence[Dossier], proposals: Mapping[str, list[Proposal]], corpora: Sequence[Path], lang: Language
) -> dict[str, Finding]:
    answers = [_answers(dossier, proposals.get(dossier.term.id, [])) for dossier in dossiers]
    names = [name for dossier in dossiers for concept in concepts_of(dossier) for name in concept.names]
    wordings = [name.text for name in names] + [answer.translation for found in answers for answer in found]
    usage = measure_usage(corpora, lang, (dossier.subject for dossier in dossiers), wordings)
    ranker = Ranker(name.text for name in names if not name.doubt)

    cases = []
    for dossier, found in progress.track(zip(dossiers, answers, strict=True), "Checking", len(dossiers)):
        ranked = ranker.rank(dossier.subject, gather(dossier, found, usage, lang)) if dossier.subject else []
        cases.append(_Case(dossier, ranked))
    _warn_of_shared_words(cases)
    return {case.dossier.term.id: case.finding(lang) for case in cases}


def _answers(dossier: Dossier, proposals: list[Proposal]) -> list[Proposal]:
    """Each translator's answer to what is asked now or, failing that, to the term before its repair."""
    best: dict[str, Proposal] = {}
    for proposal in proposals:
        if proposal.asked == dossier.subject:
            best[proposal.translator] = proposal
        elif fold(proposal.asked) == fold(dossier.term.text) and not dossier.is_brand:
            best.setdefault(proposal.translator, proposal)
    return list(best.values())


def validated(ranked: Sequence[Candidate]) -> Candidate | None:
    """The name that a terminology has for the concept, and that something independent of it points to as well."""
    translated = [entry for entry in ranked if entry.sources and entry.translators and not entry.warnings]
    if translated:
        return translated[0]
    # A namesake may be a homonym, which a translator can mistake too. A cognate keeps whichever sense is meant.
    cognates = [entry for entry in ranked if entry.approved_by and entry.cognate]
    agreed = [entry for entry in cognates if entry.translators] or cognates
    return agreed[0] if len(agreed) == 1 and not agreed[0].warnings else None


class _Case:
    def __init__(self, dossier: Dossier, ranked: list[Candidate]) -> None:
        self.dossier = dossier
        self.warnings: list[TermWarning] = []
        if dossier.brand and not dossier.is_brand:
            self.warnings.append(TermWarning(WarningKind.LIKELY_BRAND, dossier.brand.reason))
        if dossier.broader:
            self.warnings.append(TermWarning(WarningKind.BROADER_CONCEPT, dossier.broader))
        if not dossier.certain:
            self.warnings.append(TermWarning(WarningKind.MISSPELLING, dossier.english))
        self.winner = None if self.warnings else validated(ranked)
        self.ranked = sorted(ranked, key=lambda entry: entry is not self.winner)

    def finding(self, lang: Language) -> Finding:
        dossier, brand = self.dossier, self.dossier.brand
        own = dossier.own() or dossier.concepts
        source = brand.source if brand and dossier.is_brand else self.winner.approved_by[0] if self.winner else ""
        evidence = Evidence(
            term=dossier.term.text,
            read_as=dossier.english if dossier.english != dossier.term.text else "",
            type="drug" if dossier.is_brand else dossier.term.type or kind_of(own) or kind_of(dossier.concepts),
            validated=self.winner.text if self.winner else "",
            grounds=Grounds.APPROVED_NAME if self.winner else Grounds.NONE,
            brand=IsBrand(brand.certainty) if brand else IsBrand.NO,
            ingredient=brand.ingredient if brand else "",
            source=source,
            reason=self._reason(lang),
            warnings=tuple(self.warnings),
            unchecked=", ".join(dossier.unchecked),
        )
        return Finding(
            evidence,
            concept=next((concept.english[0] for concept in own if concept.english), ""),
            semantic_type=next((concept.semantic_type for concept in own if concept.semantic_type), ""),
            suggestions=tuple(Suggestion(c.text, c.describe(), tuple(c.warnings)) for c in self.ranked[:SUGGESTIONS]),
        )

    def _reason(self, lang: Language) -> str:
        approved = [entry for entry in self.ranked if entry.approved_by]
        if self.dossier.is_brand:
            return f"A brand of {self.dossier.subject}" if self.dossier.subject else "A brand"
        if self.winner:
            support = (
                f"{self.winner.translators[0]} gave it"
                if self.winner.translators
                else "it is the English term's cognate"
            )
            return f"{self.winner.approved_by[0]} has this name, and {support}"
        if self.warnings or (self.ranked and self.ranked[0].warnings):
            return "See the warnings"
        if self.dossier.unchecked:
            return f"Unchecked: no answer from {', '.join(self.dossier.unchecked)}"
        if not self.ranked:
            return "No translation was found"
        if not approved:
            return f"No terminology has an approved name for it in {lang.name}"
        if sum(entry.cognate for entry in approved) > 1:
            return "Several of the concept's names look like the English term"
        return "No translator gave one of the concept's names"


def _warn_of_shared_words(cases: Sequence[_Case]) -> None:
    """Two concepts that get one word cannot be told apart. A mere suggestion does not unseat a validated name."""
    by_word = defaultdict(list)
    for case in cases:
        if case.ranked and not case.dossier.brand:
            by_word[fold(case.ranked[0].text)].append(case)
    for group in by_word.values():
        if len(group) < 2:
            continue
        settled = [case for case in group if case.winner]
        for case, rivals in [(case, _rivals(case, settled if case.winner else group)) for case in group]:
            if rivals:
                case.warnings.append(TermWarning(WarningKind.SHARED_WORDING, ", ".join(rivals)))
                case.winner = None


def _rivals(case: _Case, group: Sequence[_Case]) -> list[str]:
    ours, rivals = case.dossier, []
    for other in group:
        theirs = other.dossier
        same_concept = ours.term.cui and ours.term.cui == theirs.term.cui
        if not same_concept and singular(ours.english) != singular(theirs.english):
            rivals.append(theirs.term.text)
            if len(rivals) == _RIVALS_NAMED:
                break
    return rivals

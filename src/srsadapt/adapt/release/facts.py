"""All that a release's documents say, gathered once so that they agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from srsadapt import files
from srsadapt.adapt.domain import Scores, Status
from srsadapt.adapt.release.selection import Dropped, Kept
from srsadapt.adapt.release.sources import UsedSource, used_sources
from srsadapt.adapt.release.terms import SettledTerm, settled_terms, terms_file_name
from srsadapt.adapt.review.agreement import ReviewAgreement, agreement_of
from srsadapt.adapt.review.spot_checks import SpotCheck, spot_check_result
from srsadapt.adapt.state import State
from srsadapt.adapt.store.journal import Entry
from srsadapt.adapt.store.publication import Publication
from srsadapt.bibliography import Passage, Reference
from srsadapt.bibliography.licences import Licensing, work_out_licence
from srsadapt.pairs.provenance import set_citation


@dataclass(frozen=True)
class ReleaseFacts:
    state: State
    version: str
    draft: bool
    scores: Scores
    kept: dict[str, list[Kept]]  # by set
    dropped: Sequence[Dropped]
    ratings: Sequence[Entry]  # those behind native scores

    @property
    def publication(self) -> Publication:
        return self.state.project.release

    @property
    def title(self) -> str:
        title = self.publication.title or f"Medical word pairs in {self.state.curation.lang.name}"
        return f"{title} (draft)" if self.draft else title

    @property
    def doi(self) -> str:
        """The DOI is the release's, and a draft must not pass for that."""
        return "" if self.draft else self.publication.doi

    @property
    def pairs(self) -> int:
        return sum(map(len, self.kept.values()))

    @property
    def terms_file_name(self) -> str:
        return terms_file_name(list(self.kept))

    @cached_property
    def terms(self) -> list[SettledTerm]:
        return settled_terms(self.state)

    @cached_property
    def statuses(self) -> Counter[Status]:
        return Counter(term.status for term in self.terms)

    @cached_property
    def sources(self) -> list[UsedSource]:
        return used_sources(self.state, self.terms)

    @cached_property
    def agreement(self) -> ReviewAgreement:
        return agreement_of(self.state)

    @cached_property
    def spot_check(self) -> SpotCheck | None:
        return spot_check_result(self.state)

    @cached_property
    def licensing(self) -> Licensing:
        stated = {name: info.licence for name, info in self.state.project.sets.items()}
        stated |= {source.name: source.licence for source in self.sources if source.binds_the_release}
        return work_out_licence(stated, self.publication.licence)

    @cached_property
    def set_citations(self) -> dict[str, Passage]:
        return {name: set_citation(name, info.source, info.citation) for name, info in self.state.project.sets.items()}

    @cached_property
    def reference(self) -> Reference:
        """To the release itself."""
        return Reference(
            key=f"pairs-{self.state.curation.lang.tag}-{files.digest(self.version, self.draft, length=4)}",
            title=self.title,
            authors=tuple(author.name for author in self.publication.authors),
            year=self.publication.date[:4],
            venue=f"Data set, version {self.version}",
            doi=self.doi,
        )

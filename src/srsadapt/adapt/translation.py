"""`translate` and `validate`: look the terms up, ask the translators, judge, and write the sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from srsadapt import files, progress
from srsadapt.adapt.findings import Finding
from srsadapt.adapt.judge.lookup import Dossier, Lookup
from srsadapt.adapt.judge.verdicts import judge
from srsadapt.adapt.plan import Options, make_plan, open_translators
from srsadapt.adapt.review.exporting import write_review_sheet
from srsadapt.adapt.state import State
from srsadapt.adapt.status import Status, TermStatus, summarise
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.evidence import read_findings, write_findings
from srsadapt.adapt.store.proposals import Answer, Proposals
from srsadapt.adapt.store.sources import write_sources
from srsadapt.errors import SourceError
from srsadapt.records import Record
from srsadapt.terminology import kind_of, open_terminologies
from srsadapt.translators import KnownTranslations, Request, Translator

_OTHER_TRANSLATORS = (
    "Run again to resume, or use --translator apertium, hf, deepl, libre:URL, llm:MODEL@URL or file:PATH."
)
_OTHER_TERMINOLOGIES = "Run again to retry, or give --terminology a UMLS folder, a glossary, an OBO file or open."


@dataclass(frozen=True)
class Failure:
    source: str
    problem: str
    advice: str


@dataclass(frozen=True)
class Translation(Record):
    """`failures` lists the sources that gave no answer. What the others gave is kept all the same."""

    rows_field = "terms"
    status: Status
    sheet: Path
    failures: list[Failure]

    @property
    def terms(self) -> list[TermStatus]:
        return self.status.terms


def translate(
    lang: str,
    *,
    datasets: files.Paths = (),
    translators: files.Paths = (),
    terminologies: files.Paths = (),
    corpora: files.Paths = (),
    brands: str | None = None,
    opinions: int | None = None,
    workspace: files.PathLike = ".",
) -> Translation:
    """Translate and check every term, and write the review sheet. Options left out are those of the last run."""
    options = Options(datasets, translators, terminologies, corpora, brands, opinions)
    return _run(Curation(workspace, lang), options, call_translators=True)


def validate(
    lang: str, *, terminologies: files.Paths = (), corpora: files.Paths = (), workspace: files.PathLike = "."
) -> Translation:
    """Check the stored proposals again, against the same terminologies or others. No translator is called."""
    curation = Curation(workspace, lang)
    curation.project()
    return _run(curation, Options(terminologies=terminologies, corpora=corpora), call_translators=False)


def _run(curation: Curation, options: Options, *, call_translators: bool) -> Translation:
    while True:
        # All that can be bad input is read first, so that it changes nothing.
        stored = curation.project() if curation.exists() else None
        project, sources = make_plan(curation, stored, options)
        translators = open_translators(curation, project, sources) if call_translators else {}
        corpora = [files.existing_file(curation.recall(path)) for path in project.corpora]
        lookup = Lookup(open_terminologies([curation.recall(spec) for spec in project.terminologies], curation.lang))
        dossiers = lookup.dossiers(sources.terms.values())
        with curation.locked(create=True):
            if stored != (curation.project() if curation.exists() else None):
                continue  # another command changed the project meanwhile
            proposals = Proposals(curation)
            credits = {
                spec: t.credit for spec, t in translators.items() if isinstance(t, KnownTranslations) and t.credit
            }
            write_sources(curation, sources)
            curation.save(replace(project, credits=project.credits | credits))
            failures = [Failure(label, problem, _OTHER_TERMINOLOGIES) for label, problem in lookup.failures.items()]
            for spec, translator in translators.items():
                try:
                    _consult(spec, translator, dossiers, proposals)
                except SourceError as error:
                    failures.append(Failure(spec, str(error), _OTHER_TRANSLATORS))
            findings = judge(dossiers, proposals.by_term(project.translators), corpora, curation.lang)
            # What a terminology that has been replaced once settled does not stay, unless nothing at all answered.
            same_sources = stored and set(stored.terminologies) <= set(project.terminologies)
            if lookup.failures and (same_sources or lookup.heard_nothing):
                findings = _keeping_earlier(findings, curation)
            write_findings(curation, findings)
            state = State(curation)
            return Translation(summarise(state), write_review_sheet(state).path, failures)


def _consult(spec: str, translator: Translator, dossiers: Sequence[Dossier], proposals: Proposals) -> None:
    from_file = isinstance(translator, KnownTranslations)
    askers = defaultdict(list)
    for dossier in dossiers:
        if dossier.subject and (from_file or not proposals.has(dossier.term.id, spec, dossier.subject)):
            askers[_request(dossier)].append(dossier.term.id)

    def answers() -> Iterator[Answer]:
        for request, text in progress.track(
            translator.translate(list(askers)), f"Translating with {spec}", len(askers)
        ):
            yield from ((term_id, request.text, text) for term_id in askers[request])

    if from_file:
        proposals.replace(spec, answers())
    elif askers:
        proposals.append(spec, answers())


def _request(dossier: Dossier) -> Request:
    if dossier.is_brand:
        return Request(dossier.subject, cui=dossier.term.cui, type="drug")
    concepts = dossier.own() + dossier.concepts
    semantic_type = next((concept.semantic_type for concept in concepts if concept.semantic_type), kind_of(concepts))
    definition = next((concept.definition for concept in concepts if concept.definition), "")
    return Request(dossier.english, dossier.term.text, dossier.term.cui, semantic_type, definition)


def _keeping_earlier(findings: Mapping[str, Finding], curation: Curation) -> dict[str, Finding]:
    """A terminology that is down today does not undo what was settled when it answered."""
    kept = dict(findings)
    for term_id, earlier in read_findings(curation).items():
        now = findings[term_id].evidence if term_id in findings else None
        was = earlier.evidence
        if now and now.unchecked and (was.brand == "yes" or (was.validated and now.brand != "yes")):
            kept[term_id] = earlier._replace(evidence=earlier.evidence._replace(unchecked=now.unchecked))
    return kept

"""`terms`: the terms to translate, for users who translate elsewhere."""

from dataclasses import dataclass
from pathlib import Path

from srsadapt import files, outputs
from srsadapt.adapt.domain import BrandPolicy, IsBrand
from srsadapt.adapt.findings import Finding
from srsadapt.adapt.source_sets import choose_sources
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.evidence import read_findings
from srsadapt.adapt.store.project import Project
from srsadapt.languages import language
from srsadapt.pairs import PairSources
from srsadapt.records import Record
from srsadapt.tables.forms import Form, form_format, form_writer
from srsadapt.tables.known_letters import known_letters

_WIDTHS = {"term": 34, "translation": 34, "cui": 11, "read_as": 26, "type": 10, "letters": 8}
_INSTRUCTIONS = (
    "Write each English medical term's translation beside it, in its clinical sense. Rows may stay empty.",
    "Where the English is misspelt, read_as shows what was probably meant.",
)


@dataclass(frozen=True)
class TermToTranslate:
    term: str
    cui: str
    read_as: str
    type: str


@dataclass(frozen=True)
class TermList(Record):
    """The English terms of a workspace. `to_frame()` has a row a term."""

    rows_field = "terms"
    lang: str
    terms: list[TermToTranslate]

    def to_form(self) -> Form:
        letters = known_letters(language(self.lang))
        rows = [(term.term, "", term.cui, term.read_as, term.type, letters) for term in self.terms]
        return Form("Terms", _INSTRUCTIONS, _WIDTHS, {"translation": ()}, rows, bookkeeping=("letters",))


def terms(
    lang: str,
    output: files.PathLike | None = None,
    *,
    datasets: PairSources = (),
    force: bool = False,
    workspace: files.PathLike = ".",
) -> TermList:
    """List the terms to translate, in the layout that the translator `file:PATH` reads back. It needs no workspace.

    Args:
        lang: The target language.
        output: A .csv, .tsv or .xlsx file to write them to.
        datasets: Sets beside the workspace's own. With neither, UMNSRS's two and MayoSRS.
        force: Replace a file that would otherwise be kept, such as a list that has been filled in.
        workspace: The folder that holds `curation/`.

    Returns:
        Each term once. After a first `translate`, misspelt ones come with their repair.

    Example:
        >>> srsadapt.terms("ko", "terms.xlsx")
    """
    curation = Curation(workspace, lang)
    project = curation.project() if curation.exists() else Project()
    _, sources = choose_sources(curation, curation.places(), project.sets, datasets)
    findings = read_findings(curation).by_term
    rows = []
    for term in sources.terms.values():
        evidence = findings.get(term.id, Finding()).evidence
        rows.append(TermToTranslate(term.text, term.cui, evidence.read_as, evidence.type or term.type))
        if project.policy.brands is BrandPolicy.GENERIC and evidence.brand is IsBrand.YES and evidence.ingredient:
            rows.append(TermToTranslate(evidence.ingredient, term.cui, "", evidence.type))
    listed = TermList(curation.lang.tag, list(dict.fromkeys(rows)))
    if output:
        path = Path(output).expanduser()
        write = form_writer(listed.to_form(), path, form_format(path, None, ("csv", "xlsx")))
        outputs.claim(path, outputs.Output.TERM_LIST, force=force)
        with outputs.writing(path, outputs.Output.TERM_LIST) as partial:
            write(partial)
    return listed

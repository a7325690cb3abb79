"""The dataset card. It holds no date and no path, so that equal inputs give equal bytes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from srsadapt import catalog
from srsadapt.adapt.domain import BrandPolicy, Grounds, Scores, Status
from srsadapt.adapt.release.selection import REASONS, Dropped
from srsadapt.adapt.review.agreement import agreement_of
from srsadapt.adapt.state import State
from srsadapt.adapt.status import count_by_grounds
from srsadapt.adapt.store.journal import Entry
from srsadapt.pairs.manifest import Manifest
from srsadapt.tables.markup import markdown_table, markdown_text
from srsadapt.translators import TranslatorSpec

_SCORES = {
    Scores.INHERITED: (
        "The scores are **inherited**: they were given to the English pairs, and nobody has scored the translations."
    ),
    Scores.NATIVE: "The scores are **native**: the mean of ratings of the translated pairs, from 0 to 10.",
}
_STATUS_MEANINGS = {
    Status.VALIDATED: "two independent sources agree on the wording, and no reviewer was needed",
    Status.REVIEWED: "a reviewer chose the wording",
    Status.PENDING: "awaits review",
    Status.CONFLICT: "the reviewers differ",
    Status.BRAND: "a trade name",
    Status.EXCLUDED: "left out by a reviewer",
}
_GROUNDS_MEANINGS = {
    Grounds.APPROVED_NAME: "an approved name of the concept in the language",
    Grounds.UNTAGGED_NAME: "a name of the concept with no language tag",
    Grounds.DICTIONARY: "a dictionary's translation, in the medical sense",
    Grounds.NAME_PART: "the term's wording inside longer approved names",
    Grounds.DRUG_NAME: "the regular spelling of a generic drug's name",
}
_DRAFT = (
    "**This is a draft.** Pairs that await review are left out, so its scores do not compare with a full release's."
)
_FILES = """\
- `<set>.tsv`: the pairs with their CUIs, types and English terms; UTF-8, tab-separated.
- `umnsrs/<set>.csv`: the same in the column layout of UMNSRS.
- `gensim/<set>.txt`: the same for gensim's `evaluate_word_pairs`.
- `dropped.tsv`: every pair that fell out, with its reason.
- `release.json` and `SHA256SUMS`: the version and checksums; check with `sha256sum -c SHA256SUMS`."""


def dataset_card(state: State, manifest: Manifest, dropped: Sequence[Dropped], ratings: Iterable[Entry]) -> str:
    sections = [
        *_opening(state, manifest),
        "## Sources",
        _sources(state),
        "## Pairs",
        _pairs(state, manifest, dropped),
        "## Terms",
        *_terms(state),
        *_machines(state),
        "## Review",
        *_people(state, ratings),
        "## Files",
        _FILES,
    ]
    return "\n\n".join(sections) + "\n"


def _opening(state: State, manifest: Manifest) -> list[str]:
    title = f"# Medical word pairs in {state.curation.lang.name}"
    brands = "replaced by their ingredient, where its name is settled"
    if manifest.brands == BrandPolicy.DROP:
        brands = "dropped"
    overruled = [term for term in state.terms.values() if term.is_listed_brand and term.status is Status.REVIEWED]
    if overruled:
        brands += f", apart from {len(overruled)} that a reviewer kept by giving a translation"
    scores = _SCORES[Scores(manifest.scores)]
    summary = f"Version {markdown_text(manifest.version)}. Made with srsadapt. {scores} Brands are {brands}."
    if manifest.draft:
        return [f"{title} (draft)", summary, _DRAFT]
    return [title, summary]


def _sources(state: State) -> str:
    rows = []
    for name, info in state.project.sets.items():
        scale = " to ".join(f"{end:g}" for end in info.scale)
        rows.append((name, scale, info.licence or "not stated", info.citation or "the maker's own file"))
    return markdown_table(("Set", "Source scale", "Licence", "Credit"), rows)


def _pairs(state: State, manifest: Manifest, dropped: Sequence[Dropped]) -> str:
    names = list(manifest.sets)
    reasons = Counter((pair.source.dataset, pair.reason) for pair in dropped)
    rows = [["In the source", *(len(state.sources.sets[name]) for name in names)]]
    for reason, meaning in REASONS.items():
        counts = [reasons[name, reason] for name in names]
        if any(counts):
            rows.append([f"Dropped: {meaning}", *counts])
    rows.append(["Released", *(manifest.sets[name]["pairs"] for name in names)])
    return markdown_table(("", *names), rows)


def _terms(state: State) -> list[str]:
    statuses = Counter(term.status for term in state.terms.values())
    rows = [(status, statuses[status], _STATUS_MEANINGS[status]) for status in Status if statuses[status]]
    tables = [markdown_table(("Status", "Terms", "Meaning"), rows)]
    by_grounds = [(_GROUNDS_MEANINGS[grounds], count) for grounds, count in count_by_grounds(state).items()]
    if by_grounds:
        tables.append(markdown_table(("Validated as", "Terms"), by_grounds))
    return tables


def _machines(state: State) -> list[str]:
    proposed: Counter[str] = Counter()
    matched: Counter[tuple[str, str]] = Counter()
    for term_id, term in state.terms.items():
        proposed.update({proposal.translator for proposal in state.proposals.get(term_id, ())})
        if term.finding.evidence.source:
            matched[term.finding.evidence.source, "brands" if term.is_listed_brand else "matching names"] += 1
    rows = [
        (TranslatorSpec.parse(name).public_name, "proposals", count, state.project.credits.get(name, ""))
        for name, count in sorted(proposed.items())
    ]
    rows += [(source, what, count, _terminology_credit(source)) for (source, what), count in sorted(matched.items())]
    if not rows:
        return []
    return ["## Translators and terminologies", markdown_table(("Source", "Gave", "Terms", "Credit"), rows)]


def _terminology_credit(source: str) -> str:
    if source.startswith("UMLS"):
        return "US National Library of Medicine (UMLS licence)"
    for entry in catalog.entries().values():
        if entry.label == source:
            return f"{entry.citation} ({entry.licence})"
    return ""


def _people(state: State, ratings: Iterable[Entry]) -> list[str]:
    opinions = (opinion for term in state.terms.values() for opinion in term.opinions)
    work = Counter((entry.person, entry.role) for entry in (*opinions, *ratings))
    if not work:
        return ["Nobody has reviewed these terms."]
    agreement = agreement_of(state)
    summary = f"Opinions needed to settle a term: {state.policy.opinions}."
    if agreement.terms:
        alpha = "undefined" if agreement.alpha is None else f"{agreement.alpha:.2f}"
        summary += (
            f" Reviewers agreed on {agreement.agreed} of {agreement.terms} shared terms (Krippendorff's alpha {alpha})."
        )
    rows = [(person, role, answers) for (person, role), answers in sorted(work.items())]
    return [markdown_table(("Name", "Role", "Answers"), rows), summary]

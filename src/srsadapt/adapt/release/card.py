"""The dataset card. It holds no date and no path, so that equal inputs give equal bytes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from srsadapt import catalog
from srsadapt.adapt.release.selection import REASONS, Dropped
from srsadapt.adapt.review.history import agreement_of
from srsadapt.adapt.state import STATUSES, State
from srsadapt.adapt.store.journal import Entry
from srsadapt.pairs.manifest import Manifest
from srsadapt.tables.markup import markdown_table, markdown_text

_SCORES = {
    "inherited": (
        "The scores are **inherited**: they were given to the English pairs, and nobody has scored the translations."
    ),
    "native": "The scores are **native**: the mean of ratings of the translated pairs, from 0 to 10.",
}
_STATUS_MEANINGS = {
    "validated": "a terminology has the name for the concept, and a translator or the English spelling agrees",
    "reviewed": "a reviewer chose the wording",
    "pending": "awaits review",
    "conflict": "the reviewers differ",
    "brand": "a trade name",
    "excluded": "left out by a reviewer",
}


def dataset_card(state: State, manifest: Manifest, dropped: Sequence[Dropped], ratings: Iterable[Entry]) -> str:
    statuses = Counter(term.status for term in state.terms.values())
    reasons = Counter((pair.source.dataset, pair.reason) for pair in dropped)
    names = list(manifest.sets)
    counts = [["In the source", *(len(state.sources.sets[name]) for name in names)]]
    counts += [
        [f"Dropped: {meaning}", *(reasons[name, reason] for name in names)]
        for reason, meaning in REASONS.items()
        if any(reasons[name, reason] for name in names)
    ]
    counts.append(["Released", *(manifest.sets[name]["pairs"] for name in names)])
    sources = [
        (
            name,
            " to ".join(f"{end:g}" for end in info.scale),
            info.licence or "not stated",
            info.citation or "the maker's own file",
        )
        for name, info in state.project.sets.items()
    ]
    brands = "dropped" if manifest.brands == "drop" else "replaced by their ingredient, where its name is settled"
    if overruled := sum(t.status == "reviewed" and t.finding.evidence.brand == "yes" for t in state.terms.values()):
        brands += f", apart from {overruled} that a reviewer kept by giving a translation"
    sections = [
        f"# Medical word pairs in {state.curation.lang.name}{' (draft)' if manifest.draft else ''}",
        f"Version {markdown_text(manifest.version)}. Made with srsadapt. {_SCORES[manifest.scores]} "
        f"Brands are {brands}.",
        "**This is a draft.** Pairs that await review are left out, so its scores do not compare with a full release's."
        * manifest.draft,
        "## Sources",
        markdown_table(("Set", "Source scale", "Licence", "Credit"), sources),
        "## Pairs",
        markdown_table(("", *names), counts),
        "## Terms",
        markdown_table(
            ("Status", "Terms", "Meaning"), [(s, statuses[s], _STATUS_MEANINGS[s]) for s in STATUSES if statuses[s]]
        ),
        *_machines(state),
        *_people(state, ratings),
        "## Files",
        "- `<set>.tsv`: the pairs with their CUIs, types and English terms; UTF-8, tab-separated.\n"
        "- `umnsrs/<set>.csv`: the same in the column layout of UMNSRS.\n"
        "- `gensim/<set>.txt`: the same for gensim's `evaluate_word_pairs`.\n"
        "- `dropped.tsv`: every pair that fell out, with its reason.\n"
        "- `release.json` and `SHA256SUMS`: the version and checksums; check with `sha256sum -c SHA256SUMS`.",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _machines(state: State) -> list[str]:
    translators = Counter(
        name for term_id in state.terms for name in {p.translator for p in state.proposals.get(term_id, ())}
    )
    rows = [
        (_public_name(name), "proposals", count, state.project.credits.get(name, ""))
        for name, count in sorted(translators.items())
    ]
    evidence = (term.finding.evidence for term in state.terms.values())
    matched = Counter((e.source, "brands" if e.brand == "yes" else "matching names") for e in evidence if e.source)
    rows += [(source, what, count, _terminology_credit(source)) for (source, what), count in sorted(matched.items())]
    return (
        ["## Translators and terminologies", markdown_table(("Source", "Gave", "Terms", "Credit"), rows)]
        if rows
        else []
    )


def _public_name(spec: str) -> str:
    """A translator without the folders and hosts of the machine that it ran on."""
    kind, colon, argument = spec.partition(":")
    if kind in ("libre", "llm"):
        return "libre" if kind == "libre" else spec.partition("@http")[0]
    is_path = argument.startswith("./") or PurePath(argument).is_absolute()
    return kind + colon + (PurePath(argument).name if is_path else argument)


def _terminology_credit(source: str) -> str:
    if source.startswith("UMLS"):
        return "US National Library of Medicine (UMLS licence)"
    entries = (entry for entry in catalog.of_kind("terminology").values() if source == entry.label)
    return next((f"{entry.citation} ({entry.licence})" for entry in entries), "")


def _people(state: State, ratings: Iterable[Entry]) -> list[str]:
    opinions = (opinion for term in state.terms.values() for opinion in term.opinions)
    work = Counter((entry.person, entry.role) for entry in (*opinions, *ratings))
    if not work:
        return ["## Review", "Nobody has reviewed these terms."]
    agreement = agreement_of(state)
    summary = f"Opinions needed to settle a term: {state.policy.opinions}."
    if agreement.terms:
        alpha = "undefined" if agreement.alpha is None else f"{agreement.alpha:.2f}"
        summary += (
            f" Reviewers agreed on {agreement.agreed} of {agreement.terms} shared terms (Krippendorff's alpha {alpha})."
        )
    return [
        "## Review",
        markdown_table(("Name", "Role", "Answers"), [(*who, n) for who, n in sorted(work.items())]),
        summary,
    ]

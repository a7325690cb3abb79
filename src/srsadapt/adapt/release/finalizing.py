"""`finalize`: write the release."""

import hashlib
import statistics
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from srsadapt import files
from srsadapt.adapt.rating import NATIVE_SCALE, rated_pair_id
from srsadapt.adapt.release.card import dataset_card
from srsadapt.adapt.release.layouts import dropped_file, set_files
from srsadapt.adapt.release.selection import Dropped, Kept, select
from srsadapt.adapt.state import OPEN, State
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.journal import Entry, Journal
from srsadapt.errors import InputError
from srsadapt.pairs.manifest import MANIFEST_NAME, Manifest, read_manifest, release_folder
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.text import counted


@dataclass(frozen=True)
class ReleasedSet:
    dataset: str
    source_pairs: int
    kept: int
    dropped: dict[str, int]  # by reason


@dataclass(frozen=True)
class Release(Record):
    rows_field = "sets"
    folder: Path
    version: str
    draft: bool
    scores: str
    sets: list[ReleasedSet]


def finalize(
    lang: str,
    *,
    draft: bool = False,
    brands: str | None = None,
    scores: str = "inherited",
    version: str | None = None,
    workspace: files.PathLike = ".",
) -> Release:
    """Write `datasets/<lang>/`, or a draft without the pairs that await review. Equal inputs give equal bytes."""
    if scores not in ("inherited", "native"):
        raise InputError(f'The scores are "inherited" or "native", not "{scores}".')
    curation = Curation(workspace, lang)
    with curation.locked():
        state = State(curation, brands=brands)
        if not draft:
            _refuse_open_terms(state)
        kept, dropped = select(state)
        ratings: list[Entry] = []
        if scores == "native":
            kept, unrated, ratings = _with_native_scores(state, kept, draft)
            dropped += unrated
        by_set: dict[str, list[Kept]] = {name: [] for name in state.sources.sets}
        for pair in kept:
            by_set[pair.source.dataset].append(pair)
        contents = {"dropped.tsv": dropped_file(dropped)}
        for name, pairs in by_set.items():
            contents |= set_files(name, pairs)
        manifest = _manifest(state, by_set, contents, draft, scores, version)
        contents["README.md"] = dataset_card(state, manifest, dropped, ratings)
        folder = release_folder(curation.workspace, curation.lang.tag, draft=draft)
        _write(folder, manifest, contents)
    unnamed = [term for term in state.terms.values() if term.status == "brand" and not term.settled]
    if unnamed and state.policy.brands == "generic":
        log.warning(
            "No generic name is settled for %s, so their pairs are dropped. "
            "`srsadapt review export --lang %s --brands generic` puts them to a reviewer.",
            *(counted(len(unnamed), "brand"), curation.lang.tag),
        )
    reasons = {name: dict(Counter(pair.reason for pair in dropped if pair.source.dataset == name)) for name in by_set}
    sets = [
        ReleasedSet(name, len(state.sources.sets[name]), len(pairs), reasons[name]) for name, pairs in by_set.items()
    ]
    return Release(folder, manifest.version, draft, scores, sets)


def _refuse_open_terms(state: State) -> None:
    waiting = [term for term in state.terms.values() if term.status in OPEN]
    if waiting:
        counts = Counter(term.status for term in waiting)
        raise InputError(
            f"Nothing was released. Terms pending: {counts['pending']}; in conflict: {counts['conflict']} "
            f"({', '.join(term.term.text for term in waiting[:5])}{', ...' * (len(waiting) > 5)}). Have them reviewed "
            f"(`srsadapt review export --lang {state.curation.lang.tag}`), or leave their pairs out with --draft."
        )


def _with_native_scores(state: State, kept: list[Kept], draft: bool) -> tuple[list[Kept], list[Dropped], list[Entry]]:
    opinions = Journal(state.curation.folder / "ratings").opinions()
    rated, unrated, used = [], [], {}
    for source, pair in kept:
        key = rated_pair_id(state, Kept(source, pair))
        if key in opinions:
            used[key] = opinions[key]
            values = [float(rating.value) for rating in opinions[key]]
            spread = statistics.stdev(values) if len(values) > 1 else None
            rated.append(Kept(source, pair._replace(score=statistics.fmean(values), stdev=spread)))
        else:
            unrated.append(Dropped(source, "unrated", ""))
    if unrated and not draft:
        raise InputError(
            f"Nothing was released: there is no native score for {counted(len(unrated), 'pair')}. Have them rated "
            f"(`srsadapt rate export --lang {state.curation.lang.tag} --rater NAME`), or leave them out with --draft."
        )
    return rated, unrated, [rating for ratings in used.values() for rating in ratings]


def _manifest(
    state: State, by_set: dict[str, list[Kept]], contents: dict[str, str], draft: bool, scores: str, version: str | None
) -> Manifest:
    sets = {
        name: {
            "pairs": len(by_set[name]),
            "scale": NATIVE_SCALE if scores == "native" else info.scale,
            "measures": info.measures,
            "licence": info.licence,
            "citation": info.citation,
        }
        for name, info in state.project.sets.items()
    }
    # The digest of the data is part of every version, so that two different releases never share one.
    content = files.digest(*sorted(contents.items()), length=8)
    label = f"{version}+{content}" if version else content
    return Manifest(state.curation.lang.tag, label, draft, scores, state.policy.brands, sets, {})


def _write(folder: Path, manifest: Manifest, contents: dict[str, str]) -> None:
    """The manifest goes last. Until then, readers find that a changed file does not match the old checksums."""
    earlier = read_manifest(folder)
    sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in sorted(contents.items())}
    for leftover in folder.rglob(".partial-*"):
        leftover.unlink()
    listing = {
        "SHA256SUMS": "".join(f"{digest}  {name}\n" for name, digest in sums.items()),
        MANIFEST_NAME: files.to_json(asdict(replace(manifest, sha256=sums))),
    }
    files.write_together({folder / name: text for name, text in (contents | listing).items()})
    for name in earlier.sha256.keys() - contents.keys() if earlier else ():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)

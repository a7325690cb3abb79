"""`audit`: faults in any pair set, someone else's translation included."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from srsadapt import files
from srsadapt.adapt.judge import checks
from srsadapt.adapt.judge.lookup import Lookup
from srsadapt.adapt.judge.repair import everyday_english, singular
from srsadapt.adapt.store.sources import Sources
from srsadapt.errors import InputError, SourceError
from srsadapt.languages import Language, language
from srsadapt.pairs import DEFAULT_SETS, PairSet, Side, english_sides, load_all, load_pairs
from srsadapt.records import Record
from srsadapt.terminology import open_terminologies
from srsadapt.text import fold, match_key, words

KINDS = {
    "made_equal": "Sides made equal by translation",
    "equal": "Equal sides",
    "inherited_equal": "Equal in English too (inherited)",
    "repeated_pair": "Repeated pairs",
    "two_wordings": "One concept with several wordings",
    "shared_wording": "Several concepts with one wording",
    "brand": "Brands",
    "english": "Leftover English",
    "prefix": "Lost or flipped prefixes",
    "out_of_scale": "Scores out of scale",
}


@dataclass(frozen=True)
class Fault:
    kind: str
    rows: list[int]  # among the set's pairs, from 1
    terms: list[str]
    detail: str


@dataclass(frozen=True)
class Audit(Record):
    rows_field = "findings"
    dataset: str
    pairs: int
    counts: dict[str, int]
    findings: list[Fault]
    unchecked: list[str]  # the checks that could not be made, and why


def audit(
    dataset: files.PathLike,
    *,
    lang: str | None = None,
    english: files.Paths = (),
    scale: Sequence[float] | None = None,
    terminologies: files.Paths = (),
) -> Audit:
    """`english` names the set that this one translates; the catalog's are tried if it has their CUIs."""
    if scale and (len(scale) != 2 or scale[0] >= scale[1]):
        raise InputError("The scale is the lowest score and then the highest, such as 0 10.")
    found = load_pairs(dataset)
    unchecked: list[str] = []
    originals = _originals(found, files.listed(english), unchecked)
    pairs = english_sides(found, originals)
    rows_of: dict[Side, list[int]] = defaultdict(list)
    for pair in pairs.pairs:
        for side in pair.sides:
            rows_of[side].append(pair.row)
    tag = lang or found.lang
    translated = (
        language(tag).code != "en" if tag else any(s.english and fold(s.english) != fold(s.text) for s in rows_of)
    )
    faults = [*_equal_sides(pairs, translated), *_repeats(pairs), *_wordings(rows_of)]
    faults += _brands(pairs, rows_of, files.listed(terminologies) or ["open"], unchecked)
    if translated:
        faults += _mistranslations(rows_of, language(tag) if tag else None)
    elif not tag:
        unchecked.append("Leftover English: the set's language is unknown; give --lang.")
    scales = {original.scale for original in originals if _holds(original, pairs)}
    if scale := scale or found.scale or (scales.pop() if len(scales) == 1 else ()):
        outside = (pair for pair in pairs.pairs if not scale[0] <= pair.score <= scale[1])
        detail = f"is not from {scale[0]:g} to {scale[1]:g}"
        faults += [Fault("out_of_scale", [p.row], [s.text for s in p.sides], f"{p.score:g} {detail}") for p in outside]
    else:
        unchecked.append("Scores out of scale: the set's scale is unknown; give --scale LOW HIGH.")
    faults.sort(key=lambda fault: (list(KINDS).index(fault.kind), fault.rows))
    return Audit(found.label, len(found.pairs), dict(Counter(fault.kind for fault in faults)), faults, unchecked)


def _originals(found: PairSet, named: list[str], unchecked: list[str]) -> list[PairSet]:
    if named:
        return load_all(named)
    if found.lang == "en" or all(pair.first.english or not pair.first.cui for pair in found.pairs):
        return []
    try:
        return load_all([found.adapted_from] if found.adapted_from else DEFAULT_SETS)
    except SourceError:
        unchecked.append("The English terms: the original sets could not be fetched, so CUIs alone were compared.")
        return []


def _holds(original: PairSet, translated: PairSet) -> bool:
    """Whether most of the translated rows are this set's, scores and all."""
    rows = {(fold(p.first.text), fold(p.second.text), round(p.score, 3)) for p in original.pairs}
    shared = sum((fold(p.first.english), fold(p.second.english), round(p.score, 3)) in rows for p in translated.pairs)
    return 2 * shared > len(translated.pairs)


def _equal_sides(pairs: PairSet, translated: bool) -> Iterator[Fault]:
    for row, first, second, *_ in pairs.pairs:
        if fold(first.text) != fold(second.text):
            continue
        if first.english and second.english:
            inherited, detail = (
                match_key(first.english) == match_key(second.english),
                f"{first.english} / {second.english}",
            )
        elif first.cui and second.cui and (translated or not pairs.lang):
            inherited, detail = first.cui == second.cui, f"{first.cui} / {second.cui}"
        else:
            yield Fault("equal", [row], [first.text, second.text], "")
            continue
        yield Fault("inherited_equal" if inherited else "made_equal", [row], [first.text, second.text], detail)


def _repeats(pairs: PairSet) -> Iterator[Fault]:
    groups = defaultdict(list)
    for pair in pairs.pairs:
        groups[frozenset(fold(side.text) for side in pair.sides)].append(pair)
    for group in groups.values():
        if len(group) > 1:
            scores = ", ".join(f"{pair.score:g}" for pair in group)
            yield Fault("repeated_pair", [p.row for p in group], [s.text for s in group[0].sides], f"scores {scores}")


def _wordings(rows_of: dict[Side, list[int]]) -> Iterator[Fault]:
    def concept(side: Side) -> str:
        return side.cui or singular(side.english)

    def wording(side: Side) -> str:
        return fold(side.text)

    def split(kind: str, shared: Callable[[Side], str], differing: Callable[[Side], str]) -> Iterator[Fault]:
        groups = defaultdict(list)
        for side in filter(concept, rows_of):
            groups[shared(side)].append(side)
        for sides in groups.values():
            if len(set(map(differing, sides))) > 1:
                rows = sorted({row for side in sides for row in rows_of[side]})
                meanings = dict.fromkeys(f"{side.cui} {fold(side.english)}".strip() for side in sides)
                yield Fault(kind, rows, list({wording(s): s.text for s in sides}.values()), ", ".join(meanings))

    yield from split("two_wordings", concept, wording)
    yield from split("shared_wording", wording, concept)


def _brands(pairs: PairSet, rows_of: dict[Side, list[int]], specs: list[str], unchecked: list[str]) -> Iterator[Fault]:
    lookup = Lookup(open_terminologies(specs, language("en")))
    dossiers = lookup.dossiers(Sources({pairs.name: pairs.pairs}).terms.values())
    if lookup.failures:
        unchecked.append(
            f"Brands: no answer from {', '.join(lookup.failures)}; give --terminology a brand list or UMLS."
        )
    reasons = {fold(d.term.text): f"a brand of {d.subject or 'a drug'}" for d in dossiers if d.is_brand}
    yield from _per_wording("brand", rows_of, lambda side: reasons.get(fold(side.text), ""))


def _mistranslations(rows_of: dict[Side, list[int]], lang: Language | None) -> Iterator[Fault]:
    def script_of(side: Side) -> Language:
        # With no language given, any that is written in the wording's alphabet will do.
        return lang or language("la" if any("a" <= letter <= "z" for letter in fold(side.text)) else "ar")

    def leftovers(side: Side) -> str:
        if side.english:
            return ", ".join(checks.leftover_english(side.english, side.text, script_of(side), vouched=True))
        return ", ".join(w for w in words(side.text) if checks.is_plainly_english(w) and w in everyday_english())

    def prefix(side: Side) -> str:
        warning = checks.prefix_warning(side.english, side.text, script_of(side))
        return warning and f"{side.english}: {warning}"

    yield from _per_wording("english", rows_of, leftovers)
    yield from _per_wording("prefix", rows_of, prefix)


def _per_wording(kind: str, rows_of: dict[Side, list[int]], problem: Callable[[Side], str]) -> Iterator[Fault]:
    found: dict[str, Fault] = {}
    for side, rows in rows_of.items():
        if detail := problem(side):
            found.setdefault(fold(side.text), Fault(kind, [], [side.text], detail)).rows.extend(rows)
    return (Fault(kind, sorted(set(fault.rows)), fault.terms, fault.detail) for fault in found.values())

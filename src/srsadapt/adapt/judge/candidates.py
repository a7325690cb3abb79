"""Every wording on offer for a term, with what speaks for and against it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from srsadapt.adapt.judge import checks
from srsadapt.adapt.judge.cognates import is_cognate
from srsadapt.adapt.judge.lookup import Dossier
from srsadapt.adapt.judge.usage import Usage
from srsadapt.adapt.store.proposals import Proposal
from srsadapt.adapt.term_warnings import TermWarning, WarningKind
from srsadapt.languages import Language
from srsadapt.terminology import Concept
from srsadapt.text import fold, signs, unaccent, words


@dataclass
class Candidate:
    text: str
    translators: list[str] = field(default_factory=list)  # that did more than copy the English
    copied_by: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # that have it as an approved name of this concept
    namesakes: list[str] = field(default_factory=list)  # that have it for another CUI with the same English name
    doubtful: list[str] = field(default_factory=list)  # that have it unapproved or untagged
    cognate: bool = False
    uses: int = 0
    warnings: list[TermWarning] = field(default_factory=list)
    faults: int = 0  # the warnings that would stand even if a terminology had the wording

    @property
    def approved_by(self) -> list[str]:
        return self.sources or self.namesakes

    def describe(self) -> str:
        parts = [
            *self.translators,
            *self.sources,
            *(f"{s} (by the English name)" for s in self.namesakes),
            *self.doubtful,
        ]
        parts += ["cognate"] * self.cognate + [f"{self.uses:,} times in the corpus"] * bool(self.uses)
        return ", ".join(dict.fromkeys(parts + [f"{name} (left as it was)" for name in self.copied_by]))


def concepts_of(dossier: Dossier) -> list[Concept]:
    return dossier.ingredient_concepts if dossier.is_brand else dossier.concepts


def gather(dossier: Dossier, proposals: Sequence[Proposal], usage: Usage, lang: Language) -> list[Candidate]:
    english, cui = dossier.subject, dossier.term.cui
    found: dict[str, Candidate] = {}
    spellings: dict[str, list[str]] = {}

    respelt = usage.respellings.get(english, ())
    names = (name.text for concept in concepts_of(dossier) for name in concept.names)
    key_of = _keys({*(proposal.translation for proposal in proposals), *names, *respelt, dossier.term.text})

    def candidate(text: str) -> Candidate:
        return found.get(key_of[text]) or found.setdefault(key_of[text], Candidate(text))

    untranslated = (fold(english), fold(dossier.term.text))
    for proposal in proposals:
        entry = candidate(proposal.translation)
        (entry.copied_by if fold(proposal.translation) in untranslated else entry.translators).append(
            proposal.translator
        )
    for concept in concepts_of(dossier):
        elsewhere = cui and concept.cuis and cui not in concept.cuis
        for name in concept.names:
            entry = candidate(name.text)
            if name.doubt:
                entry.doubtful.append(f"{concept.source} ({name.doubt})")
            else:
                (entry.namesakes if elsewhere else entry.sources).append(concept.source)
                spellings.setdefault(key_of[name.text], []).append(name.text)
    for text in reversed(respelt):
        # The corpus knows the accents better than a translator that copied the English, or an untagged synonym.
        if not (entry := candidate(text)).translators and usage.count(text) > usage.count(entry.text):
            entry.text = text
    if dossier.is_brand:
        found.pop(key_of[dossier.term.text], None)
    for key, entry in found.items():
        if key in spellings:
            entry.text = _best_spelling(spellings[key], entry)
        entry.cognate = bool(len(found) > 1 or entry.approved_by or entry.doubtful) and is_cognate(english, entry.text)
        entry.uses = usage.count(entry.text)
        vouched = bool(entry.approved_by or entry.uses)
        entry.warnings = _warnings(english, entry.text, lang, vouched)
        entry.faults = len(entry.warnings and _warnings(english, entry.text, lang, vouched=True))
    return [entry for entry in found.values() if _is_worth_showing(entry)]


def _keys(texts: set[str]) -> dict[str, str]:
    """One key for the spellings of one wording. Accents may be left off, but other accents make another word."""
    keys = {text: (" ".join(words(text)) or text) + signs(text) for text in texts}
    accented = defaultdict(set)
    for key in keys.values():
        if not key.isascii():
            accented[unaccent(key)].add(key)
    return {text: min(accented[key]) if len(accented.get(key, ())) == 1 else key for text, key in keys.items()}


def _best_spelling(names: list[str], entry: Candidate) -> str:
    """Some sources write in capitals, with no accents."""
    best = min(names, key=lambda name: (name.isupper(), unaccent(name) == fold(name), sum(map(str.isupper, name))))
    if entry.translators and (best.isupper() or fold(best) == fold(entry.text)):
        return entry.text
    return best.lower() if best.isupper() and len(best) > 5 else best


def _warnings(english: str, wording: str, lang: Language, vouched: bool) -> list[TermWarning]:
    left = checks.leftover_english(english, wording, lang, vouched=vouched)
    details = {
        WarningKind.ENGLISH: ", ".join(left),
        WarningKind.PREFIX: checks.prefix_warning(english, wording, lang),
        WarningKind.NUMBERS: checks.number_warning(english, wording),
    }
    return [TermWarning(kind, detail) for kind, detail in details.items() if detail]


def _is_worth_showing(entry: Candidate) -> bool:
    """A drug's untagged synonyms are mostly chemical names and other languages."""
    only_untagged = entry.doubtful and all(source.endswith("(no language tag)") for source in entry.doubtful)
    return bool(not only_untagged or entry.translators or entry.copied_by or entry.approved_by or entry.cognate)


class Ranker:
    """Orders candidates by the weight of independent support. It never decides what is validated."""

    def __init__(self, target_names: Iterable[str]) -> None:
        self._trigrams = {trigram for name in set(target_names) for trigram in _trigrams(name)}

    def rank(self, english: str, candidates: list[Candidate]) -> list[Candidate]:
        if len(candidates) < 2:
            return candidates
        most_used = max(entry.uses for entry in candidates)
        models = [unaccent(english), *(unaccent(entry.text) for entry in candidates if entry.translators)]

        def weight(entry: Candidate) -> float:
            support = 2 * len(entry.translators) + (2.5 if entry.sources else 2 if entry.namesakes else 0)
            support += 0.5 * bool(entry.doubtful) + 2 * entry.cognate - 3 * entry.faults
            support += 2 * math.log1p(entry.uses) / math.log1p(most_used) if most_used else 0
            likeness = max(fuzz.token_sort_ratio(unaccent(entry.text), model) for model in models) / 100
            return support + likeness + self._nativeness(entry.text)

        return sorted(candidates, key=weight, reverse=True)

    def _nativeness(self, text: str) -> float:
        """From 0 to 1: how many of its letter groups the language's names have: amiodarona, not amiodaronum."""
        trigrams = _trigrams(text)
        return sum(trigram in self._trigrams for trigram in trigrams) / len(trigrams)


def _trigrams(text: str) -> list[str]:
    padded = f" {fold(text)}  "
    return [padded[i : i + 3] for i in range(len(padded) - 2)]

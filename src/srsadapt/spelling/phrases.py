"""The parts of a terminology's names: how each is translated, and how the language puts two together."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec

from srsadapt.spelling.tokens import english_linking_words

LONGEST_PHRASE = 4  # English words
EDGE = "|"  # stands before a name's first word and after its last
_KEPT_TRANSLATIONS = 5
_LONGEST_PART = 3
_LONGEST_LINK = 2
_ENDING = 2  # letters: enough to tell an adjective from a noun, and often one gender from another

Counts = dict[str, dict[str, int]]


class AlignedName(NamedTuple):
    english: Sequence[str]
    target: Sequence[str]
    links: Sequence[tuple[int, int]]
    is_medical: bool  # a general dictionary's phrases show only how words are joined
    approved_by: str = ""  # the terminology, unless the name is a draft


class Join(NamedTuple):
    """How two neighbouring parts of an English name stand in the translation: knee pain, dolor de rodilla."""

    swapped: bool
    link: tuple[str, ...]

    @property
    def code(self) -> str:
        return " ".join(["<" if self.swapped else ">", *self.link])

    @classmethod
    def from_code(cls, code: str) -> "Join":
        order, *link = code.split()
        return cls(order == "<", tuple(link))


class PhraseTable(msgspec.Struct):
    """Phrases are tokens with spaces between them."""

    translations: Counts = {}  # by English phrase, the commonest first
    joins: Counts = {}  # by the English word before the join, by that word's ending, and in all
    followers: Counts = {}  # the words that follow each word, and the endings that follow each ending
    totals: dict[str, int] = {}  # of each word and ending; under "", of all words

    @classmethod
    def fit(cls, names: Sequence[AlignedName], linking_words: Collection[str]) -> "PhraseTable":
        translations: dict[str, Counter[str]] = defaultdict(Counter)
        joins: dict[str, Counter[str]] = defaultdict(Counter)
        followers: dict[str, Counter[str]] = defaultdict(Counter)
        totals: Counter[str] = Counter()
        for name in names:
            if name.is_medical:
                for english, target in _phrase_pairs(name, linking_words):
                    translations[english][target] += 1
            for before, join in _joins(name):
                for key in _ever_closer(before):
                    joins[key][join.code] += 1
            for word, follower in pairwise([EDGE, *name.target, EDGE]):
                followers[word][follower] += 1
                followers[_ending(word)][_ending(follower)] += 1
                totals.update([word, _ending(word), ""])
        return cls(_commonest(translations), _commonest(joins), dict(followers), totals)

    def joins_after(self, english: str) -> dict[Join, float]:
        """The ways to join what follows this English word to it, with their probabilities."""
        shares = {Join(False, ()).code: 1.0}
        for key in _ever_closer(english):
            counts = self.joins.get(key)
            if counts:
                total = sum(counts.values()) + len(counts)
                shares = {
                    code: (counts.get(code, 0) + len(counts) * shares.get(code, 0)) / total
                    for code in {**counts, **shares}
                }
        likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:_KEPT_TRANSLATIONS]
        return {Join.from_code(code): shares[code] for code in likeliest}

    def affinity(self, word: str, follower: str) -> float:
        """The log of how much more often than by chance one word follows another. Their endings stand in if unseen."""
        ratio = 1.0
        for first, second in ((_ending(word), _ending(follower)), (word, follower)):
            counts = self.followers.get(first)
            if counts and second in self.totals:
                share = self.totals[second] / self.totals[""]
                ratio = (counts.get(second, 0) / share + len(counts) * ratio) / (self.totals[first] + len(counts))
        return math.log(ratio)


def usual_parts(names: Sequence[AlignedName], linking_words: Collection[str]) -> dict[str, dict[str, str]]:
    """For each terminology, the English phrases that at least half of its approved names put in one way."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name in names:
        if name.approved_by:
            for english, target in _phrase_pairs(name, linking_words):
                # What is a whole name belongs to a concept, and is judged as that concept's name.
                if english.count(" ") < min(_LONGEST_PART, len(name.english) - 1):
                    counts[name.approved_by, english][target] += 1
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for (source, english), targets in counts.items():
        target, count = targets.most_common(1)[0]
        if 2 * count >= targets.total():
            parts[source][english] = target
    return parts


def _ending(word: str) -> str:
    return "-" + word[-_ENDING:]


def _ever_closer(english: str) -> tuple[str, ...]:
    return "", _ending(english), english


def _commonest(counts: dict[str, Counter[str]]) -> Counts:
    return {key: dict(found.most_common(_KEPT_TRANSLATIONS)) for key, found in counts.items()}


def _phrase_pairs(name: AlignedName, linking_words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each run of English words whose translations form a run that translates nothing else (Och and Ney, 2004)."""
    linked = {i for i, _ in name.links}
    translating = {j for _, j in name.links}
    for start in sorted(linked):
        for last in linked.intersection(range(start, start + LONGEST_PHRASE)):
            places = [j for i, j in name.links if start <= i <= last]
            low, high = min(places), max(places)
            if any(low <= j <= high and not start <= i <= last for i, j in name.links):
                continue
            strays = [j for j in range(low, high) if j not in translating and name.target[j] not in linking_words]
            if len(strays) <= 1:
                yield " ".join(name.english[start : last + 1]), " ".join(name.target[low : high + 1])


def _joins(name: AlignedName) -> Iterator[tuple[str, Join]]:
    """Where two English neighbours' translations are neighbours too: the word before the join, and the join."""
    places = defaultdict(list)
    for i, j in name.links:
        places[i].append(j)
    translating = {j for _, j in name.links}
    for left, right in pairwise(sorted(places)):
        between = name.english[left + 1 : right]
        if not english_linking_words().issuperset(between):
            continue
        swapped = min(places[right]) < min(places[left])
        first, second = (right, left) if swapped else (left, right)
        gap = range(max(places[first]) + 1, min(places[second]))
        if gap.start <= gap.stop and len(gap) <= _LONGEST_LINK and translating.isdisjoint(gap):
            yield between[0] if between else name.english[left], Join(swapped, tuple(name.target[j] for j in gap))

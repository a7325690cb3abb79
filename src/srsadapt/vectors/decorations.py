"""What a published model puts around each word of its keys: /c/es/fiebre, fiebre_NOUN, "fiebre", UMLS_C0015967."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

_NEARLY_ALL = 0.8  # of the keys; the rest are such as </s>
_FEWEST_NOUNS = 0.1  # of the keys, in a model whose keys end in their part of speech
_NOUN_TAGS = {"n", "nc", "nn", "nng", "nom", "noun", "propn", "s", "subst"}
_LONGEST_AFFIX = 100

# Each as it is shown, and its pattern.
_LANGUAGE_PREFIXES = {
    "/c/LANG/": r"/c/(?P<lang>[a-z]{2,3}(?:-\w+)?)/",
    "/LANG/": r"/(?P<lang>[a-z]{2,3})/",
    **{f"LANG{mark}": rf"(?P<lang>[a-z]{{2}}){mark}" for mark in ":/_"},
}
# "heart_" is more likely a phrase's first word than a prefix, so an underscore counts only after capitals.
_PREFIX = re.compile(r""".*[A-Za-z].*[/:#|=]|[A-Z][A-Z_]+_|[bu]?['"]|<""")
_SUFFIX = re.compile(r"""['">]|["']?@[a-z]{2,3}|</w>""")
_TAGGED = re.compile(r".+([_|/#:.-])([A-Za-z]+)(?:[.#]\d+)?")


@dataclass(frozen=True)
class Affix:
    shown: str = ""
    pattern: str = ""


@dataclass(frozen=True)
class Decoration:
    prefix: Affix
    suffix: Affix

    def __str__(self) -> str:
        return f"{self.prefix.shown}WORD{self.suffix.shown}"

    @property
    def names_language(self) -> bool:
        return self.prefix.shown in _LANGUAGE_PREFIXES

    def is_on(self, key: str) -> bool:
        return self._whole.fullmatch(key) is not None

    def language_in(self, key: str) -> str | None:
        found = self._start.match(key)
        return found["lang"] if found else None

    def word_in(self, key: str) -> str:
        """Each end is taken off by itself, since a label that stops at a space has only the first."""
        word = self._end.sub("", self._start.sub("", key, count=1), count=1)
        if "://" in self.prefix.shown:
            word = unquote(word).replace("\0", "\1")
        return word.replace("::", "_")  # how the NLPL repository joins a phrase's words

    @cached_property
    def _start(self) -> re.Pattern[str]:
        return re.compile(f"^{self.prefix.pattern}")

    @cached_property
    def _end(self) -> re.Pattern[str]:
        return re.compile(f"{self.suffix.pattern}$")

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        return re.compile(f"{self.prefix.pattern}.+{self.suffix.pattern}")


def decoration_of(keys: Sequence[str]) -> Decoration | None:
    """What nearly all of these keys have around their words, if anything."""
    prefix = _language_prefix(keys) or _shared(keys, _starts, _PREFIX)
    suffix = _part_of_speech(keys) or _shared(keys, _ends, _SUFFIX)
    is_unclosed = prefix and not prefix.shown[-1].strip("'\"<") and not suffix
    if is_unclosed or not (prefix or suffix):  # a sorted vocabulary starts with words that a quote has stuck to
        return None
    return Decoration(prefix or Affix(), suffix or Affix())


def nearly_all_match(pattern: str, keys: Sequence[str]) -> bool:
    return sum(map(bool, map(re.compile(pattern).match, keys))) >= _NEARLY_ALL * len(keys) > 0


def _language_prefix(keys: Sequence[str]) -> Affix | None:
    for shown, pattern in _LANGUAGE_PREFIXES.items():
        if nearly_all_match(pattern + ".", keys):
            return Affix(shown, pattern)
    return None


def _part_of_speech(keys: Sequence[str]) -> Affix | None:
    """Tag sets are many, so one is known by its tag for nouns. The other tags are written in the same case."""
    tagged = filter(None, map(_TAGGED.fullmatch, keys))
    nouns = Counter(found.groups() for found in tagged if found[2].lower() in _NOUN_TAGS)
    if nouns.total() < _FEWEST_NOUNS * len(keys) or not nouns:
        return None
    mark, noun = max(nouns, key=nouns.__getitem__)
    if noun.isupper():
        tag = r"[A-Z][A-Z$+]*" if mark == "_" else r"[A-Z][A-Z$+_]*"
    elif noun.istitle():
        tag = r"[A-Z][A-Za-z]*"
    else:
        tag = r"[a-z]{1,5}(?:[.#]\d+)?"
    pattern = re.escape(mark) + tag
    return Affix(f"{mark}TAG", pattern) if nearly_all_match(f".+{pattern}$", keys) else None


def _shared(keys: Sequence[str], affixes_of: Callable[[str], Iterable[str]], form: re.Pattern[str]) -> Affix | None:
    """The longest affix of this form that nearly all the keys have."""
    uses = Counter(affix for key in keys for affix in affixes_of(key))
    shared = [affix for affix, count in uses.items() if count >= _NEARLY_ALL * len(keys) and form.fullmatch(affix)]
    if not shared:
        return None
    longest = max(shared, key=len)
    return Affix(longest, re.escape(longest))


def _starts(key: str) -> Iterable[str]:
    return (key[:length] for length in range(1, min(len(key), _LONGEST_AFFIX)))


def _ends(key: str) -> Iterable[str]:
    return (key[-length:] for length in range(1, min(len(key), _LONGEST_AFFIX)))

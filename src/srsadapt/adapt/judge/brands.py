"""Brands, found by their spelling: in UMNSRS, Tylenol carries acetaminophen's CUI."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from srsadapt.adapt.domain import IsBrand
from srsadapt.adapt.judge.repair import Speller, WordIndex
from srsadapt.term_types import TermType
from srsadapt.terminology import Concept, Lexicon
from srsadapt.terminology.english import is_rare
from srsadapt.text import match_key, words

# Endings with which medicine coins its own words. An unknown word with one of them is no trade name.
_MEDICAL_ENDING = re.compile(
    r"(?:ia|ea|[aeoy]s[ie]s|itis|itides|oma|ism|us|y|ing|ness|tion|[ae]nce|[ae]nt|ic|ive|ous|oid|ed|ule|yte|pox|ache)s?$"
)
_SALT = re.compile(r"(?:(?:di)?sodium|potassium|calcium|magnesium|\w+(?:ate|ide))(?: \w+(?:ate|ide))?")
_METAL = re.compile(r".*ium|zinc|iron|silver|copper")
_FULL_LIST = 1_000  # a shorter brand list comes without the vocabulary to say that a word is unknown
_SHORTEST_NEAR = 6
_SHORT = 3  # letters: an abbreviation, or the PM and XL after a trade name
_DRUG_OR_UNKNOWN = {TermType.DRUG, TermType.UNKNOWN}


class Brand(NamedTuple):
    certainty: IsBrand
    ingredient: str
    source: str
    reason: str


class BrandFinder:
    def __init__(self, lexicon: Lexicon, speller: Speller) -> None:
        self._speller = speller
        self._generics = lexicon.generics
        # Generics are sold under their own names too, so the lists hold "penicillin" and "cefoxitin".
        self._never = lexicon.generics | {name.partition(" ")[0] for name in lexicon.generics}
        self._brands = {name: facts for name, facts in lexicon.brands.items() if name not in self._never}
        self._first_words: dict[str, str] = {}
        for name in sorted(self._brands, key=lambda name: (len(name), name)):
            first = name.partition(" ")[0]
            if first not in self._never:
                self._first_words.setdefault(first, name)
        self._spellings = WordIndex(self._first_words)

    def is_generic(self, text: str) -> bool:
        return match_key(text) in self._never

    def find(self, text: str, concepts: Sequence[Concept], *, mended: bool = False) -> Brand | None:
        """`mended` says that the term is a misspelling of a known word."""
        key = match_key(text)
        if key in self._never or not self._brands:
            return None
        kinds_named = {concept.kind for concept in concepts if key in map(match_key, concept.english)}
        if key in self._brands:
            return self._listed(key, kinds_named, concepts)
        if kinds_named or any(concept.kind not in _DRUG_OR_UNKNOWN for concept in concepts):
            return None
        return self._unlisted(key, concepts, mended)

    def _listed(self, key: str, kinds_named: set[str], concepts: Sequence[Concept]) -> Brand | None:
        recipe, _ = self._brands[key]
        if set(key.split()) - {"and", "with"} <= set(words(recipe)):
            return None  # a combination that is sold under its ingredients' names
        if key.partition(" ")[0] in self._never or len(key) <= _SHORT:
            return self._brand(IsBrand.LIKELY, key, "it is listed as a trade name, and looks like none", concepts)
        if kinds_named - _DRUG_OR_UNKNOWN:
            return self._brand(IsBrand.LIKELY, key, "it is a trade name, and a medical term too", concepts)
        return self._brand(IsBrand.YES, key, "it is a trade name", concepts)

    def _unlisted(self, key: str, concepts: Sequence[Concept], mended: bool) -> Brand | None:
        first, _, rest = key.partition(" ")
        if not first.isalpha():
            return None
        is_known = self._speller.knows(first)
        if first in self._first_words and (not rest or (len(rest) <= _SHORT and not is_known)):
            return self._brand(IsBrand.LIKELY, self._first_words[first], "a trade name starts with it", concepts)
        # The list of English words has household brands among its rarest, so those are not cleared by it.
        if rest or mended or self._speller.is_medical(first) or not is_rare(first):
            return None
        near = self._spellings.one_edit_from(first) if len(first) >= _SHORTEST_NEAR and not is_known else ""
        if near:
            reason = f'it is one letter from the trade name "{near}"'
            return self._brand(IsBrand.LIKELY, self._first_words[near], reason, concepts)
        if len(self._brands) >= _FULL_LIST and not _MEDICAL_ENDING.search(first):
            return self._brand(IsBrand.LIKELY, "", "no terminology has the word, and it is no common one", concepts)
        return None

    def _brand(self, certainty: IsBrand, listed_as: str, reason: str, concepts: Sequence[Concept]) -> Brand:
        recipe, source = self._brands.get(listed_as, ("", ""))
        # UMLS's brand atoms name no ingredient, but the term's CUI is often the ingredient's.
        own = (name for c in concepts for name in c.english if match_key(name) in self._generics)
        ingredients = [self._without_salt(part.strip()) for part in recipe.split(";") if part.strip()]
        return Brand(certainty, " and ".join(ingredients) or next(own, "").lower(), source, reason)

    def _without_salt(self, ingredient: str) -> str:
        """Warfarin sodium is warfarin, as clinicians say it; potassium chloride stays whole."""
        first, _, salt = ingredient.partition(" ")
        is_salt = match_key(first) in self._generics and _SALT.fullmatch(salt) and not _METAL.fullmatch(first)
        return first if is_salt else ingredient

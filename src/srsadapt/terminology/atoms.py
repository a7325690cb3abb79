"""What UMLS's files and its API have in common: atoms and semantic types, turned into a concept."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from srsadapt.languages import Language, language, profile_of
from srsadapt.term_types import TermType
from srsadapt.terminology.model import Concept, Lexicon, Name
from srsadapt.text import clean, match_key

# NLM's semantic groups CHEM and DISO. Sign or Symptom lies inside DISO, so it is tested first.
_KINDS = {
    TermType.DRUG: (
        "T103 T104 T109 T114 T116 T120 T121 T122 T123 T125 T126 T127 T129 T130 T131 T192 T195 T196 T197 T200"
    ),
    TermType.SYMPTOM: "T184 T033",
    TermType.DISEASE: "T019 T020 T037 T046 T047 T048 T049 T050 T190 T191",
}
_TUIS = {kind: frozenset(tuis.split()) for kind, tuis in _KINDS.items()}
_READING = "JKN"  # in the term types of a Japanese name's pronunciation, which is in half-width kana
_SEMANTIC_TAG = re.compile(r" \([^()]+\)$")
_TAGGED_TERM_TYPES = ("FN", "OF", "MTH_FN")
_INGREDIENT_TERM_TYPES = ("IN", "PIN", "MIN")


class Atom(NamedTuple):
    language: str  # UMLS's code: ENG, SPA
    source: str
    term_type: str
    text: str


@cache
def umls_code(lang: Language) -> str:
    """UMLS names most languages by ISO 639-2."""
    import langcodes

    return profile_of(lang).services.umls or langcodes.get(lang.code).to_alpha3(variant="B").upper()


def to_concept(
    release: str,
    cuis: list[str],
    atoms: Sequence[Atom],
    lang: Language,
    types: Sequence[Sequence[str]],
    definition: str,
) -> Concept:
    """`atoms` come preferred first, and `types` are pairs of TUI and name."""
    return Concept(
        release,
        cuis,
        english=names_in(atoms, language("en")),
        names=[Name(text) for text in names_in(atoms, lang)],
        kind=kind_of_types({tui for tui, _ in types}),
        semantic_type=", ".join(name for _, name in types),
        definition=clean(definition),
        id=cuis[0],
    )


def names_in(atoms: Sequence[Atom], lang: Language) -> list[str]:
    """A concept's names as the language's readers write them, in the order of its atoms."""
    code = umls_code(lang)
    written = [atom for atom in atoms if atom.language == code and _READING not in atom.term_type]
    names = list(dict.fromkeys(text for atom in written for text in _spellings(atom)))
    if lang.script != "Latn":  # half of the Russian atoms are transliterations
        names = [text for text in names if lang.has_own_letters(text)]
    # A trade name that is filed under its ingredient is no name of that ingredient, in any language.
    brands = set(map(match_key, trade_names(atoms)))
    if brands:
        names = [text for text in names if match_key(text) not in brands]
    return names


def trade_names(atoms: Iterable[Atom]) -> list[str]:
    return [clean(atom.text) for atom in atoms if atom.term_type == "BN"]


def kind_of_types(tuis: set[str]) -> TermType:
    if not tuis:
        return TermType.UNKNOWN
    for kind, members in _TUIS.items():
        if tuis & members:
            return kind
    return TermType.OTHER


def _spellings(atom: Atom) -> list[str]:
    """SNOMED's "cefalea (hallazgo)" is "cefalea", and MeSH's "Miocardio, Infarto del" is "Infarto del Miocardio"."""
    text = clean(atom.text)
    if atom.term_type in _TAGGED_TERM_TYPES:
        return [_SEMANTIC_TAG.sub("", text)]
    parts = text.split(", ")
    if atom.source.startswith("MSH") and len(parts) == 2:
        # Languages that put the adjective last have "Artritis, Reumatoide" too, with no inversion meant.
        return [" ".join(reversed(parts)), " ".join(parts)]
    return [text]


def note_drugs(atoms: Iterable[Atom], lexicon: Lexicon, release: str) -> None:
    for atom in atoms:
        if atom.term_type == "BN":
            lexicon.add_brand(atom.text, "", release)
        elif atom.source == "RXNORM" and atom.term_type in _INGREDIENT_TERM_TYPES:
            lexicon.generics.add(match_key(atom.text))

"""What UMLS's files and its API have in common: atoms and semantic types, turned into a concept."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srsadapt.languages import Language, profile_of
from srsadapt.terminology.model import Concept, Lexicon, Name
from srsadapt.text import clean, match_key

# NLM's semantic groups CHEM and DISO. Sign or Symptom lies inside DISO, so it is tested first.
_KINDS = {
    "drug": "T103 T104 T109 T114 T116 T120 T121 T122 T123 T125 T126 T127 T129 T130 T131 T192 T195 T196 T197 T200",
    "symptom": "T184 T033",
    "disease": "T019 T020 T037 T046 T047 T048 T049 T050 T190 T191",
}
_SEMANTIC_TAG = re.compile(r" \([^()]+\)$")
_TAGGED_TERM_TYPES = ("FN", "OF", "MTH_FN")
_INGREDIENT_TERM_TYPES = ("IN", "PIN", "MIN")


class Atom(NamedTuple):
    language: str  # UMLS's code: ENG, SPA
    source: str
    term_type: str
    text: str


def umls_code(lang: Language) -> str:
    """UMLS names most languages by ISO 639-2."""
    import langcodes

    return profile_of(lang).services.umls or langcodes.get(lang.code).to_alpha3(variant="B").upper()


def to_concept(
    release: str, cuis: list[str], atoms: Sequence[Atom], code: str, types: Sequence[Sequence[str]], definition: str
) -> Concept:
    """`atoms` come preferred first, and `types` are pairs of TUI and name."""
    # A trade name that is filed under its ingredient is no name of that ingredient, in any language.
    trade_names = {match_key(atom.text) for atom in atoms if atom.term_type == "BN"}

    def spellings(language: str) -> list[str]:
        found = (text for atom in atoms if atom.language == language for text in _spellings(atom))
        return [text for text in dict.fromkeys(found) if match_key(text) not in trade_names]

    tuis = {tui for tui, _ in types}
    kind = next((kind for kind, members in _KINDS.items() if tuis.intersection(members.split())), "other")
    return Concept(
        release,
        cuis,
        english=spellings("ENG"),
        names=[Name(text) for text in spellings(code)],
        kind=kind if types else "",
        semantic_type=", ".join(name for _, name in types),
        definition=clean(definition),
    )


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

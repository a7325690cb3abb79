"""Terminologies: what a concept is called in each language, what kind of thing it is, and which names are brands."""

from srsadapt.terminology.dictionary import dictionary_translations
from srsadapt.terminology.medicines import medicine_names
from srsadapt.terminology.model import Concept, Doubt, Lexicon, Name, Query, Terminology, kind_of, lexicon_of
from srsadapt.terminology.specs import SERVICES, default_specs, open_terminologies

__all__ = [
    "SERVICES",
    "Concept",
    "Doubt",
    "Lexicon",
    "Name",
    "Query",
    "Terminology",
    "default_specs",
    "dictionary_translations",
    "kind_of",
    "lexicon_of",
    "medicine_names",
    "open_terminologies",
]

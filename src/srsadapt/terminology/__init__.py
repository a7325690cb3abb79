"""Terminologies: what a concept is called in each language, what kind of thing it is, and which names are brands."""

from srsadapt.terminology.dictionary import dictionary_translations
from srsadapt.terminology.held_out import is_held_out
from srsadapt.terminology.listed import Listable, ListedConcept
from srsadapt.terminology.listing import ConceptSource, list_concepts
from srsadapt.terminology.medicines import medicine_names
from srsadapt.terminology.model import Concept, Doubt, Lexicon, Name, Query, Terminology, kind_of, lexicon_of
from srsadapt.terminology.specs import SERVICES, default_specs, open_terminologies

__all__ = [
    "SERVICES",
    "Concept",
    "ConceptSource",
    "Doubt",
    "Lexicon",
    "Listable",
    "ListedConcept",
    "Name",
    "Query",
    "Terminology",
    "default_specs",
    "dictionary_translations",
    "is_held_out",
    "kind_of",
    "lexicon_of",
    "list_concepts",
    "medicine_names",
    "open_terminologies",
]

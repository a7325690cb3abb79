"""Terminologies: what a concept is called in each language, what kind of thing it is, and which names are brands."""

from srsadapt.terminology.model import Concept, Lexicon, Name, Query, Terminology, kind_of
from srsadapt.terminology.open_sources import drugbank_names
from srsadapt.terminology.specs import SERVICES, default_specs, open_terminologies

__all__ = [
    "SERVICES",
    "Concept",
    "Lexicon",
    "Name",
    "Query",
    "Terminology",
    "default_specs",
    "drugbank_names",
    "kind_of",
    "open_terminologies",
]

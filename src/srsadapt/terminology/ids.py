"""Concept ids, which each terminology and corpus prefixes in its own way."""

import re
from functools import cache

from srsadapt.terminology.model import Concept

_CUI_REFERENCE = re.compile(r"UMLS(?:_CUI)?:(C\d{7})\b", re.IGNORECASE)
_USUAL_PREFIXES = {"MSH": "MESH", "MIM": "OMIM", "HPO": "HP", "MDR": "MEDDRA", "UMLS_CUI": "UMLS"}
_SNOMED_PREFIX = re.compile("SNOMED|SCT")  # SNOMEDCT_US_2023_03_01, SCTID, SCTSPA


def usual_id(identifier: str) -> str:
    """An id with the usual prefix of its terminology.

    Example:
        >>> usual_id("MSH:D006261"), usual_id("DO:DOID:4"), usual_id("D006261")
        ('MESH:D006261', 'DOID:4', 'D006261')
    """
    prefixes, colon, code = identifier.strip().rpartition(":")
    return f"{_usual_prefix(prefixes)}:{code}" if colon else code


@cache
def _usual_prefix(prefixes: str) -> str:
    prefix = prefixes.rpartition(":")[2].upper()
    if _SNOMED_PREFIX.match(prefix):
        return "SNOMEDCT"
    return _USUAL_PREFIXES.get(prefix, prefix)


def is_cui(identifier: str) -> bool:
    return re.fullmatch(r"C\d{7}", identifier) is not None


def add_reference(concept: Concept, reference: str) -> None:
    """Note another id of a concept."""
    cui = _CUI_REFERENCE.match(reference)
    if cui:
        concept.cuis.append(cui[1].upper())
    elif reference and "/" not in reference:  # ontologies also refer to web pages
        concept.other_ids.append(usual_id(reference))

"""What kind of thing a term names."""

from enum import StrEnum


class TermType(StrEnum):
    """What kind of thing a term names."""

    DRUG = "drug"
    DISEASE = "disease"
    SYMPTOM = "symptom"
    OTHER = "other"  # known to be none of the three
    UNKNOWN = ""

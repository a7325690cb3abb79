"""Whom to cite, and what their licences ask."""

from srsadapt.bibliography.lookup import cite, references_for
from srsadapt.bibliography.passage import Passage, cited, listed
from srsadapt.bibliography.reference import Reference, as_bibtex

__all__ = ["Passage", "Reference", "as_bibtex", "cite", "cited", "listed", "references_for"]

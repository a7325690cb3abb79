"""Translators: each proposes a wording for an English term."""

from srsadapt.translators.known import KnownTranslations
from srsadapt.translators.model import Request, Translator
from srsadapt.translators.specs import open_translator

__all__ = ["KnownTranslations", "Request", "Translator", "open_translator"]

"""From what the user typed after --translator to a translator."""

import importlib
from pathlib import Path

from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.translators.known import KnownTranslations
from srsadapt.translators.model import Translator

# Module, class, and whether it takes an argument. Each is imported when named, since some bring heavy libraries.
_ENGINES = {
    "google": ("google", "Google", False),
    "deepl": ("deepl", "DeepL", False),
    "apertium": ("apertium", "Apertium", False),
    "libre": ("libre", "Libre", True),
    "llm": ("llm", "Llm", True),
    "hf": ("huggingface", "HuggingFace", True),
}
_CHOICES = "google, deepl, apertium, libre:URL, llm:MODEL@URL, hf:NAME, file:PATH, set:NAME or none"


def open_translator(spec: str, lang: Language) -> Translator:
    kind, _, argument = spec.partition(":")
    if kind == "none":
        return KnownTranslations([])
    if kind == "file" and argument:
        return KnownTranslations.from_file(Path(argument), lang)
    if kind not in _ENGINES or (argument and not _ENGINES[kind][2]):
        raise InputError(f'"{kind}{":..." if argument else ""}" is not a translator. Choose from {_CHOICES}.')
    module, name, takes_argument = _ENGINES[kind]
    engine = getattr(importlib.import_module(f"srsadapt.translators.{module}"), name)
    translator: Translator = engine(argument, lang) if takes_argument else engine(lang)
    return translator

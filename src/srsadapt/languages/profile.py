"""What srsadapt must be told about a language, as no library knows it: one file a language, in `profiles/`.

A file for a script or a region (`sr-Latn.toml`, `pt-BR.toml`) holds only what differs from its language's.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from srsadapt.languages.tags import Language, language

_FOLDER = Path(__file__).with_name("profiles")


class AnswerWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What reviewers type in place of the sheet's English."""

    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()  # says that the proposal is wrong, and not what is right
    unsure: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    brand: tuple[str, ...] = ()
    nothing: tuple[str, ...] = ()  # a remark where a wording belongs: "N/A", "none", "see note"


class ServiceTags(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How a service names the language, where that is not its plain code."""

    apertium_mode: str = ""
    apertium_package: str = ""
    deepl: str = ""
    google: str = ""
    libre: str = ""
    marian: str = ""  # the code between >> and << in a model with several target languages
    opus_model: str | None = None  # empty if there is none that works
    umls: str = ""
    wikidata: str = ""


class DictionaryUse(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How to find the language in a dictionary that holds several of its varieties."""

    code: str = ""  # the dictionary's, where that is not the language's own
    labels: tuple[str, ...] = ()  # that mark this variety's words; by default, the name of its region
    repertoire: str = ""  # a code page that has this variety's characters, and lacks the other's


class Opposites(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How the language says hyper and hypo: whole words in lower case, with `*` for any letters and `?` for one.

    The Greek prefixes themselves are known in any alphabet, and need not be listed.
    """

    too_much: tuple[str, ...] = ()
    too_little: tuple[str, ...] = ()


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Every field may be empty, as all are for a language that has no file."""

    letters: str = ""  # those of its alphabet beyond ASCII, in lower case; empty for a script with no short list
    code_pages: tuple[str, ...] = ()  # what its users' programs save in when not in Unicode, the commonest first
    linking_words: tuple[str, ...] = ()  # articles, and the "of" between two nouns: cáncer de colon
    shared_endings: tuple[str, ...] = ()  # of words that it spells as English does, beside the Greek and Latin ones
    opposites: Opposites = Opposites()
    dictionary: DictionaryUse = DictionaryUse()
    answers: AnswerWords = AnswerWords()
    services: ServiceTags = ServiceTags()


@cache
def profile_of(lang: Language) -> Profile:
    fields: dict[str, Any] = {}
    for name in dict.fromkeys((lang.code, f"{lang.code}-{lang.script}", lang.tag)):
        path = _FOLDER / f"{name}.toml"
        if path.is_file():
            _overlay(fields, tomllib.loads(path.read_text("utf-8")))
    return msgspec.convert(fields, Profile)


def all_profiles() -> dict[str, Profile]:
    return {path.stem: profile_of(language(path.stem)) for path in sorted(_FOLDER.glob("*.toml"))}


def _overlay(fields: dict[str, Any], finer: dict[str, Any]) -> None:
    for name, value in finer.items():
        if isinstance(value, dict):
            fields[name] = fields.get(name, {}) | value
        else:
            fields[name] = value

"""What a wiki's template shows, as far as that can be known without the wiki."""

import re
import tomllib
from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

_NUMBER_OR_RANGE = re.compile(r"[-−+\d.,/ ]+|to|and|or|by|[–x×±]|(?:to|and)\(-\)|a|à|y|et")
# Named arguments that change only how a quantity looks. Any other, such as "e=6" or "à=10", is part of what it says.
_LOOKS = frozenset(("abbr", "lk", "sp", "adj", "df", "lc"))


class Shows(StrEnum):
    """The lists of wiki_templates.toml."""

    NOTHING = "nothing"
    FIRST_ARGUMENT = "first_argument"
    OPTIONAL_ARGUMENT = "optional_argument"
    LAST_ARGUMENT = "last_argument"
    ALL_ARGUMENTS = "all_arguments"
    JOINED_ARGUMENTS = "joined_arguments"
    CONVERSION = "conversion"


class Arguments(NamedTuple):
    numbered: list[str]  # their text
    named: set[str]  # their names


def shown_by(name: str, read_arguments: Callable[[], Arguments]) -> str | None:
    """A template's text, or None if it is not known.

    Args:
        name: The template's name, as written.
        read_arguments: Gives its arguments. Most templates are settled without them.
    """
    function, colon, number = name.partition(":")
    if colon and function.strip().lower() == "formatnum":
        return number.strip()
    name = " ".join(name.replace("_", " ").split()).lower()
    fixed: str | None = _table()["fixed"].get(name)
    shows = _kind_of(name)
    if fixed is None and shows is None:
        return None
    if fixed is None and shows is Shows.NOTHING:
        return ""

    numbered, named = read_arguments()
    arguments = [argument for argument in numbered if argument]
    if not arguments:
        if fixed is not None and "{}" not in fixed:
            return fixed
        return "" if shows in (Shows.NOTHING, Shows.OPTIONAL_ARGUMENT) else None
    if fixed is not None and "{}" in fixed:
        return fixed.format(arguments[0])
    return _text_of(shows, arguments, named)


def _text_of(shows: Shows | None, arguments: list[str], named: set[str]) -> str | None:
    if shows in (Shows.FIRST_ARGUMENT, Shows.OPTIONAL_ARGUMENT):
        return arguments[0]
    if shows is Shows.LAST_ARGUMENT:
        return arguments[-1] if len(arguments) > 1 else None
    if shows is Shows.JOINED_ARGUMENTS:
        return "".join(arguments)
    if shows is Shows.ALL_ARGUMENTS and named <= _LOOKS:
        return " ".join(arguments)
    if shows is Shows.CONVERSION:
        for place, argument in enumerate(arguments):
            if not _NUMBER_OR_RANGE.fullmatch(argument):
                return " ".join(arguments[: place + 1])
    return None


@lru_cache(maxsize=10_000)
def _kind_of(name: str) -> Shows | None:
    for shows in Shows:
        if name in _table()[shows]:
            return shows
    for shows in Shows:
        if any(entry.endswith("*") and name.startswith(entry[:-1]) for entry in _table()[shows]):
            return shows
    return None


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

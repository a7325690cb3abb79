"""TOML files that users type."""

import tomllib
from pathlib import Path
from typing import Any

import regex

from srsadapt.errors import InputError
from srsadapt.tables.encoding import decode

# What a word processor, a web page or Windows puts into a line, and the parser's own message does not name.
_SLIPS = {
    r"[“”„‘’«»]": 'Use straight quotes (").',
    r"[\p{Zs}--[ ]]": "That line has a special space, such as a no-break one. Type it again.",
    r"\\": "Write a path with / in place of \\, or in single quotes.",
}


def toml_text(path: Path) -> str:
    return decode(path.read_bytes(), path).replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str) -> dict[str, Any]:
    """The error does not name the file, which its caller does."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("It is nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        where = regex.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else ""
        hints = [hint for pattern, hint in _SLIPS.items() if regex.search(pattern, line, regex.V1)]
        raise InputError(" ".join([f"{error}.", *hints])) from None

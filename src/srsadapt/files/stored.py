"""What the stored formats share."""

import json
from pathlib import Path
from typing import Any

from srsadapt.errors import InputError


def to_json(value: Any) -> str:
    """A value as the text of a JSON file that people can read."""
    text = json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    return text.encode(errors="backslashreplace").decode()  # for a file name in another encoding; JSON reads it back


def check_format(path: Path, found: object, known: int) -> None:
    """Refuse stored data whose format version this srsadapt cannot read whole."""
    if not isinstance(found, int) or found < 1:
        stated = "states no format" if found is None else f"has the format {found!r}"
        raise InputError(f"{path} {stated}, where a whole number from 1 to {known} must stand. Restore or mend it.")
    if found > known:
        raise InputError(f"{path} has format {found!r}, and this srsadapt reads format {known}. Upgrade srsadapt.")

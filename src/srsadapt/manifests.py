"""The record beside a corpus or a model: what it was made from, and how its text was tokenised."""

import json
from pathlib import Path
from typing import Any

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.text import Tokenizer
from srsadapt.version import __version__

MANIFEST_FORMAT = 1


def manifest_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.manifest.json")


def write_manifest(path: Path, fields: dict[str, Any]) -> None:
    """Describe the finished file at `path`."""
    header = {"format": MANIFEST_FORMAT, "srsadapt": __version__, "bytes": path.stat().st_size}
    files.write_atomically(manifest_path(path), files.to_json(header | fields))


def read_manifest(path: Path) -> dict[str, Any]:
    """Empty if there is none, or if it describes some other file that had this name."""
    beside = manifest_path(path)
    if not (beside.is_file() and path.is_file()):
        return {}
    try:
        fields = dict(json.loads(beside.read_bytes()))
        files.check_format(beside, fields["format"], MANIFEST_FORMAT)
        Tokenizer(**fields["tokenizer"])
        return fields if fields["bytes"] == path.stat().st_size else {}
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{beside} is damaged ({error!r}). Restore it, or delete it to go on without.") from None


def tokenizer_of(path: Path) -> Tokenizer | None:
    fields = read_manifest(path)
    return Tokenizer(**fields["tokenizer"]) if fields else None

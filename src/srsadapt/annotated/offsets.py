"""A text as it was when it was annotated. An editor, or git, may have changed it since, and so moved every offset."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from srsadapt.annotated.documents import Entity


def as_annotated(text: str, entities: Sequence[Entity]) -> str:
    """The variant of the text in which most entities are where their offsets say; in a tie, the text as it is."""
    if all(entity.quoted in (None, entity.text_in(text)) for entity in entities):
        return text
    return max(dict.fromkeys(_variants(text)), key=lambda variant: agreement(variant, entities))


def agreement(text: str, entities: Sequence[Entity]) -> int:
    """The entities that are exactly as quoted, less those that are clearly misplaced."""
    exact = sum(entity.text_in(text) == entity.quoted for entity in entities)
    return exact - sum(entity.is_misplaced_in(text) for entity in entities)


def _variants(text: str) -> Iterator[str]:
    for composed in (text, unicodedata.normalize("NFC", text)):
        unix = composed.replace("\r\n", "\n")
        windows = unix.replace("\n", "\r\n")
        trimmed = re.sub(r"(?<![ \t])[ \t]+\n", "\n", unix)
        for lines in (composed, unix, windows, trimmed):
            yield from (lines, f"\ufeff{lines}")  # brat counts a BOM

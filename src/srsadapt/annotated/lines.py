"""The rows of an annotation file."""

import re
from collections.abc import Iterator


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Only CR and LF end one: `splitlines` would also cut at characters that a quoted text may hold."""
    return enumerate(re.split(r"\r\n?|\n", text), 1)

"""Tokens and tags as a spreadsheet saves them: with commas, semicolons or quotation marks, and in either order."""

import csv
from collections.abc import Iterable

from srsadapt.annotated.lines import numbered_lines
from srsadapt.annotated.tag_spellings import plain_tags


def as_conll(text: str, first_lines: str) -> str:
    """The same rows, a token, a tab and a tag on each. Any other text comes back as it is."""
    sample = [line for line in first_lines.splitlines() if line]
    for delimiter in ",;\t":
        # In CoNLL a quotation mark is a token, so with tabs it quotes only if it is around everything.
        is_quoted = delimiter != "\t" or all(line.startswith('"') for line in sample)
        rows = [row for row in _rows(sample, delimiter, is_quoted) if any(row)]
        if not rows or any(len(row) != 2 for row in rows):
            continue
        first, second = (plain_tags(column) for column in zip(*rows, strict=True))
        if (second and is_quoted) or (first and not second):
            all_rows = _rows((line for _, line in numbered_lines(text)), delimiter, is_quoted)
            return "\n".join("\t".join(row if second else row[::-1]) for row in all_rows)
    return text


def _rows(lines: Iterable[str], delimiter: str, is_quoted: bool) -> Iterable[list[str]]:
    """A line at a time, so that a stray quotation mark cannot swallow the rows below it."""
    for line in lines:
        if is_quoted and '"' in line and len(line) < csv.field_size_limit():
            yield next(csv.reader([line], delimiter=delimiter))
        else:
            yield line.split(delimiter)

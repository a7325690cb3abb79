"""Tables for documents. Cell text is escaped, so that it stays text."""

import re
from collections.abc import Iterable, Sequence

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}
_LATEX |= {"|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"} | {
    mark: "\\" + mark for mark in "&%$#_{}"
}


def markdown_text(text: object) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~]", r"\\\g<0>", " ".join(str(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(markdown_text, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def latex_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A tabular with the rules of the booktabs package."""
    table = str.maketrans(_LATEX)
    lines = [" & ".join(str(cell).translate(table) for cell in row) + r" \\" for row in (header, *rows)]
    start = r"\begin{tabular}{" + "l" * len(header) + "}"
    return "\n".join([start, r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule", r"\end{tabular}"])

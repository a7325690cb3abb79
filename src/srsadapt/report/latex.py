"""A table of results in LaTeX. It needs the booktabs package. With graphicx, a wide table shrinks to fit."""

import re
from collections.abc import Sequence

from srsadapt.report.table import Best, Figure, Table
from srsadapt.tables.markup import latex_text
from srsadapt.text import slug

_MINUS = re.compile(r"(?<![\w-])-(?=\d)")
_NARROW_BOLD = r"\renewcommand{\bfdefault}{b}"  # the usual bold is wider, and would push its digits out of line
_FIT_WITHOUT_GRAPHICX = r"\providecommand{\resizebox}[3]{#3}"
_FIT_TO_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex_tables(tables: Sequence[Table]) -> str:
    return "\n\n".join(map(_table, tables)) + "\n"


def _table(table: Table) -> str:
    """Figures stand to the right. A column's have as many decimals each, so their points line up."""
    columns = range(len(table.header))
    alignment = "".join("r" if table.is_numeric(column) else "l" for column in columns)
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in (table.header, *table.rows))
    caption = f"{table.title}. {table.note}".strip()
    lines = [
        r"\begin{table}",
        r"\centering\small\setlength{\tabcolsep}{4pt}\setlength{\belowcaptionskip}{4pt}",
        _NARROW_BOLD + _FIT_WITHOUT_GRAPHICX,
        rf"\caption{{{latex_text(caption)}}}",
        rf"\label{{tab:{slug(table.title)}}}",
        _FIT_TO_LINE,
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _cell(cell: str) -> str:
    if not isinstance(cell, Figure):
        return latex_text(cell)
    text = _MINUS.sub("$-$", latex_text(cell))
    if isinstance(cell, Best):
        return rf"\textbf{{{text}}}"
    return text

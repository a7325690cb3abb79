"""CoNLL: a token a line, its tag last, and an empty line between sentences. BIO, IOB1, BIOES and BILOU are read."""

import re
from itertools import accumulate

from srsadapt.errors import InputError
from srsadapt.ner.corpus.lines import numbered_lines
from srsadapt.ner.documents import AnnotatedDocument, Entity, Span
from srsadapt.ner.tags import runs

_TAG = re.compile(r"O|[BIESLU](-.+)?", re.IGNORECASE)
_COMMENT = re.compile(r"#[ \w.]*=|# .* [a-z]\s*$")  # "#" is a token too
ROW = re.compile(r"(?m)^\S+[ \t].*(?<!\S)(O|[BIESLU](-\S+)?)[ \t]*\r?$")
Sentence = list[list[str]]  # its rows


def read_conll(name: str, text: str) -> list[AnnotatedDocument]:
    """Unless -DOCSTART- lines divide it, each sentence is a document."""
    documents: list[list[Sentence]] = [[[]]]
    for number, line in numbered_lines(text):
        cells = [cell.strip(" \t") for cell in line.split("\t" if "\t" in line.strip() else " ") if cell.strip(" \t")]
        if not cells:
            documents[-1].append([])
        elif cells[0] == "-DOCSTART-":
            documents.append([[]])
        elif len(cells) > 1 and _TAG.fullmatch(cells[-1]) and not _COMMENT.match(line):
            documents[-1][-1].append(cells)
        elif not line.startswith("#") and number > 1:  # the first may be a header
            raise InputError(f"{name}:{number}: a row is a token first and a tag last, such as O or B-drug.")
    kept = list(filter(None, ([sentence for sentence in document if sentence] for document in documents)))
    if len(kept) == 1:
        kept = [[sentence] for sentence in kept[0]]
    is_numbered = all(len(row) > 2 and row[0].isdecimal() for document in kept for rows in document for row in rows)
    return [_document(f"{name}#{place}", sentences, int(is_numbered)) for place, sentences in enumerate(kept, 1)]


def _document(name: str, sentences: list[Sentence], token: int) -> AnnotatedDocument:
    entities: list[Entity] = []
    spans: list[Span] = []
    for sentence in sentences:
        starts = list(accumulate((len(row[token]) + 1 for row in sentence), initial=spans[-1][1] + 1 if spans else 0))
        spans.append((starts[0], starts[-1] - 1))
        for first, after, kind in runs([row[-1][0].upper() + row[-1][1:] for row in sentence]):
            entities.append(Entity(((starts[first], starts[after] - 1),), kind or "entity"))
    text = "\n".join(" ".join(row[token] for row in sentence) for sentence in sentences)
    return AnnotatedDocument(name, text, tuple(entities), tuple(spans))

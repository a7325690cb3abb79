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
SentenceRows = list[list[str]]  # a token's cells, for each token


def read_conll(name: str, text: str) -> list[AnnotatedDocument]:
    """Unless -DOCSTART- lines divide it, each sentence is a document."""
    documents = _documents(name, text)
    if len(documents) == 1:
        documents = [[sentence] for sentence in documents[0]]
    rows = (row for document in documents for sentence in document for row in sentence)
    is_numbered = all(len(row) > 2 and row[0].isdecimal() for row in rows)
    token_column = 1 if is_numbered else 0
    return [_document(f"{name}#{place}", sentences, token_column) for place, sentences in enumerate(documents, 1)]


def _documents(name: str, text: str) -> list[list[SentenceRows]]:
    documents: list[list[SentenceRows]] = [[]]
    starts_sentence = True
    for number, line in numbered_lines(text):
        cells = _cells(line)
        if not cells:
            starts_sentence = True
        elif cells[0] == "-DOCSTART-":
            documents.append([])
            starts_sentence = True
        elif len(cells) > 1 and _TAG.fullmatch(cells[-1]) and not _COMMENT.match(line):
            if starts_sentence:
                documents[-1].append([])
            documents[-1][-1].append(cells)
            starts_sentence = False
        elif not line.startswith("#") and number > 1:  # the first may be a header
            raise InputError(f"{name}:{number}: a row is a token first and a tag last, such as O or B-drug.")
    return [document for document in documents if document]


def _cells(line: str) -> list[str]:
    separator = "\t" if "\t" in line.strip() else " "
    cells = [cell.strip(" \t") for cell in line.split(separator)]
    return [cell for cell in cells if cell]


def _document(name: str, sentences: list[SentenceRows], token_column: int) -> AnnotatedDocument:
    """Its text has a sentence a line, and a space between tokens."""
    lines: list[str] = []
    spans: list[Span] = []
    entities: list[Entity] = []
    offset = 0
    for sentence in sentences:
        words = [row[token_column] for row in sentence]
        tags = [row[-1][0].upper() + row[-1][1:] for row in sentence]
        starts = list(accumulate((len(word) + 1 for word in words), initial=offset))
        for first, after, kind in runs(tags):
            entities.append(Entity(((starts[first], starts[after] - 1),), kind or "entity"))
        lines.append(" ".join(words))
        spans.append((offset, offset + len(lines[-1])))
        offset = starts[-1]
    return AnnotatedDocument(name, "\n".join(lines), tuple(entities), tuple(spans))

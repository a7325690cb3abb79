"""WebAnno TSV 3, which INCEpTION exports: a token a row, and a column for each feature of each layer."""

import re

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.annotated.lines import numbered_lines
from srsadapt.annotated.tag_runs import Run
from srsadapt.annotated.token_documents import TaggedSentence, of_tokens
from srsadapt.errors import InputError

HEADER = "#FORMAT=WebAnno TSV 3"
_TOKEN = 2  # its column; the features follow it
_ROW_START = re.compile(r"(?P<sentence>\d+)-\d+(?P<part>\.\d+)?\t")
_LABEL = re.compile(r"(?P<type>(?:\\.|[^|\[\\])+)(?:\[(?P<id>\d+)\])?")  # drug, or drug[7] if it has several tokens


def read_webanno(name: str, text: str) -> tuple[AnnotatedDocument, str]:
    """The document, and a note of which layer was read if there is a choice."""
    column, note = _entity_column(name, text)
    sentences: dict[str, list[list[str]]] = {}
    for number, line in numbered_lines(text):
        start, cells = _ROW_START.match(line), line.split("\t")
        if start and len(cells) <= column:
            raise InputError(f"{name}:{number}: this row lacks columns that the header names. Export the file again.")
        if start and not start["part"]:
            sentences.setdefault(start["sentence"], []).append(cells)
    return of_tokens(name, (_tagged(rows, column) for rows in sentences.values())), note


def _entity_column(name: str, text: str) -> tuple[int, str]:
    """That of the built-in layer of named entities, or else of the project's own first one."""
    columns: list[tuple[str, str]] = []
    for layer, *features in (line.split("|") for line in re.findall(r"(?m)^#T_SP=(.*?)\r?$", text)):
        columns += [(layer, feature) for feature in features]
    candidates = [
        (layer, feature) for layer, feature in columns if layer.endswith(".NamedEntity") and feature == "value"
    ]
    candidates += [(layer, feature) for layer, feature in columns if layer.startswith("webanno.custom.")]
    if not candidates:
        raise InputError(f"{name} has no layer of named entities, and no span layer of the project's own.")
    layer, feature = candidates[0]
    note = f'The types are read from "{feature}" of the layer {layer.rpartition(".")[2]}' if candidates[1:] else ""
    return _TOKEN + 1 + columns.index(candidates[0]), note


def _tagged(rows: list[list[str]], column: int) -> TaggedSentence:
    entities: dict[object, Run] = {}
    for place, row in enumerate(rows):
        for label in _LABEL.finditer(row[column] if row[column] != "_" else ""):
            key = label["id"] or (place, label["type"])
            first = entities[key][0] if key in entities else place
            entities[key] = first, place + 1, "" if label["type"] == "*" else _unescaped(label["type"])
    return [_unescaped(row[_TOKEN]) for row in rows], entities.values()


def _unescaped(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell)

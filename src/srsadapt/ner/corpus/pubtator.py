"""PubTator: ID|t|title, ID|a|abstract, then a row a mention. Offsets count the title, a space and the abstract."""

import re

from srsadapt.errors import InputError
from srsadapt.ner.corpus.lines import numbered_lines
from srsadapt.ner.corpus.offsets import as_annotated
from srsadapt.ner.documents import AnnotatedDocument, Entity

PASSAGE = re.compile(r"([^|\t\n]{1,100})\|([ta])\|(.*)")
_MENTION = re.compile(r"([^\t]+)\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+)(\t.*)?")
_RELATION = re.compile(r"[^\t]+\t[^\t\d][^\t]*\t")


def read_pubtator(name: str, text: str) -> list[AnnotatedDocument]:
    found: list[tuple[str, list[str], list[Entity]]] = []
    for number, line in numbered_lines(text):
        if passage := PASSAGE.fullmatch(line):
            if passage[2] == "t" or not found or found[-1][0] != passage[1]:
                found.append((passage[1], [], []))
            found[-1][1].append(passage[3])
        elif (mention := _MENTION.fullmatch(line)) and found and found[-1][0] == mention[1]:
            found[-1][2].append(Entity(((int(mention[2]), int(mention[3])),), mention[5].strip(), mention[4]))
        elif line.strip() and not _RELATION.match(line):
            raise InputError(
                f"{name}:{number}: a mention follows its own title, and is an id, start, end, text and type, with tabs."
            )
    # A line end between the two counts as the space does, and keeps the title a sentence of its own.
    return [
        AnnotatedDocument(f"{name}#{key}", as_annotated("\n".join(parts), marks), tuple(marks))
        for key, parts, marks in found
    ]

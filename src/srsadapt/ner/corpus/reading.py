"""From a corpus's files to its documents: which format each is in, and which split."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from srsadapt import progress
from srsadapt.errors import InputError
from srsadapt.ner.corpus import brat, conll, ddi, pubtator
from srsadapt.ner.corpus.archive import read_archive
from srsadapt.ner.documents import AnnotatedDocument
from srsadapt.progress import log
from srsadapt.tables import decode
from srsadapt.text import counted

_SPLIT_NAMES = {
    # DDI-2013's second test set was for another task. It shares no text with the NER test, so it serves to stop on.
    "dev": r"(?<!train )(dev|devel|development|val|valid|validation|testa|test for ddi extraction task)",
    "train": r"train|training",
    "test": r"test|testing|testb",
}
_MOST_MISPLACED = 0.1
_JOINED = re.compile(r"(?i)train[-_+]?dev[^/]*$")  # a file that repeats the training and development ones


def read_documents(path: Path) -> list[tuple[str, AnnotatedDocument]]:
    """Each with the split that its path names, if any."""
    if path.suffix.lower() == ".ann":
        raise InputError(f"{path} is one half of a brat document. Name its folder.")
    members = read_archive(path)
    if any(_split_of(name) == "train" and not _JOINED.search(name) for name in members):
        members = {name: data for name, data in members.items() if not _JOINED.search(name)}
    found = list(progress.track(_documents(members), f"Reading {path.name}"))
    if not found:
        raise InputError(
            f"{path} holds no corpus. Expected DDI XML, brat (.txt and .ann), PubTator, or CoNLL (a "
            "token first and its tag last, split by tabs or spaces)."
        )
    # A word that every path holds ("test-corpus/") names no split.
    root = posixpath.commonpath({posixpath.normpath(name).lstrip("/") for name, _ in found})
    return [(_split_of(name.partition(root)[2] if root else name), document) for name, document in found]


def _documents(members: dict[str, bytes]) -> Iterator[tuple[str, AnnotatedDocument]]:
    by_lower_name = {name.lower(): name for name in members}
    unread = []
    for name, data in members.items():
        stem, _, suffix = name.lower().rpartition(".")
        documents: list[AnnotatedDocument] = []
        if suffix == "ann":
            if not (beside := by_lower_name.get(f"{stem}.txt")):
                raise InputError(f"{name} has no .txt beside it. Restore the text, or remove the .ann.")
            documents = [brat.read_brat(name, decode(members[beside], beside), decode(data, name))]
        elif suffix == "xml" and b"<collection" in data[:1_000]:
            unread.append(name)  # BioC, which BC5CDR has beside its PubTator files
        elif suffix == "xml":
            documents = ddi.read_ddi(name, data)
        elif f"{stem}.ann" not in by_lower_name:
            text = decode(data, name)
            first_lines = "\n".join(text[:10_000].strip().splitlines()[:20])
            if pubtator.PASSAGE.match(first_lines):
                documents = pubtator.read_pubtator(name, text)
            elif 4 * len(conll.ROW.findall(first_lines)) > first_lines.count("\n"):
                documents = conll.read_conll(name, text)
            elif not re.search(r"(?i)readme|licen[cs]e|gold annotations", name):
                unread.append(name)
        yield from ((name, document) for document in documents)
    if unread:
        log.warning(
            "Left out, as not annotated in a format that is read: %s, such as %s.",
            counted(len(unread), "file"),
            unread[0],
        )


def _split_of(name: str) -> str:
    """The innermost folder that names one, else the file's name. A brat or XML file's name is only a document's."""
    *folders, file = name.split("/")
    for part in [*reversed(folders), *([] if file.lower().endswith((".ann", ".xml")) else [file])]:
        words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", part)).lower()
        for split, names in _SPLIT_NAMES.items():
            if re.search(rf"\b({names})(set)?\b", words):
                return split
    return ""


def check_offsets(documents: list[AnnotatedDocument], is_known: bool) -> None:
    entities = [(document, entity) for document in documents for entity in document.entities]
    for document, entity in entities:
        if not all(start < end <= len(document.text) for start, end in entity.pieces):
            raise InputError(
                f"{document.name}: the entity at {entity.start} to {entity.end} is empty or lies outside the text, "
                f"which has {len(document.text):,} characters. Mend its offsets."
            )
    if (misplaced := [(d, e) for d, e in entities if e.is_misplaced_in(d.text)]) and not is_known:
        document, entity = misplaced[0]
        problem = (
            f"{len(misplaced):,} of {len(entities):,} entities are not where their offsets say. In {document.name}, "
            f'"{entity.quoted}" should be at {entity.start}, where "{entity.text_in(document.text)[:80]}" is.'
        )
        if len(misplaced) > _MOST_MISPLACED * len(entities):
            raise InputError(f"{problem} Offsets count characters, not bytes. Use the text as it was annotated.")
        log.warning("%s They are taken as they stand.", problem)

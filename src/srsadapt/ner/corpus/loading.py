"""A corpus by its name in the catalog or by its path, in three splits."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from srsadapt import catalog, files, progress
from srsadapt.errors import InputError
from srsadapt.ner.corpus import brat, conll, ddi, pubtator
from srsadapt.ner.corpus.members import read_members
from srsadapt.ner.corpus.splitting import stratified
from srsadapt.ner.documents import Document
from srsadapt.progress import log
from srsadapt.tables import decode
from srsadapt.text import counted

SPLITS = ("train", "dev", "test")
_SPLIT_NAMES = {
    # DDI-2013's second test set was for another task. It shares no text with the NER test, so it serves to stop on.
    "dev": r"dev|devel|development|val|valid|validation|testa|test for ddi extraction task",
    "train": r"train|training",
    "test": r"test|testing|testb",
}
_MOST_MISPLACED = 0.1


@dataclass(frozen=True)
class Corpus:
    name: str
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    splits: str  # where they come from, in words
    is_drawn: bool  # whether the test split is
    credit: str

    @property
    def all(self) -> list[Document]:
        return [*self.train, *self.dev, *self.test]

    @cached_property
    def to_learn(self) -> tuple[list[Document], list[Document]]:
        """The training and development documents, less those whose text is in the test under another name."""
        tested = {document.key for document in self.test}
        return [d for d in self.train if d.key not in tested], [d for d in self.dev if d.key not in tested]

    @cached_property
    def key(self) -> str:
        """Changes with any text, entity or split."""
        parts = (self.train, self.dev, self.test)
        return files.digest(*([(d.key, sorted({(e.pieces, e.type) for e in d.entities})) for d in p] for p in parts))

    def without(self, types: Collection[str]) -> "Corpus":
        train, dev, test = ([document.without(types) for document in getattr(self, split)] for split in SPLITS)
        return replace(self, train=train, dev=dev, test=test)


def load_corpus(spec: files.PathLike, resplit: bool = False, split_seed: int = 0) -> Corpus:
    path = Path(spec).expanduser()
    entry = None if path.exists() else catalog.find(str(spec), "ner")
    found = _read(catalog.fetch(entry) if entry else path)
    given = {split: [document for place, document in found if place == split] for split in (*SPLITS, "")}
    _check_offsets([document for _, document in found], is_known=bool(entry))
    test = given["test"]
    dev = _without_repeats(given["dev"], test, is_known=bool(entry))
    train = _without_repeats(given["train"], dev + test, is_known=bool(entry))
    if given[""] and (train or dev or test) and not resplit:
        raise InputError(
            f"{spec} has splits, but {given[''][0].name} is in none. Move it under train, dev or "
            "test, or use --resplit."
        )
    splits = "the corpus's own"
    if is_drawn := bool(resplit or given[""] or (train and not (dev or test))):
        train, dev, test = stratified([*train, *dev, *test, *given[""]], (0.8, 0.1, 0.1), split_seed)
        splits = f"80/10/10, seed {split_seed}"
    elif train and not dev:
        train, dev = stratified(train, (0.9, 0.1), split_seed)
        splits = f"the corpus's own test set; a tenth of its training set for development, seed {split_seed}"
    credit = f"{entry.citation}. {entry.licence}" if entry else ""
    return Corpus(entry.name if entry else path.resolve().name, train, dev, test, splits, is_drawn, credit)


def _read(path: Path) -> list[tuple[str, Document]]:
    if path.suffix.lower() == ".ann":
        raise InputError(f"{path} is one half of a brat document. Name its folder.")
    members = read_members(path)
    # Some corpora come with their training and development files joined into a third.
    members = {
        name: data for name, data in members.items() if not re.search(r"(?i)train[-_+]?dev[^/]*$", name)
    } or members
    found = list(progress.track(_documents(members), f"Reading {path.name}"))
    if not found:
        raise InputError(
            f"{path} holds no corpus. Expected DDI XML, brat (.txt and .ann), PubTator, or CoNLL (a "
            "token first and its tag last, split by tabs or spaces)."
        )
    # A word that every path holds ("test-corpus/") names no split.
    root = posixpath.commonpath({posixpath.normpath(name).lstrip("/") for name, _ in found})
    return [(_split_of(name.partition(root)[2] if root else name), document) for name, document in found]


def _documents(members: dict[str, bytes]) -> Iterator[tuple[str, Document]]:
    by_lower_name = {name.lower(): name for name in members}
    unread = []
    for name, data in members.items():
        stem, _, suffix = name.lower().rpartition(".")
        documents: list[Document] = []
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


def _check_offsets(documents: list[Document], is_known: bool) -> None:
    entities = [(document, entity) for document in documents for entity in document.entities]
    for document, entity in entities:
        if not all(start < end <= len(document.text) for start, end in entity.pieces):
            raise InputError(
                f"{document.name}: the entity at {entity.start} to {entity.end} is empty or lies "
                "outside the text, which "
                f"has {len(document.text):,} characters. Mend its offsets."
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


def _without_repeats(documents: list[Document], held_out: list[Document], is_known: bool) -> list[Document]:
    """DDI-2011's training folder holds its test documents too, and other corpora have such slips."""

    def identity(document: Document) -> tuple[str, str]:
        return re.split("[/#]", document.name)[-1], document.key

    others = set(map(identity, held_out))
    own = [document for document in documents if identity(document) not in others]
    if len(own) < len(documents) and not is_known:
        log.warning(
            "Kept only in the later of two splits that hold them: %s.", counted(len(documents) - len(own), "document")
        )
    return own

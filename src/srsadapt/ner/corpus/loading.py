"""A corpus by its name in the catalog or by its path, in three splits."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from srsadapt import catalog, files
from srsadapt.errors import InputError
from srsadapt.ner.corpus.archive import is_bare
from srsadapt.ner.corpus.reading import check_offsets, read_documents
from srsadapt.ner.corpus.splitting import stratified
from srsadapt.ner.documents import AnnotatedDocument
from srsadapt.progress import log
from srsadapt.text import counted

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class AnnotatedCorpus:
    name: str
    train: list[AnnotatedDocument]
    dev: list[AnnotatedDocument]
    test: list[AnnotatedDocument]
    splits: str  # where they come from, in words
    is_drawn: bool  # whether the test split is
    credit: str

    @property
    def all(self) -> list[AnnotatedDocument]:
        return [*self.train, *self.dev, *self.test]

    @cached_property
    def to_learn(self) -> tuple[list[AnnotatedDocument], list[AnnotatedDocument]]:
        """The training and development documents, less those whose text is in the test under another name."""
        tested = {document.key for document in self.test}
        return [d for d in self.train if d.key not in tested], [d for d in self.dev if d.key not in tested]

    @cached_property
    def key(self) -> str:
        """Changes with any text, entity or split."""
        parts = (self.train, self.dev, self.test)
        return files.digest(*([(d.key, sorted({(e.pieces, e.type) for e in d.entities})) for d in p] for p in parts))

    def without(self, types: Collection[str]) -> "AnnotatedCorpus":
        train, dev, test = ([document.without(types) for document in getattr(self, split)] for split in SPLITS)
        return replace(self, train=train, dev=dev, test=test)


def load_corpus(spec: files.PathLike, resplit: bool = False, split_seed: int = 0) -> AnnotatedCorpus:
    path = Path(spec).expanduser()
    # A tagger's folder is often called after its corpus.
    is_path = path.exists() and not (str(spec).lower() in catalog.of_kind("ner") and is_bare(path))
    entry = None if is_path else catalog.find(str(spec), "ner")
    found = read_documents(catalog.fetch(entry) if entry else path)
    given = {split: [document for place, document in found if place == split] for split in (*SPLITS, "")}
    check_offsets([document for _, document in found], is_known=bool(entry))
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
    return AnnotatedCorpus(entry.name if entry else path.resolve().name, train, dev, test, splits, is_drawn, credit)


def _without_repeats(
    documents: list[AnnotatedDocument], held_out: list[AnnotatedDocument], is_known: bool
) -> list[AnnotatedDocument]:
    """DDI-2011's training folder holds its test documents too, and other corpora have such slips."""

    def identity(document: AnnotatedDocument) -> tuple[str, str]:
        return re.split("[/#]", document.name)[-1], document.key

    others = set(map(identity, held_out))
    own = [document for document in documents if identity(document) not in others]
    if len(own) < len(documents) and not is_known:
        log.warning(
            "Kept only in the later of two splits that hold them: %s.", counted(len(documents) - len(own), "document")
        )
    return own

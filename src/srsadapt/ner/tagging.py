"""`ner tag`: a user's texts, of any length, a block at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from srsadapt import files, progress
from srsadapt.corpora.text_files import TextFiles
from srsadapt.errors import InputError
from srsadapt.ner.documents import AnnotatedDocument
from srsadapt.ner.results import Mention, TaggedDocument, Tagging
from srsadapt.ner.tagged_files import brat_stems, json_lines, pieces_of, write_brat
from srsadapt.ner.tokens import tokenize

if TYPE_CHECKING:
    from srsadapt.ner.model.tagger import Tagger

_CHARACTERS_AT_ONCE = 1_000_000
_LOOK_BACK = 20_000
_SENTENCE_END = re.compile(r"[.!?。\n][ \t\r]*\n|[a-z]{3}\. (?=[A-Z])")
Block = tuple[int, int, str]  # its document's place, its offset in that, and its text


def tag(
    tagger: files.PathLike,
    inputs: files.Paths = (),
    *,
    texts: Sequence[str] | str = (),
    output: files.PathLike | None = None,
    format: str = "jsonl",
) -> Tagging:
    """Find the entities in files, folders of .txt files, and `texts`. Offsets count characters; ends are exclusive.

    `output` is a file of JSON lines or, if `format` is brat, a folder.
    """
    from srsadapt.ner.model.devices import running_on
    from srsadapt.ner.model.folder import load_tagger

    if format not in ("jsonl", "brat") or (format == "brat" and output is None):
        raise InputError('The format is "jsonl", or "brat" together with a folder to write to (-o).')
    paths = files.files_under(inputs, TextFiles.file_names, lambda _: True)
    if odd := [path for path in paths if path.suffix.lower() in (".doc", ".docx", ".odt", ".pdf", ".rtf", ".xlsx")]:
        raise InputError(f"{odd[0]} is not plain text, so offsets in it would mean nothing. Save it as .txt.")
    sources: list[Path | str] = [*paths, *([texts] if isinstance(texts, str) else texts)]
    if not sources:
        raise InputError("Name a file or a folder to tag, or give --text.")
    names = [str(source) if isinstance(source, Path) else f"text-{n}" for n, source in enumerate(sources, 1)]
    target = None if output is None else Path(output).expanduser()
    if target and format == "jsonl" and target.resolve() in map(Path.resolve, paths):
        raise InputError(f"{target} is one of the texts. Give the output another name.")
    stems = brat_stems(sources, names, target) if target and format == "brat" else []

    result = Tagging([TaggedDocument(name, []) for name in names])
    with running_on(None):
        loaded, _ = load_tagger(tagger)
        for blocks in _gathered(_blocks(sources)):
            for place, mention in _mentions(loaded, blocks):
                result.documents[place].entities.append(mention)
    if stems:
        write_brat(result, sources, stems)
    elif target:
        with files.create_bytes(target) as file:
            file.writelines(json_lines(result))
    return result


def _blocks(sources: list[Path | str]) -> Iterator[Block]:
    total = sum(source.stat().st_size if isinstance(source, Path) else len(source) for source in sources)
    with progress.task("Tagging", total, "bytes") as advance:
        for place, source in enumerate(sources):
            offset, held = 0, ""
            for text, size in pieces_of(source):
                # A line's end may lie inside a name, so a block waits for the next, and ends with a sentence.
                ends = [found.end() for found in _SENTENCE_END.finditer(held, max(0, len(held) - _LOOK_BACK))]
                if cut := max(ends, default=len(held) * (len(held) > _LOOK_BACK)):
                    yield place, offset, held[:cut]
                offset, held = offset + cut, held[cut:] + text
                advance(size)
            yield place, offset, held


def _gathered(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Short documents share batches."""
    some, size = [], 0
    for block in blocks:
        some.append(block)
        if (size := size + len(block[2])) >= _CHARACTERS_AT_ONCE:
            yield some
            some, size = [], 0
    yield some


def _mentions(tagger: "Tagger", blocks: list[Block]) -> Iterator[tuple[int, Mention]]:
    found = tagger.predict([tokenize(AnnotatedDocument("", text)) for _, _, text in blocks])
    for (place, offset, text), entities in zip(blocks, found, strict=True):
        yield from ((place, Mention(offset + e.start, offset + e.end, e.type, e.text_in(text))) for e in entities)

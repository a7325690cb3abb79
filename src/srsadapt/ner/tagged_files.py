"""Writing what `ner tag` found, as JSON lines or as brat."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from srsadapt import files, outputs
from srsadapt.annotated.brat import annotation_lines, reference_line
from srsadapt.errors import InputError
from srsadapt.ner.results import LinkedMention, Tagging
from srsadapt.ner.tag_inputs import InputText
from srsadapt.outputs import Output


def json_lines(tagging: Tagging) -> Iterator[bytes]:
    for tagged in tagging.documents:
        fields = {"document": tagged.document, "entities": [vars(mention) for mention in tagged.entities]}
        yield f"{json.dumps(fields, ensure_ascii=False)}\n".encode(errors="backslashreplace")


class JsonLinesFile:
    """To make one is to claim it."""

    def __init__(self, path: Path, texts: Sequence[InputText], force: bool) -> None:
        outputs.claim(path, Output.TAGGED_TEXT, inputs=_files_among(texts), force=force)
        self._path = path

    def write(self, tagging: Tagging) -> None:
        with outputs.writing(self._path, Output.TAGGED_TEXT) as partial, files.compressed_by_name(partial) as file:
            file.writelines(json_lines(tagging))


class BratFolder:
    """Each text in UTF-8, beside its .ann. To make one is to claim those files: an .ann that was corrected is kept."""

    def __init__(self, folder: Path, texts: Sequence[InputText], force: bool) -> None:
        stems = [Path(text.name).stem.removesuffix(".txt") for text in texts]
        commonest, count = Counter(map(str.lower, stems)).most_common(1)[0]
        if count > 1:
            raise InputError(f'Several texts are called "{commonest}". Rename them, or tag each folder by itself.')
        self._annotations = [folder / f"{stem}.ann" for stem in stems]
        self._copies: dict[Path, InputText] = {}  # only those that are not there yet, as they are when tagged in place
        self._digests: dict[Path, str] = {}
        for text, stem in zip(texts, stems, strict=True):
            path, digest = folder / f"{stem}.txt", _sha256(_as_utf8(text))
            if not (path.is_file() and files.sha256(path) == digest):
                self._copies[path], self._digests[path] = text, digest
        outputs.claim([*self._annotations, *self._copies], Output.TAGGED_TEXT, inputs=_files_among(texts), force=force)

    def write(self, tagging: Tagging) -> None:
        annotations = {}
        for path, tagged in zip(self._annotations, tagging.documents, strict=True):
            lines = annotation_lines((mention.start, mention.type, mention.text) for mention in tagged.entities)
            for number, mention in enumerate(tagged.entities, 1):
                if isinstance(mention, LinkedMention) and mention.id and mention.name:
                    lines += reference_line(number, mention.id, mention.name)
            annotations[path] = lines.encode(errors="replace")
        # `outputs.write` would wait for the disk after each of what may be thousands of small files.
        digests = self._digests | {path: _sha256([content]) for path, content in annotations.items()}
        outputs.add_receipts(digests, Output.TAGGED_TEXT)
        for path, text in self._copies.items():
            with files.create_bytes(path, sweep=False) as file:
                file.writelines(_as_utf8(text))
        for path, content in annotations.items():
            with files.create_bytes(path, sweep=False) as file:
                file.write(content)


def _files_among(texts: Sequence[InputText]) -> list[Path]:
    return [text.content for text in texts if isinstance(text.content, Path)]


def _as_utf8(text: InputText) -> Iterator[bytes]:
    return (piece.encode(errors="replace") for piece, _ in text.pieces())


def _sha256(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()

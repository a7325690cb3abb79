"""Writing what `ner tag` found, as JSON lines or as brat."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.ner.corpus.brat import annotation_lines
from srsadapt.ner.results import Tagging
from srsadapt.tables import text_blocks


def json_lines(tagging: Tagging) -> Iterator[bytes]:
    for tagged in tagging.documents:
        line = json.dumps(
            {"document": tagged.document, "entities": list(map(vars, tagged.entities))}, ensure_ascii=False
        )
        yield f"{line}\n".encode(errors="backslashreplace")


def pieces_of(source: Path | str) -> Iterable[tuple[str, int]]:
    return text_blocks(source) if isinstance(source, Path) else [(source, len(source))]


def brat_stems(sources: list[Path | str], names: list[str], folder: Path) -> list[Path]:
    """Nothing there is replaced: an .ann may be someone's own annotations."""
    stems = [folder / Path(name).stem.removesuffix(".txt") for name in names]
    if (repeated := Counter(stem.name.lower() for stem in stems).most_common(1)[0])[1] > 1:
        raise InputError(f'Several texts are called "{repeated[0]}". Rename them, or tag each folder by itself.')
    for source, stem in zip(sources, stems, strict=True):
        text, annotations = Path(f"{stem}.txt"), Path(f"{stem}.ann")
        if annotations.exists() and annotations.stat().st_size:
            raise InputError(f"{annotations} exists, and is left as it is. Write to a new folder.")
        if text.exists() and text.read_bytes() != b"".join(_as_utf8(source)):
            raise InputError(f"{text} exists, and is not this text in UTF-8. Write to a new folder.")
    return stems


def _as_utf8(source: Path | str) -> Iterator[bytes]:
    return (text.encode(errors="replace") for text, _ in pieces_of(source))


def write_brat(tagging: Tagging, sources: list[Path | str], stems: list[Path]) -> None:
    for tagged, source, stem in zip(tagging.documents, sources, stems, strict=True):
        if not Path(f"{stem}.txt").exists():
            with files.create_bytes(Path(f"{stem}.txt"), sweep=False) as file:
                file.writelines(_as_utf8(source))
        with files.create_bytes(Path(f"{stem}.ann"), sweep=False) as file:
            file.write(annotation_lines((m.start, m.type, m.text) for m in tagged.entities).encode(errors="replace"))

"""Telling a model's format from its content."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.manifests import tokenizer_of
from srsadapt.vectors.encoder import Encoder
from srsadapt.vectors.fasttext_binary import FastTextVectors, is_fasttext
from srsadapt.vectors.keyed import GensimVectors
from srsadapt.vectors.model import MAX_DIMENSIONS, Model, ModelSpec
from srsadapt.vectors.text_format import BOM, MAX_ROW_BYTES, TextVectors, count_numbers
from srsadapt.vectors.word2vec_binary import BinaryVectors

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_PICKLE = re.compile(rb"\x80[\x02-\x05]")


def open_model(spec: ModelSpec) -> Model:
    model: Model
    if isinstance(spec, Model):
        return spec
    if isinstance(spec, str) and spec.startswith("hf:"):
        model = _open_encoder(spec)
    elif isinstance(spec, str | os.PathLike):
        path = files.existing_file(spec)
        model = _open_file(path.absolute())  # a worker may have another current folder
        model.identity = files.digest(files.fingerprint(path))
        model.name, model.tokenizer = path.name.encode(errors="replace").decode(), tokenizer_of(path)
    elif hasattr(vectors := getattr(spec, "wv", spec), "index_to_key"):
        model = GensimVectors(vectors)
        model.name = type(spec).__name__
    else:
        raise InputError(f"A {type(spec).__name__} is not a model. Give a path, hf:NAME or a gensim KeyedVectors.")
    return model


def open_models(specs: ModelSpec) -> list[Model]:
    """One model, a list of them, or a dict of them by name. No two get the same name."""
    given = (
        list(specs.values()) if isinstance(specs, Mapping) else specs if isinstance(specs, list | tuple) else [specs]
    )
    if not given:
        raise InputError("Name at least one model.")
    models = list(map(open_model, given))
    names = list(specs) if isinstance(specs, Mapping) else [model.name for model in models]
    # Files of one name are told apart by their paths, and anything else by its place.
    names = [
        os.fspath(s) if names.count(n) > 1 and isinstance(s, str | os.PathLike) else n
        for n, s in zip(names, given, strict=True)
    ]
    for place, (model, name) in enumerate(zip(models, names, strict=True), 1):
        model.name = f"{name} ({place})" if names.count(name) > 1 else name
    return models


def _open_encoder(spec: str) -> Model:
    source = spec.removeprefix("hf:")
    folder = Path(source).expanduser().absolute()
    is_local = bool(source) and folder.is_dir()
    model = Encoder(str(folder) if is_local else source)
    inside = sorted(filter(Path.is_file, folder.rglob("*"))) if is_local else []
    model.name, model.identity = spec, files.digest(spec, *map(files.fingerprint, inside))
    return model


def _open_file(path: Path) -> Model:
    with files.open_bytes(path, bounded=False) as file:
        head = file.read(1 << 16)
        first, _, rest = head.removeprefix(BOM).lstrip(b"\r\n").partition(b"\n")
        if is_fasttext(head):
            return FastTextVectors(path)
        if not rest.partition(b"\n")[1]:  # the rows are long
            first, _, rest = (head + file.read(MAX_ROW_BYTES)).removeprefix(BOM).partition(b"\n")
    if _PICKLE.match(head):
        raise InputError(
            f"{path} is a pickle, which can run any code when it is loaded. If you trust it, load it with gensim, and "
            "either pass the KeyedVectors to srsadapt in Python or export it with save_word2vec_format()."
        )
    row = rest.lstrip(b"\r\n").partition(b"\n")[0]
    if header := _HEADER.fullmatch(first):
        count, dim = map(int, header.groups())
        if not (count and 0 < dim <= MAX_DIMENSIONS):
            raise InputError(
                f"{path} says that it has {count:,} rows of {dim:,}. The limits are 1 to "
                f"{MAX_DIMENSIONS:,} dimensions and at least one row."
            )
        if not files.is_packed(path) and 2 * count * dim > path.stat().st_size:  # no need to read it all to know
            raise InputError(
                f"{path}: the header says {count:,} rows of {dim:,}, which the file is too small to hold. "
                "It is cut short, or the header is wrong. Download, copy or save the model again."
            )
        if count_numbers(row) < min(dim, 2) <= count_numbers(row.replace(b",", b".")):
            raise InputError(f"{path} has decimal commas. Save it again with decimal points.")
        if count_numbers(row) < min(dim, 2):
            return BinaryVectors(path, dim, count)
        if (width := min(map(count_numbers, filter(bytes.strip, rest.split(b"\n")[:3])))) > dim:
            raise InputError(
                f"{path}: the rows have {width} numbers where {dim} belong, so the header is wrong. "
                "Mend its first line, or get the file again."
            )
        return TextVectors(path, dim, count, row)
    # A key may end in a number ("type 2"), so the shorter of two rows gives the width.
    dim = min(count_numbers(first), count_numbers(row or first))
    if not (row and 1 < dim <= MAX_DIMENSIONS):
        raise InputError(f"{path} is not a model: expected word2vec text or binary, GloVe, or fastText .vec or .bin.")
    return TextVectors(path, dim, None, first)

"""A saved tagger: tagger.json, and the one safetensors file that it names."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import torch
import xxhash
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from srsadapt import files, outputs
from srsadapt.errors import InputError
from srsadapt.ner.model.checkpoint import is_checkpoint
from srsadapt.ner.model.tagger import Inventory, TaggerModel
from srsadapt.ner.results import TaggerOrigin
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.text_rules import FORMAT_1_RULES, TextRules
from srsadapt.ner.word_vectors import TaggerVectors
from srsadapt.outputs import Output
from srsadapt.version import __version__

TAGGER_FORMAT = 2
CHECKPOINT_NAME = "checkpoint.safetensors"
_DESCRIPTION_NAME = "tagger.json"
_WEIGHTS_PATTERN = f"weights-{'[0-9a-f]' * 16}.safetensors"  # after a hash of the content
_NETWORK_PREFIX = "network/"
_VECTOR_ARRAYS = ("rows", "centre", "buckets", "bucket_rows")


@dataclass(frozen=True)
class _UnseenWords:
    """How words outside the tagger's copy get a vector."""

    ngrams: tuple[int, int, int]
    encoder: str
    needs_encoder: bool = False


class _TaggerFile(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    srsadapt: str
    weights: str
    settings: TaggerSettings
    text: TextRules = FORMAT_1_RULES
    unseen_words: _UnseenWords = msgspec.field(name="lexicon")
    origin: TaggerOrigin
    inventory: Inventory


def claim_tagger(folder: Path, inputs: Iterable[files.PathLike], force: bool) -> None:
    """Refuse to train if that would destroy anything but an earlier tagger. Its files say themselves what they are."""
    others = []
    if not outputs.is_own_json(folder / _DESCRIPTION_NAME, "srsadapt", "weights"):
        others.append(folder / _DESCRIPTION_NAME)
    if not is_checkpoint(folder / CHECKPOINT_NAME):
        others.append(folder / CHECKPOINT_NAME)
    outputs.claim(others, Output.TAGGER, inputs=inputs, force=force)


def save_tagger(folder: Path, tagger: TaggerModel, origin: TaggerOrigin) -> None:
    """The description goes last, so a kill leaves the earlier tagger or this one."""
    vectors = tagger.vectors
    arrays = {_NETWORK_PREFIX + name: weight.cpu().numpy() for name, weight in tagger.network.state_dict().items()}
    arrays |= {name: getattr(vectors, name) for name in _VECTOR_ARRAYS}
    arrays["words"] = np.frombuffer("\n".join(vectors.words).encode(), np.uint8)
    content = save(arrays)
    weights = folder / f"weights-{xxhash.xxh3_64_hexdigest(content)}.safetensors"
    description = _TaggerFile(
        format=TAGGER_FORMAT,
        srsadapt=__version__,
        weights=weights.name,
        settings=tagger.settings,
        text=tagger.rules,
        unseen_words=_UnseenWords(vectors.ngrams, vectors.encoder, vectors.needs_encoder),
        origin=origin,
        inventory=tagger.inventory,
    )
    files.write_together(
        {weights: content, folder / _DESCRIPTION_NAME: files.to_json(msgspec.to_builtins(description))}
    )
    for earlier in set(folder.glob(_WEIGHTS_PATTERN)) - {weights}:
        earlier.unlink()


def read_tagger(folder: files.PathLike) -> tuple[TaggerModel, TaggerOrigin]:
    path = Path(folder).expanduser() / _DESCRIPTION_NAME
    if not path.is_file():
        raise InputError(f"{folder} holds no finished tagger. Make one with `srsadapt ner train`, which also resumes.")
    try:
        stored = json.loads(path.read_bytes())
        files.check_format(path, stored["format"], TAGGER_FORMAT)
        description = msgspec.convert(stored, _TaggerFile)
        return _restored(description, load_file(path.with_name(description.weights))), description.origin
    except (
        ValueError,
        TypeError,
        KeyError,
        RuntimeError,
        SafetensorError,
        FileNotFoundError,
        msgspec.MsgspecError,
    ) as error:
        raise InputError(
            f"{folder} is damaged ({str(error)[:200]}). Copy the whole folder again, or retrain."
        ) from None


def _restored(description: _TaggerFile, arrays: dict[str, np.ndarray]) -> TaggerModel:
    vectors = TaggerVectors(
        rules=description.text,
        words=arrays["words"].tobytes().decode().split(),
        rows=arrays["rows"],
        centre=arrays["centre"],
        buckets=arrays["buckets"],
        bucket_rows=arrays["bucket_rows"],
        ngrams=description.unseen_words.ngrams,
        encoder=description.unseen_words.encoder,
        needs_encoder=description.unseen_words.needs_encoder,
    )
    tagger = TaggerModel(description.settings, description.inventory, vectors)
    weights = {
        name.removeprefix(_NETWORK_PREFIX): torch.from_numpy(array)
        for name, array in arrays.items()
        if name.startswith(_NETWORK_PREFIX)
    }
    tagger.network.load_state_dict(weights)
    return tagger

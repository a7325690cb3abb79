"""A saved tagger: tagger.json, and the one safetensors file that it names."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
import xxhash
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.ner.model.tagger import Inventory, Tagger
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.word_vectors import TaggerVectors
from srsadapt.version import __version__

TAGGER_FORMAT = 1
_DESCRIPTION = "tagger.json"
_LEXICON_ARRAYS = ("rows", "centre", "buckets", "bucket_rows")


@dataclass(frozen=True)
class Origin:
    """How a tagger was made. `evaluate` needs it to find the same splits, and to keep training text out of a test."""

    corpus: str
    corpus_key: str
    resplit: bool
    split_seed: int
    preset: str
    vectors: str
    dev_f1: list[float]  # after each epoch
    documents_seen: list[str]  # their keys


def save_tagger(folder: Path, tagger: Tagger, origin: Origin) -> None:
    """The description goes last, so a kill leaves the earlier tagger or this one."""
    lexicon = tagger.lexicon
    arrays = {f"network/{name}": weight.cpu().numpy() for name, weight in tagger.network.state_dict().items()}
    arrays |= {name: getattr(lexicon, name) for name in _LEXICON_ARRAYS}
    content = save(arrays | {"words": np.frombuffer("\n".join(lexicon.words).encode(), np.uint8)})
    weights = folder / f"weights-{xxhash.xxh3_64_hexdigest(content)}.safetensors"
    description = {
        "format": TAGGER_FORMAT,
        "srsadapt": __version__,
        "weights": weights.name,
        "settings": asdict(tagger.settings),
        "lexicon": {"ngrams": lexicon.ngrams, "encoder": lexicon.encoder},
        "origin": asdict(origin),
        "inventory": asdict(tagger.inventory),
    }
    files.write_together({weights: content, folder / _DESCRIPTION: files.to_json(description)})
    for earlier in set(folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors")) - {weights}:
        earlier.unlink()


def load_tagger(folder: files.PathLike) -> tuple[Tagger, Origin]:
    path = Path(folder).expanduser() / _DESCRIPTION
    if not path.is_file():
        raise InputError(f"{folder} holds no finished tagger. Make one with `srsadapt ner train`, which also resumes.")
    try:
        description = json.loads(path.read_bytes())
        files.check_format(path, description["format"], TAGGER_FORMAT)
        arrays = load_file(path.with_name(description["weights"]))
        words = arrays["words"].tobytes().decode().split()
        lexicon = TaggerVectors(words, **{name: arrays[name] for name in _LEXICON_ARRAYS}, **description["lexicon"])
        tagger = Tagger(TaggerSettings(**description["settings"]), Inventory(**description["inventory"]), lexicon)
        weights = {name.partition("/")[2]: torch.from_numpy(array) for name, array in arrays.items() if "/" in name}
        tagger.network.load_state_dict(weights)
        return tagger, Origin(**description["origin"])
    except (ValueError, TypeError, KeyError, RuntimeError, SafetensorError, FileNotFoundError) as error:
        raise InputError(
            f"{folder} is damaged ({str(error)[:200]}). Copy the whole folder again, or retrain."
        ) from None

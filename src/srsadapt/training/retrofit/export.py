"""A model as a folder that model2vec and sentence-transformers load.

Both look each token up in a table and take the mean, as srsadapt does. So they give the same vectors wherever the
`tokenizers` library can cut text as srsadapt cuts it.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from srsadapt import files, outputs
from srsadapt.errors import InputError, import_extra
from srsadapt.outputs import Output
from srsadapt.text import TOKEN_PATTERN, Tokenizer, has_unspaced_script
from srsadapt.training.retrofit.word_space import WordSpace
from srsadapt.vectors.taught import TAUGHT_FILE, Taught

_UNKNOWN = "[UNK]"  # no word of ours has capitals
_FILES = ("model.safetensors", "tokenizer.json", "config.json", "modules.json", TAUGHT_FILE)
_MODULES = [{"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"}]
_WORD_CHARACTER = r"[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\u200c\u200d]"  # what \w is to the regex module


def claim_export(folder: Path, model: Path, inputs: Iterable[files.PathLike], force: bool) -> None:
    for library in ("tokenizers", "safetensors"):
        import_extra(library, "model2vec")
    for place in (folder, *folder.parents):
        if place.is_file() or place.resolve() == model.resolve():
            raise InputError(f"{place} names a file, and --export needs a folder. Choose another name.")
    outputs.claim([folder / name for name in _FILES], Output.EXPORT, inputs=inputs, force=force)


def require_spaced(names: list[str]) -> None:
    if 2 * sum(map(has_unspaced_script, names)) > len(names):
        raise InputError(
            "This language puts no spaces between words, and model2vec cannot cut it as srsadapt does, so an export "
            "would give other vectors. Leave --export out, and use the .vec or .bin."
        )


def write_export(folder: Path, space: WordSpace, tokenizer: Tokenizer, taught: Taught) -> None:
    safetensors = import_extra("safetensors.numpy", "model2vec")
    dim = space.directions.shape[1]
    vectors = np.concatenate([np.zeros((1, dim), np.float32), space.vectors()])
    contents = (
        safetensors.save({"embeddings": vectors}),
        _tokenizer_json([_UNKNOWN, *space.words], tokenizer),
        files.to_json({"model_type": "model2vec", "hidden_dim": dim, "normalize": False}),
        files.to_json(_MODULES),
        files.to_json(taught.stored()),
    )
    outputs.write({folder / name: content for name, content in zip(_FILES, contents, strict=True)}, Output.EXPORT)


def _tokenizer_json(words: list[str], tokenizer: Tokenizer) -> str:
    library = import_extra("tokenizers", "model2vec")
    normalizers = library.normalizers
    exported = library.Tokenizer(library.models.WordLevel({word: row for row, word in enumerate(words)}, _UNKNOWN))
    exported.normalizer = normalizers.Sequence(
        [
            normalizers.NFC(),
            *(normalizers.Replace(capital, tokenizer.lower(capital)) for capital in "Iİ"),
            normalizers.Replace(library.Regex(r"(?<=\p{L})Σ(?!\p{L})"), "ς"),  # its Lowercase knows no final sigma
            normalizers.Lowercase(),
        ]
    )
    token = TOKEN_PATTERN.replace(r"[\w+]", rf"[{_WORD_CHARACTER}+]").replace(r"\w", _WORD_CHARACTER)
    exported.pre_tokenizer = library.pre_tokenizers.Split(library.Regex(token), behavior="removed", invert=True)
    return str(exported.to_str())

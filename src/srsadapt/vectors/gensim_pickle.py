"""gensim's own `.model` and `.kv`. They are pickles, so loading one runs whatever code it holds."""

import glob
from pathlib import Path

from srsadapt import files, progress
from srsadapt.errors import InputError
from srsadapt.vectors.in_memory import GensimVectors
from srsadapt.vectors.word_model import first_bytes

_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def is_pickle(path: Path) -> bool:
    return first_bytes(path, 2) in _PICKLE_STARTS


def arrays_beside(path: Path) -> list[Path]:
    """gensim keeps a large model's matrices in files of their own."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.*.np[yz]"))


def open_pickle(path: Path, *, is_trusted: bool) -> GensimVectors:
    if not is_trusted:
        raise InputError(
            f"{path} is a pickle, as gensim's .model and .kv are, and can run any code when it is loaded. "
            f"If you trust it, name it as {path},trust=yes (in Python, load_model(path, trust=True)). "
            "Otherwise ask for what save_word2vec_format() writes."
        )
    from gensim.utils import SaveLoad

    try:
        with progress.task(f"Reading {path.name}"):
            loaded = SaveLoad.load(str(path), mmap=None if files.is_packed(path) else "r")
            return GensimVectors(getattr(loaded, "wv", loaded))
    except FileNotFoundError as error:
        raise InputError(f"{path} needs {Path(error.filename).name} beside it. Copy all the model's files.") from None
    except Exception as error:  # a pickle can raise anything
        raise InputError(
            f"gensim cannot load {path} as word vectors ({type(error).__name__}: {str(error)[:100]}). "
            "If it is an archive, unpack it. Otherwise ask for what save_word2vec_format() writes."
        ) from None

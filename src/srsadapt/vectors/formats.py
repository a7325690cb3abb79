"""The formats of stored models. Each tells its own files by their content."""

from collections.abc import Callable
from pathlib import Path

from srsadapt.errors import InputError
from srsadapt.vectors.fasttext_binary import open_fasttext
from srsadapt.vectors.floret import open_floret
from srsadapt.vectors.gensim_pickle import is_pickle, open_pickle
from srsadapt.vectors.model import Model
from srsadapt.vectors.model2vec import open_model2vec
from srsadapt.vectors.table_format import open_table
from srsadapt.vectors.word2vec_formats import open_word2vec
from srsadapt.vectors.word_model import first_bytes

Format = Callable[[Path], Model | None]
FORMATS: list[Format] = [open_model2vec, open_floret, open_fasttext, open_word2vec]


def register_format(format: Format) -> None:
    """Teach every function and command of this process another format. It is tried before the built-in ones.

    Args:
        format: A function that is given the path of a file or a folder. It returns None if that is not in its
            format, and else the model: most often a `WordModel`, which needs only `blocks`.

    Example:
        >>> import numpy, srsadapt.vectors as vectors
        >>> class Npz(vectors.WordModel):
        ...     def blocks(self):
        ...         stored = numpy.load(self.path)
        ...         yield vectors.Block.of(stored["words"].tolist(), stored["vectors"])
        >>> vectors.register_format(lambda path: Npz() if path.suffix == ".npz" else None)
    """
    FORMATS.insert(0, format)


def open_stored(path: Path, *, is_trusted: bool) -> Model | None:
    """None for a folder in no known format."""
    for format in FORMATS:
        model = format(path)
        if model is not None:
            return model
    if path.is_dir():
        return None
    if is_pickle(path):
        return open_pickle(path, is_trusted=is_trusted)
    head = first_bytes(path)
    if head.lstrip().startswith(b"{") and b'"results"' in head:
        raise InputError(f"{path} is not a model. If it holds saved results, give it to `srsadapt rank`.")
    table = open_table(path)  # last, since it passes over the rows above those that it can read
    if table:
        return table
    raise InputError(
        f"{path} is not a model: expected word2vec text or binary, GloVe, fastText .vec or .bin, "
        "or a table with one column of keys and then the numbers."
    )

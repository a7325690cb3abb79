"""An invented world: random words with random vectors, so that only teaching can relate two of them."""

import random

import numpy as np
from support import write, write_vec

import srsadapt
from srsadapt.vectors import unit

DIM = 24
LATIN, CYRILLIC = "abcdeilmnoprstu", "абвгдеклмнопрст"


def invented(count, letters=LATIN, seed=0, length=8):
    rng = random.Random(seed)
    return ["".join(rng.choices(letters, k=length)) for _ in range(count)]


WORDS = invented(300)
VECTORS = dict(zip(WORDS, np.random.default_rng(0).standard_normal((len(WORDS), DIM)), strict=True))


def write_english(path="en.vec"):
    return write_vec(path, VECTORS)


def write_codes(*columns, path="codes.tsv"):
    """Each column is a language and its names, one for each concept."""
    rows = [f"X{number}\t{name}\t{lang}\n" for lang, names in columns for number, name in enumerate(names)]
    return write(path, "id\tname\tlanguage\n" + "".join(rows))


def retrofit(models, terminologies, output="out.bin", **options):
    return srsadapt.retrofit(models, output, terminologies=terminologies, **{"buckets": 20_000} | options)


def cosines(model, left, right):
    loaded = srsadapt.load_model(model)
    return unit(loaded.embed(left)) @ unit(loaded.embed(right)).T


def share_found(model, left, right):
    """How often the nearest of `right` is the one in the same place."""
    return np.mean(cosines(model, left, right).argmax(axis=1) == np.arange(len(left)))

"""`link`: accuracy on BC5CDR and DisTEMIST, and a million names beside scikit-learn's character n-gram search."""

import os
import random
from pathlib import Path

import numpy as np
from harness import header, made, python, row, run_chosen

from srsadapt import Tokenizer, list_concepts

NAMES, MENTIONS, DIM = 1_000_000, 10_000, 200
# Each prints the seconds of processor time that its whole process took.
_START = """
import sys, time
ids, names = zip(*(line.rstrip("\\n").split("\\t") for line in open(sys.argv[1], encoding="utf-8")))
mentions = open(sys.argv[2], encoding="utf-8").read().splitlines()
"""
SCIKIT_LEARN = f"""{_START}
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype="float32")
search = NearestNeighbors(n_neighbors=5, metric="cosine", algorithm="brute").fit(tfidf.fit_transform(names[1:]))
search.kneighbors(tfidf.transform(mentions))
print(time.process_time())
"""
OURS = """
import sys, time, srsadapt
srsadapt.link_terms([], sys.argv[1], inputs=sys.argv[2], vectors=sys.argv[3] or None)
print(time.process_time())
"""


def real_names() -> list[list[str]]:
    names = (name for concept in list_concepts(["open", "medic"]) for name in concept.all_names())
    return [words for words in map(Tokenizer(), names) if 0 < len(words) < 9]


def spliced(count: int, seed: int) -> list[str]:
    """Distinct names, each the start of one real name and the end of another, so that n-grams are as common as ever."""
    rng, real = random.Random(seed), real_names()
    found: dict[str, None] = {}
    while len(found) < count:
        first, second = rng.sample(real, 2)
        found[" ".join(first[: (len(first) + 1) // 2] + second[len(second) // 2 :])] = None
    return list(found)


def write_names(path: Path) -> None:
    rows = (f"X{number // 4}\t{name}\n" for number, name in enumerate(spliced(NAMES, 0)))
    path.write_text("id\tname\n" + "".join(rows), "utf-8")


def write_model(path: Path) -> None:
    words, rng = sorted({word for name in real_names() for word in name}), np.random.default_rng(0)
    rows = (word.encode() + b" " + rng.standard_normal(DIM, np.float32).tobytes() for word in words)
    path.write_bytes(b"%d %d\n" % (len(words), DIM) + b"".join(rows))


def speed() -> None:
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    names, model = made("million-names.tsv", write_names), made("names-model.bin", write_model)
    mentions = made("mentions.txt", lambda path: path.write_text("\n".join(spliced(MENTIONS, 1)), "utf-8"))
    python("-c", "import srsadapt; srsadapt.link_terms('a', {'1': 'a'})")  # compiles the kernel, once an installation
    peer = python("-c", SCIKIT_LEARN, names, mentions)
    header("10,000 mentions, a million names", "Processor time", "Ratio", "Memory")
    row("scikit-learn, character n-grams", f"{float(peer.output):.0f} s", "", f"{peer.megabytes:,.0f} MB")
    for label, vectors in (("character n-grams", ""), (f"their sum with a model of {DIM} dimensions", model)):
        ours = python("-c", OURS, names, mentions, vectors)
        ratio = float(peer.output) / float(ours.output)
        row(f"srsadapt, {label}", f"{float(ours.output):.0f} s", f"{ratio:.1f}x", f"{ours.megabytes:,.0f} MB")


if __name__ == "__main__":
    run_chosen([speed])

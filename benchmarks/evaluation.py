"""`benchmark` and `coherence` against gensim and fastText, whole process against whole process; and the report."""

import random
import struct
from functools import partial
from pathlib import Path

import numpy as np
from harness import DATA, SCRATCH, header, made, python, row, run_chosen, speed_header, speed_row, srsadapt

from srsadapt.pairs import DEFAULT_SETS, load_all
from srsadapt.text import words

DIM = 300
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SETS = load_all(DEFAULT_SETS)


def vocabulary(size: int) -> list[str]:
    """Invented words, with the sets' own scattered among the first 200,000: gensim looks no further than 300,000."""
    rng = random.Random(size)
    real = sorted({word for pairs in SETS for pair in pairs.pairs for side in pair.sides for word in words(side.text)})
    found = [f"{''.join(rng.choices('abcdeéilmnoprstu', k=rng.randint(2, 6)))}{n:x}" for n in range(size)]
    for place, word in zip(rng.sample(range(min(size, 200_000)), len(real)), real, strict=True):
        found[place] = word
    return list(dict.fromkeys(found))


def write_word2vec(size: int, binary: bool, path: Path) -> None:
    rng, keys = np.random.default_rng(0), vocabulary(size)
    numbers = np.array([b"%.5g" % value for value in rng.normal(0, 0.25, 1 << 16)], object)
    with path.open("wb") as file:
        file.write(b"%d %d\n" % (len(keys), DIM))
        for key in keys:
            vector = rng.standard_normal(DIM, "f4").tobytes() if binary else b" ".join(rng.choice(numbers, DIM))
            file.write(b"%b %b\n" % (key.encode(), vector))


def write_fasttext(path: Path) -> None:
    rng, keys, buckets = np.random.default_rng(0), vocabulary(200_000), 2_000_000
    with path.open("wb") as file:
        file.write(struct.pack("<14id", 793712314, 12, DIM, 5, 5, 5, 5, 1, 2, 2, buckets, 3, 6, 100, 1e-4))
        file.write(struct.pack("<iiiqq", len(keys), len(keys), 0, 10**9, -1))
        file.writelines(key.encode() + struct.pack("<xqb", 10**6 - n, 0) for n, key in enumerate(keys))
        for rows in (len(keys) + buckets, len(keys)):
            file.write(struct.pack("<?qq", False, rows, DIM))
            for start in range(0, rows, 50_000):
                file.write(rng.standard_normal((min(50_000, rows - start), DIM), "f4").tobytes())


def pair_files() -> list[str]:
    for pairs in SETS:
        lines = (f"{pair.first.text}\t{pair.second.text}\t{pair.score}\n" for pair in pairs.pairs)
        (SCRATCH / f"{pairs.name}.txt").write_text("".join(lines))
    return [str(SCRATCH / f"{pairs.name}.txt") for pairs in SETS]


def gensim_load(path: Path) -> str:
    arguments = f"{str(path)!r}, binary={path.suffix == '.bin'}"
    return f"from gensim.models import KeyedVectors; model = KeyedVectors.load_word2vec_format({arguments})"


def against_gensim(work: str, name: str, size: int) -> None:
    path = made(name, partial(write_word2vec, size, name.endswith(".bin")))
    ours = srsadapt("benchmark", path, repeat=3)
    peer = python("-c", f"{gensim_load(path)}; [model.evaluate_word_pairs(name) for name in {pair_files()}]")
    speed_row(f"`benchmark`, {work}", "gensim load + `evaluate_word_pairs`", peer, ours)


def text() -> None:
    against_gensim("200,000 × 300 `.vec`", "200k.vec", 200_000)


def large_text() -> None:
    against_gensim("1,000,000 × 300 `.vec`", "1m.vec", 1_000_000)


def binary() -> None:
    against_gensim("1,000,000 × 300 word2vec binary", "1m.bin", 1_000_000)


def fasttext() -> None:
    path = made("fasttext.bin", write_fasttext)
    ours = srsadapt("benchmark", path, repeat=3)
    terms = f"(word for name in {pair_files()} for line in open(name) for word in line.lower().split()[:-1])"
    peer = python(
        "-c",
        f"import fasttext; model = fasttext.load_model({str(path)!r}); [model[word] for word in {terms}]",
        repeat=2,
    )
    speed_row("`benchmark`, fastText `.bin`, 2,000,000 buckets × 300", "`fasttext.load_model` + look-ups", peer, ours)


def coherence() -> None:
    path = made("200k.vec", partial(write_word2vec, 200_000, False))
    drugs = made("drugs.txt", lambda p: p.write_text("\n".join(random.Random(0).sample(vocabulary(200_000), 5_000))))
    ours = srsadapt("coherence", path, "--drugs", drugs, repeat=2)
    peer = python(
        "-c", f"{gensim_load(path)}; [model.most_similar(drug) for drug in open({str(drugs)!r}).read().split()]"
    )
    speed_row("`coherence`, 5,000 drugs in a 200,000 × 300 `.vec`", "gensim load + `most_similar`", peer, ours)


def report() -> None:
    """Two models of Spanish medical text, one of novels, and a MiniLM, which must be in the hub's cache."""
    trainings = {
        "es-cases.vec": ("es-biomedical-cases-trials.txt.xz", 100),
        "es-labels.vec": ("es-biomedical-invima-drug-labels.txt.xz", 100),
        "es-novels.vec": ("es-general-eltec-novels.txt.xz", 50),
    }
    for name, (corpus, dim) in trainings.items():
        if not (SCRATCH / name).exists():
            srsadapt("train", DATA / "corpora" / corpus, "-o", SCRATCH / name, "--dim", dim, "--epochs", 2)
    models = [*(SCRATCH / name for name in trainings), f"hf:{MINILM}"]
    run = srsadapt("benchmark", *models, "--lang", "es", "--report", SCRATCH / "report.html", "--force")
    header("Work", "Time", "Memory")
    row("`benchmark --report`, three static models and a MiniLM", f"{run.seconds:.1f} s", f"{run.megabytes:,.0f} MB")


if __name__ == "__main__":
    speed_header()
    run_chosen([text, large_text, binary, fasttext, coherence, report])

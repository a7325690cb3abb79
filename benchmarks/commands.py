"""Every command on a small input and on one ten times the usual size, and its Python function in a warm process."""

import lzma
import random
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from evaluation import vocabulary, write_word2vec
from harness import DATA, SCRATCH, header, made, row, run_chosen, srsadapt

import srsadapt as api
from srsadapt.annotated.loading import load_corpus

# Pairs, a model's rows, bytes of text, and annotated documents. The usual sizes are a tenth of the large ones.
SIZES = {"small": (100, 20_000, 300_000, 20), "large": (12_000, 2_000_000, 60_000_000, 5_000)}
Case = tuple[str, list[object], Callable[[], object]]


def curation(folder: Path, pairs: int) -> Iterator[Case]:
    chance = random.Random(pairs)
    terms = ["".join(chance.choices("abcdeilmnoprstu", k=10)) for _ in range(pairs // 2)]
    lines = (f"{','.join(chance.sample(terms, 2))},{chance.randint(0, 10)}\n" for _ in range(pairs))
    source, spanish, sheet = folder / "pairs.csv", folder / "es.csv", folder / "sheet.csv"
    source.write_text("term1,term2,score\n" + "".join(lines))
    spanish.write_text("term,translation\n" + "".join(f"{term},{term[::-1]}\n" for term in terms))
    # The function works in a workspace of its own, so that it does not find the command's work done.
    own, lang = {"workspace": folder / "api"}, ["--lang", "es"]
    sources = {"datasets": source, "translators": f"file:{spanish}", "terminologies": "open"}
    options = [
        f"--{name}={value}"
        for name, value in zip(("dataset", "translator", "terminology"), sources.values(), strict=True)
    ]
    yield "translate", [*lang, *options], partial(api.translate, "es", **sources, **own)
    yield "validate", lang, partial(api.validate, "es", **own)
    yield "status", lang, partial(api.status, "es", **own)
    yield "review export", [*lang, "--format=xlsx"], partial(api.export_review, "es", folder / "a.xlsx", **own)
    sheet.write_text(
        "id,term,decision,correction\n"
        + "".join(f"{t.id},{t.term},,x{t.term}\n" for t in api.status("es", **own).terms)
    )
    yield "review import", [sheet, *lang, "--reviewer=r"], partial(api.import_review, sheet, "es", "r", **own)
    yield "finalize", lang, partial(api.finalize, "es", **own)
    yield "rate export", lang, partial(api.export_ratings, "es", **own)
    yield "audit", [source], partial(api.audit, source)


def evaluation(folder: Path, rows: int) -> Iterator[Case]:
    model = made(f"commands-{rows}.bin", partial(write_word2vec, rows, True))
    words, drugs = vocabulary(rows), folder / "drugs.txt"
    drugs.write_text("\n".join(words[:20_000:20]))
    yield "benchmark", [model, "--lang=en"], partial(api.benchmark, model)
    yield "neighbors", [model, words[5]], partial(api.neighbors, model, words[5])
    yield "coherence", [model, "--drugs", drugs], partial(api.coherence, model, drugs)
    yield "outliers", [model, "--drugs", drugs], partial(api.outliers, model, drugs)
    yield "plot", [model, "--lang=en", "-o", folder / "a.png"], partial(api.plot, model, folder / "b.png")


def training(folder: Path, size: int) -> Iterator[Case]:
    text, corpus = folder / "text.txt", folder / "corpus.txt"
    with lzma.open(DATA / "corpora" / "en-biomedical-pmc-rct.txt.xz") as file:
        text.write_bytes(file.read(size) + file.readline())
    yield "corpus text", [text, "-o", corpus], partial(api.build_corpus, "text", text, corpus)
    yield "corpus stats", [corpus, "--lang=en"], partial(api.corpus_stats, corpus)
    yield (
        "train",
        [corpus, "--epochs=1", "-o", folder / "a.bin"],
        partial(api.train, corpus, folder / "a.bin", epochs=1),
    )


def tagging(folder: Path, documents: int) -> Iterator[Case]:
    abstracts, corpus, tagger, vectors = (
        load_corpus("bc5cdr").all,
        folder / "cdr.txt",
        folder / "tagger",
        folder / "a.bin",
    )
    with corpus.open("w", encoding="utf-8") as file, (folder / "notes.txt").open("w", encoding="utf-8") as notes:
        for n in range(documents):
            each = abstracts[n % len(abstracts)]
            title, _, abstract = each.text.partition("\n")
            file.write(f"{n}|t|{title}\n{n}|a|{abstract} {n}\n")
            file.writelines(f"{n}\t{e.start}\t{e.end}\t{e.text_in(each.text)}\t{e.type}\n" for e in each.entities)
            notes.write(f"{each.text}\n")
    one_epoch = partial(api.train_tagger, corpus, tagger, vectors=vectors, epochs=1)
    yield "ner train", [corpus, "--vectors", vectors, "--epochs=1", "-o", tagger], one_epoch
    yield "ner evaluate", [tagger, corpus], partial(api.evaluate_tagger, tagger, corpus)
    yield "ner tag", [tagger, folder / "notes.txt"], partial(api.tag, tagger, folder / "notes.txt")


def every_command() -> None:
    cells: dict[str, list[str]] = {}
    for name, sizes in SIZES.items():
        folder = SCRATCH / f"commands-{name}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for cases, size in zip((curation, evaluation, training, tagging), sizes, strict=True):
            for command, arguments, function in cases(folder, size):
                run = srsadapt("--workspace", folder, *command.split(), *arguments)
                start = time.perf_counter()
                function()
                cells.setdefault(command, []).extend((f"{run.seconds:.1f} s", f"{time.perf_counter() - start:.1f} s"))
                cells[command] += [f"{run.megabytes:,.0f} MB"] * (name == "large")
    header("Command", "Small", "In Python", "Large", "In Python", "Memory")
    for command, times in cells.items():
        row(f"`{command}`", *times)


if __name__ == "__main__":
    run_chosen([every_command])

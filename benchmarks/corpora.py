"""Reading PubMed against pubmed_parser, and cleaning against langdetect and NLTK. Needs `pip install ".[peers]"`."""

import gzip
import lzma
import os
import re
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from harness import (
    DATA,
    SCALE,
    SCRATCH,
    header,
    made,
    python,
    row,
    run_chosen,
    scaled,
    speed_header,
    speed_row,
    srsadapt,
)

OUTPUT = SCRATCH / "corpus.txt"
RECORDS = scaled(30_000)
# NLTK's trained tables are a download of their own, so this is the same splitter with none: it does no more work.
PAPERS_STACK = """
import langdetect
from nltk.tokenize import PunktSentenceTokenizer
splitter = PunktSentenceTokenizer()
with open({output!r}, "w") as output:
    for line in open({text!r}):
        for sentence in splitter.tokenize(line):
            try:
                if langdetect.detect(sentence) == "es":
                    print(sentence, file=output)
            except langdetect.LangDetectException:
                pass"""


def write_baseline(path: Path) -> None:
    """A file of 30,000 records, as in the baseline: the 2026 samples over and over, with new PMIDs."""
    samples = b"".join(
        gzip.decompress(sample.read_bytes()) for sample in sorted(DATA.glob("formats/pubmed/pubmed26*.gz"))
    )
    records = re.findall(rb"(?s)<PubmedArticle>.*?</PubmedArticle>", samples)
    with gzip.open(path, "wb", compresslevel=6) as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n')
        for pmid, record in enumerate(islice(cycle(records), RECORDS), 1):
            file.write(re.sub(rb">\d+</PMID>", b">%d</PMID>" % pmid, record, count=1) + b"\n")
        file.write(b"</PubmedArticleSet>\n")


def spanish_text(megabytes: int) -> Path:
    size = scaled(megabytes * 1_000_000)
    return made(f"es-{size}-bytes.txt", partial(write_spanish, size))


def write_spanish(size: int, path: Path) -> None:
    with lzma.open(DATA / "corpora" / "es-biomedical-invima-drug-labels.txt.xz") as file:
        path.write_bytes(file.read(size) + file.readline())


def on_one_core() -> None:
    cores = os.sched_getaffinity(0)
    baseline = made(f"baseline-{RECORDS}.xml.gz", write_baseline)
    text = spanish_text(3)
    os.sched_setaffinity(0, [min(cores)])
    speed_header()
    peer = python(
        "-c", f"import pubmed_parser; [a['abstract'] for a in pubmed_parser.parse_medline_xml({str(baseline)!r})]"
    )
    ours = srsadapt("corpus", "pubmed", baseline, "--all-languages", "-o", OUTPUT, "--force")
    speed_row(
        f"`corpus pubmed --all-languages`, {RECORDS:,} records, one core", "pubmed_parser, reading only", peer, ours
    )
    peer = python("-c", PAPERS_STACK.format(text=str(text), output=str(OUTPUT)))
    ours = srsadapt("corpus", "text", text, "--lang", "es", "-o", OUTPUT, "--force")
    speed_row(f"`corpus text --lang es`, {3 * SCALE:g} MB, one core", "langdetect + NLTK", peer, ours)
    os.sched_setaffinity(0, cores)


def scaling() -> None:
    header("`corpus text --lang es`", "One core", "Two cores", "Ratio", "Largest process")
    for megabytes in (3, 30):
        text = spanish_text(megabytes)
        one, two = (
            srsadapt("corpus", "text", text, "--lang", "es", "--workers", n, "-o", OUTPUT, "--force") for n in (1, 2)
        )
        row(
            f"{megabytes * SCALE:g} MB",
            f"{one.seconds:.1f} s",
            f"{two.seconds:.1f} s",
            f"{one.seconds / two.seconds:.2f}x",
            f"{two.megabytes:.0f} MB",
        )


if __name__ == "__main__":
    run_chosen([on_one_core, scaling])

"""Bombs, false headers, and what fuzzing has found."""

import gzip
import random
import struct

import pytest
from fuzzing.parsers import PARSERS, zipped
from support import write

import srsadapt
from srsadapt import InputError


@pytest.mark.parametrize("name", PARSERS)
def test_mutated_samples_give_a_result_or_a_message(name):
    parse, samples = PARSERS[name]()
    rng, refused = random.Random(0), 0
    for sample in samples:
        parse(sample)
        for _ in range(60):
            at = rng.randrange(len(sample))
            inserted, dropped = rng.choice([b"", b"\0", b"\xff", b"\n", b"9" * 20]), rng.choice([0, 1, 9999])
            try:
                parse(sample[:at] + inserted + sample[at + dropped :])
            except InputError:
                refused += 1
    assert refused


@pytest.mark.parametrize("rows", [b"fever 1 2 3\n", b"fever " + struct.pack("<3f", 1, 2, 3)])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_header_that_claims_a_trillion_rows(rows, pack):
    with pytest.raises(InputError, match="cut short"):
        srsadapt.benchmark(write("model", pack(b"1000000000000 3\n" + rows)), "starter")


def bomb(start, line):
    """10 GB, as gzip members."""
    return gzip.compress(start + line * 10) + gzip.compress(line * (10**8 // len(line))) * 100


BOMBS = {
    "a.vec.gz": (
        b"1000000000000 3\nfever 1 2 3\n",
        b" " * 999 + b"\n",
        lambda path: srsadapt.benchmark(path, "starter"),
    ),
    "a.txt.gz": (b"", b" " * 999 + b"\n", lambda path: srsadapt.train(path, "model.vec")),
    "a.obo.gz": (
        b"",
        b"\n",
        lambda path: srsadapt.translate("es", datasets="starter", translators="none", terminologies=path),
    ),
    "MRCONSO.RRF.gz": (
        b"",
        b"C" + b"|" * 999 + b"\n",
        lambda path: srsadapt.translate("es", datasets="starter", translators="none", terminologies=path),
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_decompression_bomb(name):
    start, line, read = BOMBS[name]
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        read(write(name, bomb(start, line)))


def test_a_zip_bomb():
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        srsadapt.build_corpus("text", write("a.zip", zipped({"a.txt": b"a" * 10**8})), "corpus.txt")

"""The commands of the pages on NER and on the studies."""

import lzma
import re
from pathlib import Path

import pytest
from annotated import document, joined, write_corpus, write_vectors
from support import ROOT, cli, commands_of, extra, write

from srsadapt.studies.reproducing.study import read_study


def test_the_page_on_ner():
    extra("torch")
    write_corpus("annotated", (("train", 4), ("dev", 2), ("test", 2)))
    write_vectors("model.vec")
    write_vectors("baseline.vec", informed=False)
    write("notes/a.txt", joined(document(0))[0])
    write("codes.tsv", "id\tname\nC07\tbeta blockers\n")
    for command in commands_of("docs/ner.md"):
        assert cli(*command).stdout
    assert Path("tagged/a.ann").read_text().startswith("T1") and Path("ner.html").is_file()
    (program,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/ner.md").read_text("utf-8"))
    names = {}
    exec(program, names)
    assert len(names["found"].documents) == 2


@pytest.mark.parametrize("command", commands_of("docs/studies.md"), ids=" ".join)
def test_the_page_on_the_studies(shared, command):
    """On samples of the corpora, and with no taggers: those are in test_reproduce.py."""
    if ">" in command:
        copy = write(command[-1], cli(*command[:-2]).stdout)
        assert read_study(copy).ner == read_study(command[1]).ner
        return
    for kind in ("biomedical", "general"):
        path = max(shared.glob(f"corpora/{read_study(command[1]).lang}-{kind}-*.xz"))
        with lzma.open(path) as file:
            write(f"corpora/{path.stem}", file.read(300_000) + file.readline())
    # A file of the study's name takes its place. This one spares 5 GB of fastText buckets.
    own = cli("reproduce", command[1], "--show").stdout
    write(command[1], own.replace('preset = "spanish-health"', 'preset = "spanish-health"\nbuckets = 9000\nepochs = 2'))
    output = cli(*command, "--no-ner").stdout
    assert "umnsrs-rel" in output and "general" in output and Path("studies", command[1], "report.html").is_file()

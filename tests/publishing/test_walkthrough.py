"""The walk-through, on the real sets. The test plays the clinician."""

import re
from pathlib import Path

import numpy as np
import openpyxl
from support import ROOT, cli, commands_of, extra, write, write_vec

import srsadapt

PAGE = "docs/walkthrough.md"


def block(kind):
    (text,) = re.findall(rf"(?s)```{kind}\n(.*?)```", (ROOT / PAGE).read_text("utf-8"))
    return text


def review(path="curation/de/review.xlsx"):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        cells["decision"].value = "accept" if cells["proposal"].value else "exclude"
    book.save(path)


def name_the_authors():
    project = Path("curation/de/project.toml")
    write(project, project.read_text("utf-8").partition("[release]")[0] + block("toml"))


def write_a_text_and_a_good_model():
    """The text only mentions the terms. In the model, each term leans towards its partners as far as their score."""
    sets = [srsadapt.load_pairs(f"datasets/de/{name}.tsv") for name in ("umnsrs-sim", "umnsrs-rel", "mayosrs")]
    terms = sorted({side.text.lower() for pairs in sets for side in pairs.sides})
    vectors = np.eye(len(terms))
    for pairs in sets:
        for pair in pairs.pairs:
            first, second = (terms.index(side.text.lower()) for side in pair.sides)
            vectors[first, second] = vectors[second, first] = pair.score / pairs.scale[1]
    write_vec("general.vec", {term.replace(" ", "_"): vector for term, vector in zip(terms, vectors, strict=True)})
    write("texts/a.txt", "".join(f"Es geht um {term} in Fall {case}.\n" for term in terms for case in range(6)))


def test_from_translate_to_a_release_and_a_chosen_model(shared, monkeypatch, tmp_path):
    datasets = extra("datasets")
    before = {
        "review import": review,
        "finalize --lang": name_the_authors,
        "corpus text": write_a_text_and_a_good_model,
    }
    for command in commands_of(PAGE):
        step = before.get(" ".join(command[:2]))
        if step:
            step()
        shown = cli(*command).stdout
    assert "General is best" in shown
    card = Path("datasets/de/README.md").read_text("utf-8")
    assert "license: cc-by-sa-3.0" in card and "581 English terms" in card and "who judged 40" in card
    assert "put into German" in Path("paper/methods.tex").read_text("utf-8")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path)
    names = {}
    exec(block("python"), names)
    assert len(names["pairs"]) == len(srsadapt.load_pairs("datasets/de/umnsrs-sim.tsv").pairs) > 300

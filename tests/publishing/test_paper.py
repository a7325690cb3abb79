"""What goes into a manuscript."""

import hashlib
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import cli, program, snapshot, write, write_vec

import srsadapt
from srsadapt import catalog
from srsadapt.bibliography import Passage, references_for
from srsadapt.report.latex import latex_tables
from srsadapt.report.paper_tables import paper_tables

ODD_NAME = r"[Ours] 100% {a_b} \input"
DOCUMENT = r"""\documentclass{article}\usepackage{booktabs}\begin{document}
\input{paper/methods}\input{paper/tables}\nocite{*}\bibliographystyle{plain}\bibliography{paper/references,all}
\end{document}"""


def models_for(pairs):
    """One that follows the scores, one that runs against them, and one that knows four pairs."""
    good, reversed_ = {}, {}
    for row, (first, second, score) in enumerate(pairs):
        angle = (10 - score) / 10 + (row % 3) / 20
        good |= {first: [1, 0], second: [np.cos(angle), np.sin(angle)]}
        reversed_ |= {first: [0, 1], second: good[second]}
    return {ODD_NAME: good, "Reversed": reversed_, "Tiny": dict(list(good.items())[:8])}


@pytest.fixture
def pairs():
    return [(f"left{row}", f"right{row}", row / 4) for row in range(40)]


def test_the_best_is_in_bold_and_a_model_that_is_set_apart_never_is(pairs):
    models = models_for(pairs)
    models["Tiny"] = {word: [1, row / 10 * (row % 2) - (row % 2)] for row, word in enumerate(models["Tiny"])}
    result = srsadapt.benchmark(models, {"ward": pairs})
    good, reversed_, tiny = (one.spearman for one in result.results)
    assert tiny > good > 0 > reversed_
    text = latex_tables(paper_tables(result))
    assert set(re.findall(r"\\textbf\{(.*?)\}", text)) == {f"{good:.3f}"}
    assert f"Reversed & $-${-reversed_:.3f} & 100\\% \\\\" in text and "Tiny & -- & 10\\%" in text
    assert r"\begin{tabular}{lrr}" in text and text.count(r"\caption{") == text.count(r"\toprule")


def test_the_paper_compiles_with_every_reference(pairs, settled, edit_project):
    pdflatex, bibtex = program("pdflatex"), program("bibtex")
    edit_project("release", 'title = "50% {of & #1"\nauthors = ["Müller, Zoë", "Research and Care"]\ndate = 2027-03-01')
    settled.finalize()
    sets = {"made_up": pairs, "ward": settled.release / "ward.tsv", "starter": "starter"}
    srsadapt.write_paper(srsadapt.benchmark(models_for(pairs), sets), "paper")
    write("all.bib", srsadapt.cite([*(set(catalog.entries()) - {"starter"}), "umls", "wikidata", "apertium"]))
    write("main.tex", DOCUMENT)
    latex = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode", "main"]
    for command in (latex, [bibtex, "main"], latex, latex):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        assert done.returncode == 0 and "Warning--" not in done.stdout, done.stdout
    assert "undefined" not in done.stdout and "multiply defined" not in done.stdout
    assert "Müller" in Path("main.bbl").read_text("utf-8")


def test_a_wide_table_fits_the_page_and_shows_the_distances_from_the_highest(pairs):
    good, reversed_, _ = models_for(pairs).values()
    result = srsadapt.benchmark(
        {"Reversed": reversed_, "A long name " * 8: good, "Again": dict(reversed_)}, {"ward": pairs}
    )
    distances = paper_tables(result)[2]
    assert sorted(row[1] for row in distances.rows) == ["Again", "Reversed"]
    assert distances.rows[0][2] == f"{result.results[1].spearman - result.results[0].spearman:.3f}"
    tables = latex_tables(paper_tables(result))
    write(
        "main.tex",
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{tables}\end{{document}}",
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "-draftmode", "main"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log


def test_the_methods_tell_what_was_run_from_saved_results_too(settled):
    version = settled.finalize().version
    words = ["fiebre", "tos", "ataxia", "rubor", "rojez"]
    write_vec("m.vec", {word: np.random.default_rng(n).normal(size=5) for n, word in enumerate(words)})
    run = ("--workspace", settled.workspace, "benchmark", "m.vec", "--name", "Ours", "--case", "exact")
    write("saved.json", cli(*run, "--paper", "first", "--json").stdout)
    text = Path("first/methods.md").read_text("utf-8")
    for part in (
        "put into Spanish",
        "6 Spanish pairs",
        f"version {version}",
        "We evaluated Ours",
        "Capitals were kept",
        "left out",
    ):
        assert part in text
    assert "Holm" not in text and "bootstrap" not in text
    cli("rank", "saved.json", "--paper", "second")
    assert snapshot("first") == snapshot("second")
    write("second/methods.tex", "my own words")
    assert "--force" in cli("rank", "saved.json", "--paper", "second", expect=1).stderr
    assert Path("second/methods.tex").read_text() == "my own words"
    assert "one for each model" in cli(*run, "--name", "Theirs", expect=2).stderr


def test_every_public_set_and_source_has_a_reference_in_full():
    for name, entry in catalog.entries().items():
        assert bool(references_for(name)) == (name != "starter"), name
        if entry.kind == "pairs" and entry.urls:
            assert any(work.title in entry.citation for work in references_for(name))
    assert srsadapt.cite(["umnsrs-sim", "UMNSRS-rel"]).count("@") == 2
    with pytest.raises(srsadapt.InputError, match='Did you mean "mayosrs"'):
        srsadapt.cite("mayosr")


def test_only_a_known_key_is_a_citation():
    passage = Passage("a_b [@holm1979simple] [@mine]", references_for("holm"))
    assert passage.latex() == r"a\_b \cite{holm1979simple} {[}@mine{]}"
    assert passage.plain() == "a_b (Holm, 1979) [@mine]"


def test_a_corpus_has_the_same_manifest_wherever_its_input_lies():
    manifests = []
    for folder, text in (("a", "Fiebre y tos."), ("b/c", "Fiebre y tos."), ("d", "Fiebre o tos.")):
        srsadapt.build_corpus("text", write(f"{folder}/notes.txt", text).absolute(), f"{folder}/out.txt", workers=1)
        manifests.append(Path(folder, "out.txt.manifest.json").read_text("utf-8"))
    assert manifests[0] == manifests[1] != manifests[2]


def test_a_model_names_its_corpus_by_content():
    corpus = write("private/notes.txt", "fiebre y tos\n" * 9).absolute()
    srsadapt.train(corpus, "m.vec", engine="gensim", dim=4, epochs=1)
    manifest = Path("m.vec.manifest.json").read_text("utf-8")
    assert hashlib.sha256(corpus.read_bytes()).hexdigest() in manifest and "private" not in manifest

"""Folders that srsadapt 0.2.0 made are its own, and go on from where they were.

The stored study's report has had its pictures emptied, and times.json holds the files' times, which git does not keep.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from annotated import write_corpus, write_vectors
from support import ROOT, extra, snapshot, write

import srsadapt
from srsadapt import InputError, files

STORED = ROOT / "tests" / "stored"
# The text that 0.2.0 named the stored tuning model after, with its corpus's place, size and time.
TUNED = (
    "Settings(algorithm='word2vec', engine='native', cbow=False, dim=4, window=2, min_count=2, epochs=5, negatives=5, "
    "rate=0.025, hold=0.5, sample=0, negative_power=0.75, min_n=3, max_n=6, buckets=2000000, add_context=0.0, "
    "centre=False, remove_components=0, seed=0)"
)
SMALL_CORPUS = (("train", 6), ("dev", 2), ("test", 3))


@pytest.fixture
def study():
    home = Path(shutil.copytree(STORED / "study-1", "study"))
    for name, time in json.loads((home / "times.json").read_bytes()).items():
        os.utime(home / name, ns=(time, time))
    write_corpus(home / "annotated", SMALL_CORPUS)
    return home


def test_a_study_resumes_with_no_training(study):
    extra("torch")
    rendered = {"key": "0" * 32, "value": [[], [{"title": "Word pairs", "parts": [], "folded": False}]]}
    write(study / "results/steps/Intrinsic evaluations.json", json.dumps(rendered))
    before = {part: snapshot(study / "results" / part) for part in ("corpora", "models", "ner")}
    result = srsadapt.reproduce(study / "ward.toml", study / "results")
    assert [step.name for step in result.steps if not step.skipped] == ["Intrinsic evaluations"]
    assert {part: snapshot(study / "results" / part) for part in before} == before
    assert result.ner[0].results[0].runs == pytest.approx([10 / 13, 0.88])
    assert "word2vec skip-gram, 4 dimensions" in result.report.read_text("utf-8")


def test_a_studys_report_is_kept_once_it_is_edited(study):
    report = srsadapt.reproduce(study / "ward.toml", study / "results", ner=False).report
    write(report, (STORED / "study-1/results/report.html").read_text("utf-8") + "<p>My remarks</p>")
    with pytest.raises(InputError, match="--force"):
        srsadapt.reproduce(study / "ward.toml", study / "results", ner=False)


def test_a_comparison_takes_a_further_model_by_the_same_rules(study):
    extra("torch")
    options = {"embeddings": ["random", "fixed"], "random_dim": 4, "seeds": 2, "epochs": 2, "hidden": 4, "dropout": 0}
    before = snapshot(study / "results/ner")
    result = srsadapt.compare_taggers(
        study / "annotated", write_vectors("a.vec"), study / "results/ner", workers=1, **options
    )
    after = snapshot(study / "results/ner")
    assert len(after) == 4 and after.items() > before.items() and "cut:characters" in result.signature


def test_a_tuning_folder_is_not_trained_again():
    corpus = shutil.copy(STORED / "study-1/notes.txt", "notes.txt")
    folder = Path(shutil.copytree(STORED / "tuning-1", "tuning"))
    key = files.digest(files.fingerprint(Path(corpus)), TUNED, length=6)
    for path in folder.glob("dim4-*"):
        path.rename(folder / path.name.replace("00b954", key))
    model = folder / f"dim4-window2-min2-{key}.bin"
    time = model.stat().st_mtime_ns
    result = srsadapt.tune(corpus, folder, dims=[4, 5], windows=[2], min_counts=[2], sample=0, threads=1)
    assert model.stat().st_mtime_ns == time and len(list(folder.glob("*.bin"))) == 2
    assert next(trial.score for trial in result.trials if trial.dim == 4) == pytest.approx(0.353, abs=1e-3)


def test_a_tagger_is_replaced_by_a_new_one():
    extra("torch")
    shutil.copytree(STORED / "tagger-1", "tagger")
    srsadapt.train_tagger(write_corpus("c", SMALL_CORPUS), "tagger", embeddings="random", hidden=4, epochs=1)
    assert json.loads(Path("tagger/tagger.json").read_bytes())["format"] == 2 and len(snapshot("tagger")) == 2

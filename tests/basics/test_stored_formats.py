"""What users stored with a released version must open whole in every later one. Never regenerate these fixtures."""

import shutil

from support import ROOT, snapshot

import srsadapt
from srsadapt.vectors import load_model


def test_format_1(tmp_path):
    workspace = shutil.copytree(ROOT / "tests" / "stored" / "format-1", tmp_path / "workspace")
    assert {
        term.term: (term.status, term.translation) for term in srsadapt.status("es", workspace=workspace).terms
    } == {
        "Fever": ("validated", "fiebre"),
        "cough": ("validated", "tos"),
        "Clubbing": ("reviewed", "hipocratismo"),  # by the adjudicator
        "ataxia": ("validated", "ataxia"),  # its exclusion was taken back
        "Febrex": ("brand", ""),
        "flushing": ("reviewed", "rubor"),
        "redness": ("excluded", ""),
    }
    assert srsadapt.rating_agreement("es", workspace=workspace).results[0].pairs_rated == 5
    model = load_model(workspace / "model.vec")
    assert not model.tokenizer.lowercase
    assert srsadapt.benchmark(model, workspace=workspace).results[0].edition == "release"
    before = snapshot(workspace / "datasets")
    assert not srsadapt.translate("es", workspace=workspace).failures
    srsadapt.finalize("es", workspace=workspace)
    assert snapshot(workspace / "datasets")["es/ward.tsv"] == before["es/ward.tsv"]

"""The main job on the real data."""

import json
import lzma

import pytest
from gensim.models import KeyedVectors, Word2Vec
from support import cli, program, read_rows, write_rows

import srsadapt
from srsadapt.text import Tokenizer, unaccent


def doctors_wordings(shared):
    return {(row["cui"], row["english"]): row["spanish"] for row in read_rows(shared / "keys" / "es-doctor.tsv", "\t")}


def test_translate_review_release_and_benchmark(shared, tmp_path):
    def run(*arguments):
        return json.loads(cli("--workspace", tmp_path, *arguments, "--lang", "es", "--json").stdout)

    program("apertium")
    assert (
        sum(run("translate", "--translator", "apertium", "--terminology", "open")["status"]["pairs"].values()) == 1254
    )
    key = doctors_wordings(shared)
    wordings = {term["id"]: key.get((term["cui"], term["term"].lower()), "") for term in run("status")["terms"]}
    rows = [row | {"correction": wordings[row["id"]]} for row in read_rows(tmp_path / "curation/es/review.csv")]
    imported = run("review", "import", write_rows(tmp_path / "filled.csv", rows), "--reviewer", "key")
    assert len(imported["entries"]) == sum(bool(row["correction"]) for row in rows) > 150
    run("finalize", "--draft")
    draft = tmp_path / "datasets/es/draft"
    dropped = [row["dataset"] for row in read_rows(draft / "dropped.tsv", "\t")]
    for name, size in {"umnsrs-sim": 566, "umnsrs-rel": 587, "mayosrs": 101}.items():
        assert len(read_rows(draft / f"{name}.tsv", "\t")) + dropped.count(name) == size

    with lzma.open(shared / "corpora/es-biomedical-cases-trials.txt.xz", "rt", encoding="utf-8") as text:
        model = Word2Vec(list(map(Tokenizer(), text)), vector_size=50, min_count=2, epochs=3, workers=1)
    model.wv.save_word2vec_format(str(tmp_path / "es.vec"))
    results = run("benchmark", tmp_path / "es.vec")["results"]
    assert [(r["edition"], r["pairs_scored"] > 40) for r in results] == [("draft", True)] * 3

    vectors = KeyedVectors.load_word2vec_format(tmp_path / "es.vec")
    pearson, spearman, _ = vectors.evaluate_word_pairs(draft / "gensim/umnsrs-sim.txt")
    assert results[0]["single_words"]["pearson"] == pytest.approx(pearson[0], abs=1e-6)
    assert results[0]["single_words"]["spearman"] == pytest.approx(spearman[0], abs=1e-6)


def test_over_half_is_settled_and_rightly(shared):
    program("apertium")
    sources = ["open", shared / "terminology" / "wikidata-2020-glossary.tsv"]
    terms = srsadapt.translate("es", translators="apertium", terminologies=sources).terms
    key = doctors_wordings(shared)
    settled = [(t.translation, key.get((t.cui, t.term.lower()))) for t in terms if t.status == "validated"]
    right = [unaccent(ours) == unaccent(theirs) for ours, theirs in settled if theirs]
    assert len(right) >= 240 and sum(right) / len(right) >= 0.95
    brands = {row["term"] for row in read_rows(shared / "keys" / "brands.tsv", "\t") if row["is_brand"] == "1"}
    flagged, marked = ({t.term.lower() for t in terms if t.brand in kinds} for kinds in (("yes", "likely"), ("yes",)))
    assert len(flagged & brands) >= 85 and len(flagged - brands) <= 10 and marked <= brands


@pytest.mark.parametrize(("lang", "headache"), [("fr", "Céphalée"), ("ja", "頭痛")])
def test_other_languages_work_the_same_way(lang, headache, shared):
    result = srsadapt.translate(lang, datasets="mayosrs", translators="none", terminologies="open")
    assert not result.failures and headache in next(
        term.suggestions for term in result.terms if term.term == "headache"
    )
    assert srsadapt.finalize(lang, draft=True).sets[0].source_pairs == 101


def test_the_published_spanish_sets_as_proposals(shared):
    sets = [f"set:{name}-es" for name in ("umnsrs-sim", "umnsrs-rel")]
    terms = {term.term: term for term in srsadapt.translate("es", translators=sets, terminologies="open").terms}
    assert terms["Overnutrition"].status == "pending" and '"over" is lost' in terms["Overnutrition"].warnings
    assert terms["Pallor"].status == "validated"
    assert "Soares" in (srsadapt.finalize("es", draft=True).folder / "README.md").read_text("utf-8")


def test_audit_of_the_published_spanish_sets(shared):
    faults = [fault for name in ("umnsrs-sim-es", "umnsrs-rel-es") for fault in srsadapt.audit(name).findings]
    found = {(fault.kind, "/".join(fault.terms)) for fault in faults}
    assert found >= {
        ("made_equal", "Palidez/Palidez"),
        ("made_equal", "Regurgitación/Regurgitación"),
        ("inherited_equal", "Hierro/Hierro"),
    }

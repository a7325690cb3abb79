"""A release's documents, read back by the libraries that they are for."""

import json
import shutil

import pytest
import yaml
from scipy.stats import binomtest
from support import GLOSSARY, ROOT, TRANSLATIONS, Clinic, extra, read_rows, snapshot, write

import srsadapt
from srsadapt.bibliography.licences import work_out_licence

RELEASE = """title = "Pares: médicos & <otros>"
authors = ["Ejemplo, Ana", {name = "Пример, Иван", affiliation = "A: B", orcid = "https://orcid.org/0000-0002-1825-0097"}, "The Team"]
date = 2027-03-01  # the day
doi = "https://doi.org/10.5281/zenodo.1234567"
licence = "cc-by-4.0"
"""  # noqa: E501


def card(clinic, **options):
    return (clinic.finalize(**options).folder / "README.md").read_text("utf-8")


def terms(clinic):
    return {row["english"].lower(): row for row in read_rows(clinic.release / "terms.tsv", "\t")}


def valid_citation(folder):
    text = (folder / "CITATION.cff").read_text("utf-8")
    extra("cffconvert").Citation(text).validate()
    return yaml.safe_load(text)


def test_the_makers_details_reach_every_document(settled, edit_project):
    version = settled.finalize(version="1.0").version
    assert valid_citation(settled.release)["authors"] == [{"name": "Anonymous"}]
    edit_project("release", RELEASE)
    settled.translate()
    assert RELEASE in (settled.curation / "project.toml").read_text("utf-8")
    text = card(settled)
    assert f"Version {version}. Made with srsadapt {srsadapt.__version__}." in text and "Date: 2027-03-01" in text
    header = extra("huggingface_hub").DatasetCard.load(settled.release / "README.md").data
    assert (header.license, header.language, header.pretty_name) == ("cc-by-4.0", ["es"], "Pares: médicos & <otros>")
    citation = valid_citation(settled.release)
    assert (citation["doi"], citation["date-released"]) == ("10.5281/zenodo.1234567", "2027-03-01")
    assert citation["authors"][1]["family-names"] == "Пример" and citation["license"] == "CC-BY-4.0"
    zenodo = json.loads((settled.release / ".zenodo.json").read_bytes())
    assert zenodo["creators"][1] == {"name": "Пример, Иван", "affiliation": "A: B", "orcid": "0000-0002-1825-0097"}
    assert (zenodo["license"], zenodo["language"], zenodo["version"]) == ("cc-by-4.0", "spa", version)
    assert "10.5281" not in card(settled, draft=True)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('date = "01/03/2027"', "year-month-day"),
        ('doi = "zenodo.1"', "is not a DOI"),
        ('authors = [{name = "A, B", orcid = "12"}]', "is not an ORCID"),
        ('authors = [", "]', "is no name"),
        ('license = "MIT"', 'Did you mean "licence"'),
    ],
)
def test_a_wrong_detail_releases_nothing(settled, edit_project, lines, message):
    edit_project("release", lines)
    with pytest.raises(srsadapt.InputError, match=message):
        settled.finalize()
    assert not settled.release.exists()


def test_datasets_loads_each_set_with_its_terms_as_text(tmp_path, monkeypatch):
    datasets = extra("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    words = {"sodium": "NA", "none": "null", "agent": "007", "sign": 'tegn "x"'}
    pairs = "term1,term2,score\nsodium,none,0.1\nagent,sign,2\n"
    translations = 'term,translation\nsodium,NA\nnone,null\nagent,007\nsign,"tegn ""x"""\n'
    clinic = Clinic(tmp_path, pairs, translations, lang="no")  # which YAML would read as false
    clinic.translate(datasets=[clinic.pairs, write(tmp_path / "2024.csv", "term1,term2,score\nagent,none,1\n")])
    clinic.decide({term: {"correction": wording} for term, wording in words.items()})
    clinic.finalize()
    loaded = datasets.load_dataset(str(clinic.release), "ward", cache_dir=tmp_path / "hf")["test"].to_dict()
    assert (loaded["term1"], loaded["term2"], loaded["score"]) == (["NA", "007"], ["null", 'tegn "x"'], [0.1, 2])
    assert datasets.load_dataset(str(clinic.release), "2024", cache_dir=tmp_path / "hf")["test"]["term1"][0] == "007"
    assert extra("huggingface_hub").DatasetCard.load(clinic.release / "README.md").data.language == ["no"]


def test_each_term_says_how_it_was_settled_and_nothing_private(tmp_path):
    clinic = Clinic(tmp_path, glossary=GLOSSARY + "C9000001,es,calentura,fever\n")
    clinic.translate()
    answers = {"clubbing": "accept", "flushing": {"correction": "sofoco", "note": "ask Marta"}, "redness": "accept"}
    for reviewer in ("first", "second"):
        clinic.decide(answers, reviewer)
    text, rows = card(clinic), terms(clinic)
    columns = ("wording", "status", "grounds", "source", "translators", "opinions", "changed")
    assert {
        term: [rows[term][column] for column in columns] for term in ("fever", "flushing", "redness", "febrex")
    } == {
        "fever": ["fiebre", "validated", "approved-name", "glossary.csv", "file:translations.csv", "0", ""],
        "flushing": ["sofoco", "reviewed", "", "", "", "2", "yes"],
        "redness": ["rojez", "reviewed", "", "", "file:translations.csv", "2", "no"],
        "febrex": ["", "brand", "", "brands.csv", "", "0", ""],
    }
    assert "they changed 1 (33.3%)" in text and "agreed on 3 of 3" in text and "error rate is not known" in text
    everything = b"".join(snapshot(clinic.release).values()).decode()
    assert not any(private in everything for private in ("calentura", "Marta", "rubor", str(tmp_path)))


def test_the_card_gives_the_error_rate_of_the_sample(settled):
    settled.translate(spot_checks=3)
    settled.decide({"fever": "accept", "cough": {"correction": "tosido"}, "ataxia": "accept"})
    low, high = binomtest(1, 3).proportion_ci(method="wilson")
    assert f"of 33.3%, with a 95% Wilson interval (Wilson, 1927) of {low:.1%} to {high:.1%}. Judged by first." in card(
        settled
    )
    assert {term for term, row in terms(settled).items() if row["spot_check"] == "yes"} == {"fever", "cough", "ataxia"}


def test_credits_are_shown_and_a_key_that_matches_nothing_is_refused(settled, edit_project):
    edit_project("credits", '"file:translations.csv" = "Our agency"\n".../glossary.csv" = "Our library"')
    text = card(settled)
    assert "| Our agency |" in text and "| Our library |" in text
    before = snapshot(settled.release)
    edit_project("credits", '"file:translation.csv" = "Our agency"')
    with pytest.raises(srsadapt.InputError, match=r'\[credits\].*Did you mean "file:translations.csv"'):
        settled.finalize()
    assert snapshot(settled.release) == before


def test_the_licence_follows_the_sources(settled, edit_project, caplog):
    assert settled.finalize().licence == "" and "license: unknown" in card(settled)
    edit_project("licences", '"glossary.csv" = "CC BY-SA 4.0"')
    assert "No licence is claimed" in card(settled) and "none freer than CC BY-SA 4.0" in card(settled)
    assert json.loads((settled.release / ".zenodo.json").read_bytes())["access_right"] == "closed"
    edit_project("sets", 'ward = {source = ".../ward.csv", licence = "CC0"}')
    edit_project("licences", '"glossary.csv" = "CC BY-SA 4.0"\n"file:translations.csv" = "CC BY 4.0"')
    assert settled.finalize().licence == srsadapt.load_pairs(settled.release / "ward.tsv").licence == "CC BY-SA 4.0"
    edit_project("release", 'licence = "CC0 1.0"')
    assert "Warning: glossary.csv is under CC BY-SA 4.0" in card(settled) and "does not allow CC0" in caplog.text


@pytest.mark.parametrize(
    ("stated", "claimed", "licence", "conflicts"),
    [
        (["CC0", "Public domain"], "", "CC0 1.0", 0),
        (["CC0 1.0", "HPO licence"], "", "CC BY 4.0", 0),
        (["CC BY 4.0", "CC BY-SA 3.0"], "", "CC BY-SA 3.0", 0),
        (["CC BY-SA 4.0", "CC BY-SA 3.0"], "", "CC BY-SA 4.0", 0),
        (["CC BY-NC 4.0", "MIT"], "", "CC BY-NC 4.0", 0),
        (["CC BY-NC 4.0", "CC BY-SA 3.0"], "", "", 1),
        (["CC BY-ND 4.0"], "", "", 1),
        (["CC0", ""], "", "", 0),
        (["Apache-2.0; the terms are SNOMED CT's"], "", "", 0),
        (["CC BY-SA 3.0"], "CC-BY-SA-4.0", "CC BY-SA 4.0", 0),
        (["CC BY-SA 4.0"], "CC BY-SA 3.0", "CC BY-SA 3.0", 1),
        (["CC BY-NC 4.0", "CC BY-SA 3.0"], "MIT", "MIT", 2),
    ],
)
def test_licences(stated, claimed, licence, conflicts):
    found = work_out_licence({f"source {place}": text for place, text in enumerate(stated)}, claimed)
    assert (found.licence, len(found.conflicts)) == (licence, conflicts)


def test_a_set_called_terms_keeps_its_file(tmp_path):
    clinic = Clinic(tmp_path, translations=TRANSLATIONS)
    clinic.translate(datasets=shutil.copy(clinic.pairs, tmp_path / "terms.csv"))
    clinic.settle()
    assert "`terms/terms.tsv`" in card(clinic) and len(srsadapt.load_pairs(clinic.release / "terms.tsv").pairs) == 6
    assert len(read_rows(clinic.release / "terms" / "terms.tsv", "\t")) == 7


def test_a_labelled_release_of_0_2_0_keeps_its_version_and_gains_the_documents(tmp_path):
    workspace = shutil.copytree(ROOT / "tests" / "stored" / "format-1", tmp_path / "workspace")
    folder = workspace / "datasets" / "es"
    manifest = json.loads((folder / "release.json").read_bytes())
    labelled = "1.0+" + manifest["version"].rpartition("+")[2]
    write(folder / "release.json", json.dumps(manifest | {"version": labelled}))
    before = srsadapt.load_pairs(folder / "ward.tsv")
    release = srsadapt.finalize("es", scores=manifest["scores"], workspace=workspace)
    assert release.version == valid_citation(folder)["version"] == labelled
    assert srsadapt.load_pairs(folder / "ward.tsv").pairs == before.pairs and (folder / "terms.tsv").is_file()


def test_a_citation_file_of_the_users_own_is_kept(settled):
    write(settled.release / "CITATION.cff", "mine")
    with pytest.raises(srsadapt.InputError, match=r"CITATION\.cff exists"):
        settled.finalize()
    assert snapshot(settled.release) == {"CITATION.cff": b"mine"}


def test_a_label_that_comes_back_with_other_documents_can_be_followed_again(settled, edit_project):
    settled.finalize(version="1")
    settled.finalize(version="2")
    kept = settled.release / "earlier" / "1"
    pairs = (kept / "ward.tsv").read_bytes()
    edit_project("release", 'title = "Another"')
    settled.finalize(version="1")
    settled.finalize(version="3")
    assert (kept / "ward.tsv").read_bytes() == pairs and valid_citation(kept)["title"] == "Another"


@pytest.mark.parametrize(
    ("source", "licence", "key"),
    [
        ("Wiktionary 2015", "CC BY-SA 3.0", "wiktionary2015"),
        ("HPO 2025-01-16", "CC BY 4.0", "gargano2024human"),
        ("UMLS 2025AB", "", "bodenreider2004unified"),
    ],
)
def test_a_known_source_brings_its_licence_and_its_reference(settled, edit_project, source, licence, key):
    edit_project("sets", 'ward = {source = ".../ward.csv", licence = "CC0"}')
    edit_project("licences", '"glossary.csv" = "CC0"\n"file:translations.csv" = "CC0"')
    assert settled.finalize().licence == "CC0 1.0"
    evidence = settled.curation / "evidence.tsv"
    write(evidence, evidence.read_text("utf-8").replace("glossary.csv", source))
    assert settled.finalize().licence == licence and len(valid_citation(settled.release)["references"]) == 1
    assert f"{{{key}," in (settled.release / "references.bib").read_text("utf-8")

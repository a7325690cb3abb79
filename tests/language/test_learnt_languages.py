"""Languages learnt from the real sources, beside a translator that errs. Its wordings are model-labelled."""

import json

import pytest
from support import cli, commands_of, write

import srsadapt
from srsadapt.adapt.review.rows import LOW_RISK
from srsadapt.evaluate.word_lists import drug_list

pytestmark = pytest.mark.usefixtures("shared")


def translated(lang, wordings, translators=()):
    pairs = [(term, term, 1) for term in wordings]
    answers = write(
        "answers.csv", "term,translation\n" + "".join(f"{term},{text}\n" for term, text in wordings.items())
    )
    result = srsadapt.translate(
        lang, datasets=[pairs], translators=[f"file:{answers}", *translators], terminologies="open"
    )
    assert not result.failures
    return {term.term: term for term in result.terms}


def test_german():
    wordings = {
        "heparin": "Heparin",
        "myocardial infarction": "Myokardinfarkt",
        "methotrexate": "Methotrexat",
        "amiodarone": "amiodarona",
        "iron": "Bügeleisen",
        "clubbing": "Nachtclubs",
        "wheezing": "wheezing",
        "gastrostomy": "Gastrostomie",
        "cefazolin": "Cefazolin",
        "bleomycin": "",
    }
    terms = translated("de", wordings, ["builtin"])
    validated = {name: (term.translation, term.grounds) for name, term in terms.items() if term.status == "validated"}
    assert validated.keys() == {"heparin", "myocardial infarction", "methotrexate"}
    assert validated["heparin"] == ("Heparin", "dictionary") and terms["heparin"].suggestions == ["Heparin"]
    assert validated["methotrexate"] == ("Methotrexat", "untagged-name")
    assert terms["iron"].translation == "Eisen" and "wheezing" not in terms["wheezing"].suggestions
    assert terms["bleomycin"].suggestions == ["Bleomycin"]  # builtin's, which is no witness
    assert (terms["cefazolin"].translation, terms["cefazolin"].warnings) == ("Cefazolin", "")
    assert terms["clubbing"].risk > 0.25 and terms["gastrostomy"].risk < LOW_RISK


def test_only_a_plain_cognate_or_a_sourced_name_is_skimmed():
    wordings = {"aortic stenosis": "Stenose Aorten", "cavitation": "Kavitation", "bandemia": "Bandämie"}
    assert min(term.risk for term in translated("de", wordings).values()) >= LOW_RISK


def test_a_household_brand_is_no_english_word():
    terms = translated("de", {"Robitussin": "Robitussin", "osteophyte": "Osteophyt", "grimaces": "Grimassen"})
    assert [name for name, term in terms.items() if term.brand] == ["Robitussin"]


def test_korean():
    wordings = {"asthma": "천식", "iron": "다리미", "ketamine": "케타민", "hypertension": "저혈압", "uveitis": ""}
    terms = translated("ko", wordings, ["builtin"])
    grounds = {name: term.grounds for name, term in terms.items() if term.status == "validated"}
    assert grounds == {"asthma": "dictionary", "ketamine": "drug-name"}
    assert terms["iron"].translation == "철"
    assert terms["hypertension"].translation != "저혈압" or "opposite" in terms["hypertension"].warnings
    assert not terms["uveitis"].suggestions  # Korean has its own word, so the sound of the English is no guess


def test_medicines_are_listed_in_the_languages_script_and_are_no_foods():
    names = set(drug_list(None, "ko"))
    assert names >= {"aspirin", "insulin", "tylenol", "아스피린", "가바펜틴"}
    assert names.isdisjoint({"water", "apple", "turkey", "chocolate", "balance", "물"})


def test_a_language_with_no_dictionary_is_offered_no_other_languages_names():
    terms = translated("sw", {"heparin": "", "fever": "homa"}, ["builtin"])
    assert [term.suggestions for term in terms.values()] == [[], ["homa"]]


def test_the_manuals_command_proposes_with_no_service():
    (command,) = commands_of("docs/languages.md")
    terms = json.loads(cli(*command, "--json").stdout)["status"]["terms"]
    assert sum(bool(term["translation"]) for term in terms) > 400

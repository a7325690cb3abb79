import pytest
from support import Clinic, write

import srsadapt
from srsadapt.languages import language
from srsadapt.terminology import Query, open_sources
from srsadapt.terminology.vocabulary import Vocabulary

OBO = """format-version: 1.2
data-version: toy/releases/2026-01-01

[Term]
id: HP:1
name: Raised temperature ! a comment
def: "Over \\"38\\" degrees." []
xref: UMLS:C9000001 {source="x"}

[Term]
id: HP:2
name: Tussis
synonym: "Cough" EXACT layperson []
synonym: "Redness" RELATED []

[Term]
id: HP:3
name: Ataxia
xref: UMLS_CUI:C9000004

[Term]
id: HP:4
name: Flushing
is_obsolete: true

[Typedef]
id: part_of
name: Clubbing
"""
BABELON = """translation_value\tsubject_id\tpredicate_id\ttranslation_language\ttranslation_status
Fiebre\tHP:1\trdfs:label\tes\tOFFICIAL
Más de 38 grados\tHP:1\tIAO:0000115\tes\tOFFICIAL
Fièvre\tHP:1\trdfs:label\tfr\tOFFICIAL
Tos\tHP:2\trdfs:label\tes\tOFFICIAL
NA\tHP:2\trdfs:label\tes\tNOT_TRANSLATED
Ataxia\tHP:3\trdfs:label\tes\tCANDIDATE
Rubor\tHP:4\trdfs:label\tes\tOFFICIAL
"""


@pytest.mark.parametrize("table", ["toy-es.babelon.tsv", "elsewhere/labels.tsv"])
def test_an_obo_file_with_its_translations(table, tmp_path):
    paths = [write(tmp_path / "toy.obo", OBO), write(tmp_path / table, BABELON)]
    clinic = Clinic(tmp_path)
    clinic.translate(terminologies=paths if "/" in table else paths[0])
    terms = clinic.terms()
    assert {name for name, term in terms.items() if term.status == "validated"} == {"fever", "cough"}
    assert (terms["fever"].suggestions, terms["cough"].suggestions, terms["ataxia"].suggestions) == (
        ["fiebre"],
        ["tos"],
        ["Ataxia"],
    )
    assert (terms["fever"].type, terms["redness"].type) == ("symptom", "")
    assert "toy.obo 2026-01-01" in terms["fever"].reason


@pytest.mark.parametrize("tag", ["ES", "es-MX", "SPA", "Spanish"])
def test_a_glossary_may_name_the_language_in_any_usual_way(tag, tmp_path):
    clinic = Clinic(tmp_path, glossary=f"Name;Language;CUI\nfiebre;{tag};c9000001\ntos;fr;C9000002\n")
    clinic.translate()
    assert [clinic.outcome(term)[0] for term in ("fever", "cough")] == ["validated", "pending"]


def test_a_bad_glossary_lists_its_rows_and_changes_nothing(tmp_path):
    clinic = Clinic(tmp_path, glossary="cui,language,name\n12,es,tos\nC9000001,zzzz,fiebre\n")
    with pytest.raises(srsadapt.InputError, match=r"(?s)csv:2: cui.*csv:3: .*not a language"):
        clinic.translate()
    assert not clinic.workspace.exists()


def test_open_sources_that_cannot_be_fetched_leave_the_others_standing(tmp_path):
    clinic = Clinic(tmp_path)
    result = clinic.translate(terminologies=["open", clinic.glossary])
    assert "hp.obo" in result.failures[0].problem and result.sheet.is_file()
    assert clinic.outcome("fever") == ("validated", "fiebre") and "HPO" in clinic.terms()["clubbing"].unchecked


def test_the_open_terminologies_answer_the_same_from_the_cache(shared, monkeypatch, tmp_path):
    monkeypatch.setenv("SRSADAPT_CACHE", str(tmp_path))

    def answers():
        queries = [Query("", "fever"), Query("", "Aspirin"), Query("C0004096", "asthma"), Query("", "xyzzy")]
        return [(list(source.look_up(queries)), source.lexicon) for source in open_sources.open_sources(language("es"))]

    with monkeypatch.context() as patch:
        patch.setattr(open_sources, "Vocabulary", lambda label, read, key: Vocabulary(label, read))
        expected = answers()
    assert answers() == expected and expected[0][0][0][1][0].names[0].text
    monkeypatch.delenv("SRSADAPT_MIRROR")
    cached = answers()
    assert cached == expected and cached[0][0][0][1][0].names[0].text

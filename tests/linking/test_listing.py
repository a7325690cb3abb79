"""Every kind of terminology, listed."""

import gzip

import pytest
from support import write

from srsadapt import InputError, ListedConcept, TermType, list_concepts

OBO = """format-version: 1.2

[Term]
id: HP:1
name: Pain

[Term]
id: HP:2
name: Headache
alt_id: HP:9
def: "Pain in the head." [PMID:1]
synonym: "Head pain" EXACT []
synonym: "Migraine" NARROW []
xref: MSH:D9 "Headache"
xref: UMLS:C9000001
is_a: HP:1 ! Pain
"""
MEDIC = (
    "# Terms of use\n#\n# Fields:\n# DiseaseName\tDiseaseID\tAltDiseaseIDs\tDefinition\tParentIDs\tSynonyms\n#\n"
    "Gout\tMESH:D1\tDO:DOID:7|OMIM:8\tA joint disease.\tMESH:D2|MESH:D3\tPodagra|Gouts\n"
)


def test_an_ontology_in_several_languages():
    write("hp.obo", OBO)
    for code, name in {"es": "Cefalea", "ja": "頭痛"}.items():
        write(f"hp-{code}.babelon.tsv", f"subject_id\ttranslation_value\ttranslation_language\nHP:2\t{name}\t{code}\n")
    names = {"en": ["Headache", "Head pain"], "es": ["Cefalea"], "ja": ["頭痛"]}
    _, headache = list_concepts("hp.obo", ["es", "ja"])
    assert headache == ListedConcept(
        "HP:2", names, "hp.obo", ["C9000001", "HP:9", "MESH:D9"], ["HP:1"], "Pain in the head.", [], TermType.SYMPTOM
    )


@pytest.mark.parametrize(("name", "content"), [("d.tsv", MEDIC), ("d.tsv.gz", gzip.compress(MEDIC.encode()))])
def test_medic_as_a_file(name, content):
    (gout,) = list_concepts(write(name, content))
    assert (gout.id, gout.names) == ("MESH:D1", {"en": ["Gout", "Podagra", "Gouts"]})
    assert (gout.other_ids, gout.parents) == (["DOID:7", "OMIM:8"], ["MESH:D2", "MESH:D3"])


def test_a_glossary_a_brand_list_and_a_code_list():
    write("glossary.tsv", "cui\tlanguage\tname\nC9000001\tes\tfiebre\nC9000001\ten\tfever\nC9000001\tfr\tfièvre\n")
    write("brands.tsv", "brand\tingredient\nFebrex\tmetamizole\n")
    write("codes.csv", "code,name,language,parent\nR50,жар,ru,R\nR50,fiebre,es,\nR50,febris,,\n")
    fever, drug, code = list_concepts(["glossary.tsv", "brands.tsv", "codes.csv"], ["es"])
    assert (fever.id, fever.names) == ("C9000001", {"en": ["fever"], "es": ["fiebre"]})
    assert (drug.id, drug.brands) == ("metamizole", ["febrex"])
    assert (code.id, code.names, code.parents) == ("R50", {"es": ["fiebre"], "und": ["febris"]}, ["R"])
    with pytest.raises(InputError, match=r"codes\.csv:3: the id or the name is empty"):
        list(list_concepts(write("codes.csv", "code,name\nR50,fever\nR51,\n")))


def test_a_code_list_in_a_workbook():
    import xlsxwriter

    with xlsxwriter.Workbook("codes.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Code", "Term"])
        sheet.write_row(1, 0, [25064002, "Cefalea"])
    assert [(concept.id, concept.all_names()) for concept in list_concepts("codes.xlsx")] == [("25064002", ["Cefalea"])]


def test_a_service_is_refused_before_anything_is_read():
    with pytest.raises(InputError, match="uts answers one term at a time"):
        list_concepts(["open", "uts"])

"""Translators, terminologies and pairs that a user brings in Python, and those that srsadapt chooses."""

import pandas
import pytest
from support import Clinic, cli, read_rows, write_rows

import srsadapt
from srsadapt.translators import specs

SPANISH = {"fever": "fiebre", "cough": "tos"}


class Ward:
    label = "ward terms"

    def look_up(self, queries):
        for query in queries:
            name = SPANISH.get(query.text.lower())
            yield (
                query,
                [srsadapt.Concept(self.label, english=[query.text], names=[srsadapt.Name(name)])] if name else [],
            )


class Paid:
    name = "paid"

    def __init__(self):
        self.asked = []

    def translate(self, requests):
        self.asked += requests
        return [(request, SPANISH[request.text]) for request in requests]


def outcomes(result):
    return [(term.status, term.translation) for term in result.terms]


def test_a_frame_a_function_and_an_object():
    frame = pandas.DataFrame({"term1": ["fever"], "term2": ["cough"], "score": [3]})
    first = srsadapt.translate("es", datasets=frame, translators=SPANISH.get, terminologies=Ward())
    assert outcomes(first) == [("validated", "fiebre"), ("validated", "tos")]
    assert outcomes(srsadapt.translate("es")) == outcomes(first)  # as from the command line, with none of them
    assert srsadapt.finalize("es").sets[0].kept == 1


def test_only_a_translator_with_a_name_is_asked_once():
    paid, pairs = Paid(), [("fever", "cough", 3)]
    for _ in range(2):
        srsadapt.translate("es", datasets=pairs, translators=paid, terminologies="none")
    assert len(paid.asked) == 2
    for ending in ("a", "o"):
        result = srsadapt.translate("es", translators=lambda term, ending=ending: term + ending)
        assert result.terms[0].translation == f"fever{ending}"
    with pytest.raises(srsadapt.InputError, match="yields each request"):
        srsadapt.translate("es", translators=lambda term: 3)


def test_a_translator_is_added_from_outside_with_one_line(monkeypatch):
    monkeypatch.setattr(specs, "_ENGINES", dict(specs._ENGINES))
    srsadapt.register_translator("paid:PLAN", lambda plan, lang: Paid())
    result = srsadapt.translate("es", datasets=[("fever", "cough", 3)], translators="paid:gold", terminologies=Ward())
    assert outcomes(result) == [("validated", "fiebre"), ("validated", "tos")]


def test_a_translator_that_was_replaced_no_longer_validates(clinic):
    assert clinic.outcome("cough") == ("validated", "tos")
    clinic.translate(translators="none")
    assert clinic.outcome("cough")[0] == "pending"
    assert "proposed" in [event.what for event in srsadapt.status("es", "cough", workspace=clinic.workspace).history]


def test_only_a_source_that_the_user_named_fails_the_run(tmp_path):
    command = ("translate", "--lang", "es", "--dataset", Clinic(tmp_path).pairs)
    for _ in range(2):
        assert "Warning" in cli(*command).stderr
    cli(*command, "--translator", "google", expect=1)
    assert "google failed" in cli(*command, expect=1).stderr


@pytest.mark.parametrize("name", ["terms.csv", "terms.tsv"])
def test_the_list_of_terms_goes_out_and_comes_back(name, tmp_path):
    pairs = [("fever", "=cough", 3), ("Fever", "fever", 9)]
    srsadapt.terms("es", name, datasets=pairs)
    srsadapt.terms("es", name, datasets=pairs)
    separator = "\t" if name.endswith("tsv") else ","
    rows = read_rows(name, separator)
    assert [row["term"] for row in rows] == ["fever", "'=cough"]
    write_rows(name, [row | {"translation": text} for row, text in zip(rows, SPANISH.values(), strict=True)], separator)
    with pytest.raises(srsadapt.InputError, match="--force"):
        srsadapt.terms("es", name, datasets=pairs)
    result = srsadapt.translate("es", datasets=pairs, translators=f"file:{name}", terminologies="none")
    assert [term.translation for term in result.terms] == ["fiebre", "tos"]
    assert cli("terms", "--lang", "es").stdout.startswith("term,translation,cui,read_as,type,letters\nfever,,,,,")

"""The workbook through LibreOffice, and awkward text through every kind of sheet."""

import csv
import io
import subprocess

import openpyxl
import pandas
import pytest
from review_page import Doctor
from support import Clinic, browser, cli, program, read_rows

AWKWARD = [
    "=1+1",
    "+1 dose",
    "</script><script>alert(1)</script>",
    '"so" it\'s',
    "[bold]x[/red]",
    "-2+3",
    "@sum",
    "1-2",
    "NA",
    "a\tb",
]
STORED = [text.replace("\t", " ") for text in AWKWARD]


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def awkward(tmp_path):
    pairs = table(("term1", "term2", "score"), *((text, "fever", n) for n, text in enumerate(AWKWARD)))
    clinic = Clinic(tmp_path, pairs, table(("term", "translation"), ("fever", "fiebre"), *((t, t) for t in AWKWARD)))
    clinic.translate()
    return clinic


def convert(path, target, tmp_path):
    profile, folder = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "converted"
    subprocess.run(
        [program("soffice"), profile, "--headless", "--convert-to", target, "--outdir", folder, path], check=True
    )
    return folder / f"{path.stem}.{target.partition(':')[0]}"


def test_the_workbook_is_set_up_for_typing(clinic):
    book = openpyxl.load_workbook(clinic.export("xlsx"))
    sheet = book["Review"]
    assert sheet.protection.sheet and sheet.freeze_panes == "C2" and "accept" in book["Instructions"]["A2"].value
    open_columns = [head.value for head, cell in zip(sheet[1], sheet[2], strict=True) if not cell.protection.locked]
    assert open_columns == ["decision", "correction", "note"]
    assert sheet.data_validations.dataValidation[0].formula1 == '"accept,1,2,exclude,brand,unsure"'


@pytest.mark.parametrize("target", ["ods", "xlsx", "csv:Text - txt - csv (StarCalc):59,34,1"])
def test_a_round_trip_through_libreoffice(target, awkward, tmp_path):
    book = openpyxl.load_workbook(path := awkward.export("xlsx"))
    assert {cell.data_type for cell in book["Review"]["B"]} == {"s"}
    for term, decision, correction in ((row[1], row[5], row[6]) for row in book["Review"].iter_rows(min_row=2)):
        decision.value, correction.value = ("", "año húmedo, según niña") if term.value == "NA" else ("sí", "")
    book.save(path)
    awkward.take(convert(path, target, tmp_path))
    expected = ["año húmedo, según niña" if text == "NA" else text for text in STORED]
    assert [awkward.outcome(text.lower()) for text in STORED] == [("reviewed", text) for text in expected]


def test_awkward_terms_stay_text_from_the_csv_sheet_to_the_release(awkward):
    rows = read_rows(awkward.export())
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    imported = awkward.take([row | {"decision": "accept", "note": "'=note"} for row in rows])
    assert {entry.note for entry in imported.entries} == {"=note"}
    assert "[bold]x[/red]" in cli("--workspace", awkward.workspace, "status", "--lang", "es", "[bold]x[/red]").stdout
    awkward.decide({"fever": "accept"}, "<b>|reviewer")
    awkward.finalize()
    assert pandas.read_csv(awkward.release / "ward.tsv", sep="\t", keep_default_na=False).term1.tolist() == STORED
    assert "&lt;b>\\|reviewer" in (awkward.release / "README.md").read_text("utf-8")


def test_awkward_terms_stay_text_in_the_page(awkward):
    shown = []
    with browser() as context:
        doctor = Doctor(context, awkward.export("html"), "<b>first")
        for _ in STORED:
            shown.append(doctor.term)
            doctor.type("\n")
        entries = awkward.take(doctor.save(), None).entries
    assert sorted(shown) == sorted(entry.value for entry in entries) == sorted(STORED)
    assert {entry.person for entry in entries} == {"<b>first"} and doctor.events == []

"""Files of translations and of settings, as people type them."""

import pytest
from support import Clinic, write

from srsadapt import InputError


@pytest.mark.parametrize("header", ["English,Russian", "EN,RU", "source,target", "term,Русский"])
def test_translations_may_be_headed_by_their_languages(tmp_path, header):
    clinic = Clinic(tmp_path, translations=f"{header}\nfever,жар\n", lang="ru")
    clinic.translate()
    assert next(row for row in clinic.filled({}) if row["term"] == "Fever")["proposal"] == "жар"


def edit(clinic, old, new):
    path = clinic.curation / "project.toml"
    write(path, path.read_text("utf-8").replace(old, new))


def test_a_choice_in_capitals_and_old_line_ends(clinic):
    edit(clinic, 'brands = "drop"', 'brands = "Generic"')
    edit(clinic, "\n", "\r")
    clinic.translate()
    assert 'brands = "generic"' in (clinic.curation / "project.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"drop"', "“drop”", "project.toml: .*line.*straight quotes"),
        ("brands = ", "brands\xa0= ", "no-break"),
        ("corpora = []", r'corpora = ["C:\Users\notes.txt"]', "in place of"),
        ("format = 2", "", "states no format"),
        ("format = 2", 'format = "2"', "a whole number"),
    ],
)
def test_a_slip_in_the_project_is_named(clinic, old, new, message):
    edit(clinic, old, new)
    with pytest.raises(InputError, match=message):
        clinic.terms()

"""A second curator, in a git clone that has none of the first one's input files."""

import itertools
import shutil
import time
from datetime import UTC, datetime

import pytest
from support import ROOT, Clinic, cli, commit, git, read_rows, snapshot, write, write_rows

import srsadapt

MRCONSO = "".join(
    f"C9000003|{language}|P|L1|PF|S1|Y|A1||||SRC|PT|1|{name}|0|N||\n"
    for language, name in (("ENG", "Clubbing"), ("SPA", "acropaquía"), ("SPA", "hipocratismo digital"))
)


def clone_of(clinic, folder, *options):
    commit(clinic.workspace)
    other = Clinic(folder / "other", lang=clinic.lang)
    git(folder, "clone", *options, clinic.workspace, other.workspace)
    return other


def content(sheet):
    return [row | {"stamp": ""} for row in read_rows(sheet)]


def committed_text(workspace):
    return "".join((workspace / name).read_text("utf-8") for name in git(workspace, "ls-files").splitlines())


@pytest.mark.parametrize("line_ends", ["false", "true"])
def test_a_clone_gives_the_same_sheet_without_the_inputs(line_ends, clinic, tmp_path):
    clinic.decide({"flushing": "accept"})
    expected = content(clinic.export(scope="all")), content(clinic.export())
    other = clone_of(clinic, tmp_path, "--config", f"core.autocrlf={line_ends}")
    assert str(tmp_path) not in committed_text(clinic.workspace)
    shutil.rmtree(clinic.inputs)
    assert content(other.export(scope="all")) == expected[0]
    for command in (srsadapt.translate, srsadapt.validate):
        result = command("es", workspace=other.workspace)
        assert content(result.sheet) == expected[1] and not (result.failures or result.status.changed_inputs)
    assert git(other.workspace, "diff") == git(other.workspace, "ls-files", "--others", "--exclude-standard") == ""
    with pytest.raises(srsadapt.InputError, match=r"not on this machine: \.\.\./glossary.csv"):
        srsadapt.translate("es", translators="none", workspace=other.workspace)
    assert content(other.translate().sheet) == expected[1]  # with its own copies of the files


def test_two_clones_merge_in_git(clinic, tmp_path):
    other = clone_of(clinic, tmp_path)
    other.take(clinic.filled({"clubbing": {"correction": "acropaquía"}}), "second")
    other.decide({"redness": "accept"})
    clinic.decide({"flushing": "accept"})
    commit(clinic.workspace)
    commit(other.workspace)
    git(other.workspace, "pull", "--no-rebase", "--no-edit")
    assert [other.outcome(term)[1] for term in ("clubbing", "flushing", "redness")] == ["acropaquía", "rubor", "rojez"]


@pytest.mark.parametrize("decisions", [("accept", "exclude", "accept"), ("accept", "exclude", "")])
def test_the_last_saved_sheet_wins_whichever_clone_took_which(decisions, clinic, tmp_path):
    other, rows, sheets = clone_of(clinic, tmp_path), clinic.filled({}), []
    for number, decision in enumerate(decisions):
        as_the_page_saves = {"decision": decision, "answered": "yes", "saved": datetime.now(UTC).isoformat()}
        sheet = [row | as_the_page_saves for row in rows if row["term"] == "flushing"]
        time.sleep(0.01)  # a file's time moves in steps
        sheets.append(write_rows(f"{number}.csv", sheet))
    for first, second, third in itertools.permutations(sheets):
        clinic.take(first)
        other.take(second)
        clinic.take(third)
        for workspace in (clinic.workspace, other.workspace):
            commit(workspace)
        git(other.workspace, "pull", "--no-rebase", "--no-edit")
        assert other.outcome("flushing")[0] == ("reviewed" if decisions[-1] else "pending")
        for workspace in (clinic.workspace, other.workspace):
            git(workspace, "reset", "--hard", git(workspace, "rev-list", "--max-parents=0", "HEAD").strip())


def test_a_cell_emptied_in_another_clones_version_counts_once_it_is_imported_again(clinic, tmp_path):
    other, rows = clone_of(clinic, tmp_path), clinic.filled({"flushing": "accept", "redness": "accept"})
    clinic.take(rows)
    time.sleep(0.01)  # a file's time moves in steps
    emptied = write_rows("emptied.csv", [row | {"decision": ""} if row["term"] == "redness" else row for row in rows])
    other.take(emptied)
    commit(clinic.workspace)
    commit(other.workspace)
    git(other.workspace, "pull", "--no-rebase", "--no-edit")
    assert other.take(emptied).changed == ["redness"] and other.outcome("flushing")[0] == "reviewed"


def test_a_wording_typed_over_the_proposal_is_noticed_in_a_clone(clinic, tmp_path):
    other = clone_of(clinic, tmp_path)
    rows = clinic.filled({"flushing": {"proposal": "sofoco"}, "redness": "accept"}, scope="pending")
    with pytest.raises(srsadapt.InputError, match='flushing: proposal was "rubor"'):
        other.take(rows[::-1])


def test_a_merge_conflict_is_named(clinic):
    path = clinic.curation / "inputs.tsv"
    write(path, path.read_text() + "<<<<<<< HEAD\na\t1\n=======\na\t2\n>>>>>>> other\n")
    with pytest.raises(srsadapt.InputError, match="merge conflict"):
        clinic.export()


@pytest.mark.parametrize("damage", ["edited", "lost letters", "wrong code page", "sorted"])
def test_a_clone_reads_a_sheet_as_the_first_workspace_does(damage, tmp_path):
    translations = "term,translation\nfever,жар\ncough,кашель\n"
    clinic = Clinic(tmp_path, translations=translations, lang="ru")
    clinic.translate(terminologies="none")
    other, rows = clone_of(clinic, tmp_path), clinic.filled({"fever": "accept", "cough": "accept"})
    if damage == "edited":
        rows = [row | {"proposal": row["proposal"].replace("жар", "зной")} for row in rows]
    encoding = {"lost letters": "cp1252", "wrong code page": "cp866"}.get(damage, "utf-8")
    sheet = write_rows("sheet.csv", rows[::-1] if damage == "sorted" else rows, encoding=encoding)

    def outcome(workspace):
        try:
            return sorted(entry.value for entry in workspace.take(sheet).entries)
        except srsadapt.InputError:
            return "refused"

    assert (
        outcome(clinic) == outcome(other) == (["жар", "кашель"] if damage in ("lost letters", "sorted") else "refused")
    )


def test_umls_names_stay_out_of_git_and_the_clone_says_what_to_run(clinic, tmp_path):
    umls = write(tmp_path / "umls" / "MRCONSO.RRF", MRCONSO)
    expected = content(clinic.translate(terminologies=umls).sheet)
    other = clone_of(clinic, tmp_path)
    assert "hipocratismo" in str(expected) and "hipocratismo" not in committed_text(clinic.workspace)
    for command in (other.export, lambda: srsadapt.translate("es", workspace=other.workspace)):
        with pytest.raises(srsadapt.InputError, match="srsadapt validate --lang es"):
            command()
    assert other.take(clinic.filled({"clubbing": "accept"})).entries  # its stamp vouches for the wordings
    srsadapt.undo_review("es", "first", workspace=other.workspace)
    assert content(srsadapt.validate("es", terminologies=umls, workspace=other.workspace).sheet) == expected

    clinic.translate(terminologies=umls, translators="none")
    commit(clinic.workspace)
    git(other.workspace, "checkout", ".")
    git(other.workspace, "pull")
    with pytest.raises(srsadapt.InputError, match="srsadapt validate"):
        other.export()  # its own suggestions are from before the pull


@pytest.mark.parametrize("made_by", ["today", "0.2.0"])
def test_a_release_is_valid_in_a_crlf_checkout(made_by, clinic, tmp_path):
    clinic.settle()
    clinic.finalize(version="1.0")
    if made_by == "0.2.0":
        (clinic.release / ".gitattributes").unlink()
    other = clone_of(clinic, tmp_path, "--config", "core.autocrlf=true")
    assert (b"\r\n" in (other.release / "ward.tsv").read_bytes()) == (made_by == "0.2.0")
    assert srsadapt.load_pairs(other.release / "ward.tsv").edition == "release"
    assert other.finalize().version.startswith("1.0+")


def test_comments_in_the_project_file_survive(clinic):
    path = clinic.curation / "project.toml"
    text = path.read_text().replace("opinions = 1", "opinions = 1  # until we have a second")
    text = text.replace('".../brands.csv"]', '\n  ".../brands.csv",  # from the pharmacy\n]')
    write(path, "# Our project\n" + text)
    clinic.translate(opinions=2, datasets="starter", terminologies=[clinic.brands, "none"])
    text = path.read_text()
    assert all(part in text for part in ("# Our project", "opinions = 2  # until we", "# from the pharmacy", "starter"))


@pytest.mark.parametrize("name", ["ward.csv", "glossary.csv", "translations.csv"])
def test_a_changed_input_is_reported(name, clinic):
    path, where = clinic.inputs / name, ("--workspace", clinic.workspace)
    write(path, path.read_text("utf-8").replace("cough", "coughing"))
    for command in (["status"], ["finalize", "--draft"], ["translate"]):
        assert f"{name} has changed" in cli(*where, *command, "--lang", "es").stderr
    assert not srsadapt.status("es", workspace=clinic.workspace).changed_inputs


def test_validate_takes_in_a_changed_terminology_and_no_changed_translations(clinic, tmp_path):
    umls = write(tmp_path / "umls" / "MRCONSO.RRF", MRCONSO)
    clinic.translate(terminologies=umls.parent)
    translations = write(clinic.inputs / "translations.csv", "term,translation\nfever,calentura\n")
    write(umls, MRCONSO.replace("digital", "de los dedos"))
    assert len(srsadapt.status("es", workspace=clinic.workspace).changed_inputs) == 2
    assert srsadapt.validate("es", workspace=clinic.workspace).status.changed_inputs == [str(translations)]


def test_two_outside_files_of_one_name(clinic, tmp_path):
    namesake = write(tmp_path / "more" / "glossary.csv", "cui,language,name\nC9000006,es,rubor\n")
    clinic.translate(terminologies=[clinic.glossary, namesake])
    terms = srsadapt.translate("es", workspace=clinic.workspace).terms
    assert {"Fever", "flushing"} <= {term.term for term in terms if term.status == "validated"}


@pytest.mark.parametrize("is_clone", [False, True])
@pytest.mark.parametrize("sheet", ["sheet.csv", "saved-by-the-page.csv"])
def test_a_format_1_workspace_takes_its_sheets_that_were_still_out(sheet, is_clone, tmp_path):
    stored = ROOT / "tests" / "stored" / "format-1-outside"
    clinic = Clinic(tmp_path)
    left_out = ("exports", "suggestions.tsv") if is_clone else ()
    shutil.copytree(stored / "workspace", clinic.workspace, ignore=shutil.ignore_patterns(*left_out))
    rows = read_rows(stored / "sheets" / sheet)
    if sheet == "sheet.csv":
        rows[0]["decision"], rows[1]["correction"] = "sí", "enrojecimiento"
    released = snapshot(clinic.release / "draft")
    clinic.take(rows, delimiter=";", encoding="utf-8" if is_clone else "cp1252")
    wordings = [clinic.outcome(term)[1] for term in ("clubbing", "flushing", "redness", "fever")]
    assert wordings == ["acropaquía", "rubor", "enrojecimiento", "fiebre"]
    commit(clinic.workspace)
    assert "/srv/" not in committed_text(clinic.workspace)
    clinic.finalize(draft=True, version="1.0")
    assert snapshot(clinic.release / "draft" / "earlier" / "0.9") == released
    assert not clinic.translate().failures
    assert len({row["translator"] for row in read_rows(clinic.curation / "proposals.tsv", "\t")}) == 1

"""The real Spanish sets, from `translate` through two reviewers' pages and a second clone to a release."""

import json
import subprocess

from review_page import PHONE, Doctor
from support import browser, cli, commit, git, read_rows, write_rows

import srsadapt

# Presses what a reviewer would, for every term in turn. Doing so from outside the page would take minutes.
REVIEW_ALL = """(wordings) => {
  const press = (selector) => { finishReading(); document.querySelector(selector).click(); };
  for (let turn = 0; turn < 1000 && !document.getElementById("card").hidden; turn++) {
    const wording = wordings[current.id];
    if (wording) {
      Object.assign(document.getElementById("wording"), { value: wording }).dispatchEvent(new Event("input"));
      press("#use");
    } else {
      press(`[data-decision="${current.offer.proposal ? "accept" : "exclude"}"]`);
    }
  }
}"""


def test_two_reviewers_and_two_curators(shared, tmp_path):
    def run(workspace, *arguments):
        return json.loads(cli("--workspace", workspace, *arguments, "--lang", "es", "--json").stdout)

    first, second = tmp_path / "first", tmp_path / "second"
    key = {(row["cui"], row["english"]): row["spanish"] for row in read_rows(shared / "keys" / "es-doctor.tsv", "\t")}
    sources = ("--translator", "builtin", "--terminology", "open", "--opinions", "2")
    terms = run(first, "translate", *sources)["status"]["terms"]
    on_sheet = {row["id"] for row in read_rows(first / "curation" / "es" / "review.csv")}
    pending = {term["id"]: term for term in terms if term["id"] in on_sheet and term["status"] != "brand"}
    wordings = {term_id: key.get((term["cui"], term["term"].lower())) for term_id, term in pending.items()}
    disputed = min(term_id for term_id in wordings if wordings[term_id])
    commit(first)
    git(tmp_path, "clone", "--config", "core.autocrlf=true", first, second)

    pages = [run(workspace, "review", "export", "--format", "html") for workspace in (first, second)]
    assert pages[0]["ids"] == pages[1]["ids"]
    sheets = []
    for page, name, device, changes in zip(
        pages, ("reviewer-1", "reviewer-2"), ({}, PHONE), ({}, {disputed: "otra palabra"}), strict=True
    ):
        with browser(**device) as context:
            doctor = Doctor(context, tmp_path / page["path"], name)
            doctor.page.evaluate(REVIEW_ALL, wordings | changes)
            assert doctor.sees("count") == f"{len(pending)} of {len(pending)} answered" and doctor.events == []
            sheets.append(doctor.save())
    for workspace, sheet in zip((second, first), sheets, strict=True):  # each comes back to the other curator
        assert len(run(workspace, "review", "import", sheet)["entries"]) == len(pending)
        commit(workspace)
    git(second, "pull", "--no-rebase", "--no-edit")
    assert [term["id"] for term in run(second, "status")["terms"] if term["status"] == "conflict"] == [disputed]

    (row,) = read_rows(run(second, "review", "export", "--scope", "conflicts")["path"])
    ruling = write_rows(tmp_path / "ruling.csv", [row | {"correction": wordings[disputed]}])
    run(second, "review", "import", ruling, "--reviewer", "reviewer-3", "--adjudicator")
    release = run(second, "finalize", "--version", "1.0")
    assert [one["source_pairs"] for one in release["sets"]] == [566, 587, 101]
    final = {term.id: term.translation for term in srsadapt.status("es", workspace=second).terms}
    assert all(final[term_id] == wording for term_id, wording in wordings.items() if wording)

    commit(second)
    git(first, "pull", "--no-rebase", "--no-edit", second)
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=first / "datasets" / "es", check=True)
    assert run(first, "finalize")["version"] == release["version"] and not git(first, "status", "--porcelain")
    assert len(srsadapt.load_pairs(first / "datasets/es/umnsrs-sim.tsv").pairs) == release["sets"][0]["kept"] > 300

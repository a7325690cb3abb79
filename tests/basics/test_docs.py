"""The manual's commands run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from support import ROOT, cli, commands_of, program, write

from srsadapt import demo

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "curation" / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).is_file()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text("utf-8").lower()


def test_no_page_of_commands_goes_untested():
    tested = {"README.md", "adapting.md", "reviewing.md", "evaluating.md", "training.md", "ner.md", "studies.md"}
    assert {page.name for page in PAGES if commands_of(page)} == tested


def test_the_commands_on_the_real_sets(shared):
    program("apertium")
    for command in commands_of("docs/adapting.md"):
        assert cli(*command).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/reviewing.md", "docs/evaluating.md", "docs/training.md"])
def test_the_commands_in_the_demos_workspace(page):
    demo(".")
    for name, epochs in (("model.vec", 150), ("baseline.vec", 10)):
        write(name, Path(f"models/{epochs}-epochs.vec").read_bytes())
    write("notes/text.txt", Path("starter/text-es.txt").read_bytes())
    write("drugs.txt", "salbutamol\nbudesonida\nwarfarina\ninsulina\nomeprazol\n")
    for command in commands_of(page):
        if command[:2] == ["review", "undo"]:  # the page's sheet went back empty, so there is nothing of theirs
            assert "no import to take back" in cli(*command, expect=1).stderr
        elif command[:2] == ["rate", "agreement"]:
            assert "no ratings yet" in cli(*command, expect=1).stderr
        else:
            assert cli(*command).stdout

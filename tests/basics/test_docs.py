"""The manual's commands run, and its links lead somewhere."""

import re
from pathlib import Path

import openpyxl
import pytest
from support import ROOT, cli, commands_of, program, write

from srsadapt import demo, undo_review

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "curation" / "README.md"]
DRUGS = """alopurinol amoxicilina azitromicina bisoprolol budesonida furosemida ibuprofeno insulina
levetiracetam losartán metformina omeprazol ondansetrón paracetamol salbutamol sumatriptán warfarina"""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).is_file()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text("utf-8").lower()


def test_no_page_of_commands_goes_untested():
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/*/*.py"))
    assert not [page.name for page in PAGES if commands_of(page) and f'{page.name}"' not in sources]


def test_the_commands_on_the_real_sets(shared):
    program("apertium")
    for command in commands_of("docs/adapting.md"):
        assert cli(*command).stdout


def fill_in(path):
    """As a reviewer or a rater would, before the sheet comes back."""
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    for number, row in enumerate(rows):
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        if "score" in cells:
            cells["score"].value = number % 11
        else:
            cells["decision"].value = "accept" if cells["proposal"].value else "brand"
    book.save(path)


@pytest.mark.parametrize("page", ["README.md", "docs/reviewing.md", "docs/evaluating.md", "docs/training.md"])
def test_the_commands_in_the_demos_workspace(page):
    """Every command must succeed."""
    demo(".")
    undo_review("es", "starter sheet (model-labelled)")
    for name, epochs in (("model.vec", 150), ("baseline.vec", 10)):
        write(name, Path(f"models/{epochs}-epochs.vec").read_bytes())
    write("notes/text.txt", Path("starter/text-es.txt").read_bytes())
    write("drugs.txt", "\n".join(DRUGS.split()))
    for command in commands_of(page):
        if command[1] == "import":
            fill_in(command[2])
        assert cli(*command).stdout

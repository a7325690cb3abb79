"""A corpus command replaces only its own earlier output."""

from pathlib import Path

import pytest
from support import cli, cli_killed_at_write, snapshot, write

import srsadapt

DRUGBANK = """<drugbank><drug><name>Metamizole</name><description>It lowers the fever in most patients.</description>
<products><product><name>Febrex</name></product></products></drug></drugbank>"""


def test_a_shell_pattern_after_the_output_option_destroys_no_note():
    notes = [write(f"notes/{name}.txt", f"Note {name}.") for name in "abc"]
    before = snapshot(".")
    assert "--force" in cli("corpus", "text", "-o", *notes, expect=1).stderr
    assert snapshot(".") == before
    cli("corpus", "text", "--force", "-o", *notes)
    assert notes[0].read_text() == "note b\nnote c\n"


@pytest.mark.parametrize("name", ["c.txt", "c.txt.manifest.json", "c.drugs.txt", "c.brands.tsv"])
def test_no_file_of_a_users_is_replaced_unasked(name):
    write("drugbank.xml", DRUGBANK)
    srsadapt.build_corpus("drugbank", "drugbank.xml", "c.txt", all_languages=True)
    made = snapshot(".")
    if name.endswith(".json"):
        Path("c.txt").unlink()
    write(name, '{"mine": true}')
    edited = snapshot(".")
    with pytest.raises(srsadapt.InputError, match=f"{name} exists"):
        srsadapt.build_corpus("drugbank", "drugbank.xml", "c.txt", all_languages=True)
    assert snapshot(".") == edited
    srsadapt.build_corpus("drugbank", "drugbank.xml", "c.txt", all_languages=True, force=True)
    assert snapshot(".") == made


def test_neither_a_model_nor_the_corpus_being_read_is_replaced():
    write("model.vec", (Path(__file__).parents[1] / "stored/format-1/model.vec").read_bytes())
    write(
        "model.vec.manifest.json", (Path(__file__).parents[1] / "stored/format-1/model.vec.manifest.json").read_bytes()
    )
    corpus = srsadapt.build_corpus("text", write("a.txt", "Some text."), "corpus.txt").path
    for output, problem in (("model.vec", "is no corpus"), (corpus, "an input of this command")):
        with pytest.raises(srsadapt.InputError, match=problem):
            srsadapt.build_corpus("text", corpus, output)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_run_killed_at_any_write_is_run_again_without_force(count):
    write("in/drugbank.xml", DRUGBANK)
    assert cli_killed_at_write(count, "corpus", "drugbank", "in", "--all-languages", "-o", "in/c.xml")
    corpus = srsadapt.build_corpus("drugbank", "in", "in/c.xml", all_languages=True, keep_case=True)
    assert corpus.path.read_text() == "It lowers the fever in most patients\n"
    assert corpus.also_written[0].read_text() == "Metamizole\n"


def test_a_slip_in_an_option_is_named_and_another_sources_option_is_passed_over(caplog):
    text = write("a.txt", "Some text.")
    for slip, problem in (({"keep_cas": True}, 'Did you mean "keep_case"'), ({"wrapped": "yes"}, "true or false")):
        with pytest.raises(srsadapt.InputError, match=problem):
            srsadapt.build_corpus("text", text, "c.txt", **slip)
    assert srsadapt.build_corpus("text", text, "c.txt", depth=5, query=None).tokens["out"] == 2
    assert 'has no "depth"' in caplog.text

"""What docs/corpora.md shows is true."""

import json
import re
import subprocess
import sys
from pathlib import Path

import msgspec
from support import ROOT, cli, commands_of, write

from srsadapt import files
from srsadapt.corpora.settings import CorpusKeywords, CorpusSettings
from srsadapt.corpora.sources import SOURCES
from srsadapt.text import Tokenizer

PAGE = (ROOT / "docs" / "corpora.md").read_text("utf-8")


def test_the_commands():
    write("notes/text.txt", files.bundled("datasets/starter/text-es.txt").read_bytes())
    built, stats = (cli(*command).stdout for command in commands_of("docs/corpora.md"))
    assert "Written" in built and "With 3 or more" in stats


def test_the_table_of_tokens():
    rows = PAGE.partition("| Text | Language | Tokens |\n|---|---|---|\n")[2].partition("\n\n")[0].splitlines()
    assert len(rows) == 5
    for row in rows:
        text, lang, tokens = (cell.strip() for cell in row.strip("|").split("|"))
        assert Tokenizer(lang=lang or None)(text) == tokens.split()


def test_a_source_from_outside_the_package_takes_one_file_and_one_line():
    write("letters.py", re.search(r"(?s)```python\n(.*?)```", PAGE)[1])
    write("letters/a.json", json.dumps([{"history": "She had a Fever.", "plan": "Rest. Fluids."}]))

    def run(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout

    assert "Which part of each letter" in run("letters.py", "corpus", "letters", "--help")
    run("letters.py", "corpus", "letters", "letters/", "--section", "plan", "--keep-case", "-o", "corpus.txt")
    assert Path("corpus.txt").read_text() == "Rest\nFluids\n"
    assert json.loads(Path("corpus.txt.manifest.json").read_text())["settings"]["section"] == "plan"
    run("-c", "import letters, srsadapt; srsadapt.build_corpus('letters', 'letters/', 'corpus.txt')")
    assert Path("corpus.txt").read_text() == "she had a fever\n"


def test_the_typed_keywords_are_the_settings():
    def names(model):
        return {field.name for field in msgspec.structs.fields(model)}

    of_sources = {name for source in SOURCES.values() for name in names(source.options_model)}
    assert names(CorpusSettings) <= CorpusKeywords.__annotations__.keys() <= names(CorpusSettings) | of_sources

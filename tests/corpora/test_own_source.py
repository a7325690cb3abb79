"""A source of text that is added from outside the package."""

import subprocess
import sys
from pathlib import Path

from support import write

PLUGIN = '''
import srsadapt
import srsadapt.cli


class LetterOptions(srsadapt.SourceOptions, frozen=True, kw_only=True):
    ward: str = ""


class Letters(srsadapt.CorpusSource):
    """Read discharge letters."""

    name = "letters"
    options_model = LetterOptions

    def split(self, path):
        for line in path.read_text("utf-8").splitlines():
            yield line, len(line)

    def read(self, piece):
        ward, _, text = piece.partition("|")
        return [srsadapt.Document(text)] if ward == self.options.ward else []


srsadapt.register_corpus_source(Letters)
if __name__ == "__main__":
    srsadapt.build_corpus("letters", "letters.dat", "first.txt", ward="A")
    srsadapt.cli.main()
'''


def test_a_new_source_takes_one_file_and_gets_its_command():
    write("letters.dat", "A|The patient has a high fever.\nB|The cough is much better today.\n")
    arguments = ["corpus", "letters", "letters.dat", "--ward", "B", "-o", "second.txt"]
    subprocess.run([sys.executable, write("plugin.py", PLUGIN), *arguments], check=True)
    assert Path("first.txt").read_text("utf-8") == "the patient has a high fever\n"
    assert Path("second.txt").read_text("utf-8") == "the cough is much better today\n"

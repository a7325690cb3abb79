from pathlib import Path

import numpy as np
import pytest
from support import cli, write, write_vec

WORDS = [a + b + c for a in "abcd" for b in "efgh" for c in "ijkl"]


@pytest.mark.parametrize(
    "command",
    [
        ("benchmark", "--dataset", "pairs.csv", "--report", "out.html"),
        ("plot", "--dataset", "pairs.csv", "-o", "out.svg"),
        ("outliers", "--count", "20", "--save-groups", "out.tsv"),
    ],
)
def test_only_an_unedited_earlier_output_is_replaced(command):
    rng = np.random.default_rng(0)
    write_vec("m.vec", {word: rng.normal(size=4) for word in WORDS})
    write("pairs.csv", "".join(f"{WORDS[n]},{WORDS[n + 9]},{n}\n" for n in range(12)))
    arguments = (*command, "m.vec", "--drugs", write("drugs.txt", "\n".join(WORDS[::3])))
    output = write(Path(command[-1]), "set\toutlier\tmy notes")
    assert "--force" in cli(*arguments, expect=1).stderr
    assert output.read_text() == "set\toutlier\tmy notes"
    cli(*arguments, "--force")
    cli(*arguments)
    assert "my notes" not in output.read_text("utf-8")

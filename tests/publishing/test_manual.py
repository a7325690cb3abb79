"""The page on publishing, in the demo's workspace."""

import re
from pathlib import Path

from support import ROOT, cli, commands_of, write

from srsadapt import demo


def test_the_page_on_publishing():
    demo(".")
    for name, epochs in (("model.vec", 150), ("baseline.vec", 10)):
        write(name, Path(f"models/{epochs}-epochs.vec").read_bytes())
    (tables,) = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/publishing.md").read_text("utf-8"))
    project = Path("curation/es/project.toml")
    write(project, project.read_text("utf-8").partition("[credits]")[0] + tables)
    for command in commands_of("docs/publishing.md"):
        assert cli(*command).stdout
    assert "Translated by our library" in Path("datasets/es/README.md").read_text("utf-8")
    assert "\nOurs & " in Path("paper/tables.tex").read_text("utf-8")

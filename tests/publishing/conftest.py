import pytest


@pytest.fixture
def settled(clinic):
    """The small Spanish workspace, with every term settled."""
    clinic.settle()
    return clinic


@pytest.fixture
def edit_project(clinic):
    """Puts lines in the place of one table of `project.toml`."""
    import tomlkit

    def edit(table, lines):
        path = clinic.curation / "project.toml"
        document = tomlkit.parse(path.read_text("utf-8"))
        del document[table]
        path.write_text(f"{tomlkit.dumps(document)}\n[{table}]\n{lines}\n", "utf-8")

    return edit

"""A user's table of codes and their names: a national ICD, a formulary, a hospital's own list."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from srsadapt.errors import InputError, RowErrors
from srsadapt.languages import Language, language
from srsadapt.tables import Layout, Row
from srsadapt.terminology.model import Concept, Doubt, Name

CODE_LIST = Layout(
    "code list",
    required=("id", "name"),
    optional=("language", "parent", "definition"),
    aliases={"id": ("code", "conceptid"), "name": ("term", "label", "description"), "language": ("lang",)},
)


def read_code_list(path: Path, rows: Sequence[Row], lang: Language) -> Iterable[Concept]:
    """A code has a row for each of its names, the preferred one first."""
    concepts: dict[str, Concept] = {}
    problems = []
    for row in rows:
        concept = concepts.setdefault(row["id"], Concept(path.name, id=row["id"]))
        try:
            _add_row(concept, row, lang)
        except InputError as error:
            problems.append(f"{path}:{row.line}: {error}")
    if problems:
        raise RowErrors(problems, f"Mend or remove these rows; {CODE_LIST.describe()}.")
    return concepts.values()


def _add_row(concept: Concept, row: Row, lang: Language) -> None:
    if not (row["id"] and row["name"]):
        raise InputError("the id or the name is empty.")
    if not row["language"]:
        concept.names.append(Name(row["name"], Doubt.UNTAGGED))
    elif language(row["language"]).code == "en":
        concept.english.append(row["name"])
    elif lang.covers(row["language"]):
        concept.names.append(Name(row["name"]))
    if row["parent"] and row["parent"] not in concept.parents:
        concept.parents.append(row["parent"])
    concept.definition = concept.definition or row["definition"]

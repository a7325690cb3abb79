"""The imports so far, and taking one back."""

from dataclasses import dataclass

from srsadapt import files
from srsadapt.adapt.store.curation import Curation
from srsadapt.adapt.store.exports import Exports
from srsadapt.adapt.store.journal import Import, Journal
from srsadapt.records import Record


@dataclass(frozen=True)
class Imports(Record):
    """`to_frame()` has a row an import."""

    rows_field = "imports"
    imports: list[Import]


def review_history(lang: str, *, workspace: files.PathLike = ".") -> Imports:
    """List every import of decisions and of ratings, oldest first.

    Args:
        lang: The target language.
        workspace: The folder that holds `curation/`.

    Returns:
        Each import's id, person and size, and whether it was taken back.

    Example:
        >>> srsadapt.review_history("es").to_frame()
    """
    curation = Curation(workspace, lang)
    curation.project()
    imports = [found for folder in ("decisions", "ratings") for found in Journal(curation.folder / folder).imports()]
    return Imports(sorted(imports, key=lambda found: found.id))


def undo_review(lang: str, reviewer: str, import_id: str | None = None, *, workspace: files.PathLike = ".") -> Import:
    """Take back an import of decisions. The history keeps it.

    Args:
        lang: The target language.
        reviewer: Whose import it was.
        import_id: From `review_history`. By default their latest.
        workspace: The folder that holds `curation/`.

    Returns:
        The import that was taken back.

    Example:
        >>> srsadapt.undo_review("es", "reviewer-1")
    """
    return take_back(Curation(workspace, lang), "decisions", reviewer, import_id)


def take_back(curation: Curation, journal: str, person: str, import_id: str | None) -> Import:
    with curation.locked():
        undone = Journal(curation.folder / journal).undo(person, import_id)
        Exports(curation).forget_imports()
        return undone
